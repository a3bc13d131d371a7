package apiserver

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubevet/kubevet/policy/cost"
	"github.com/kubevet/kubevet/policy/decode"
	"github.com/kubevet/kubevet/policy/finding"
)

// hiddenHugeNumbers covers the quantities that conversion parses out of an autoscaler's annotations.
func hiddenHugeNumbers(object runtime.Object) []finding.Finding {
	autoscaler, ok := object.(*autoscalingv1.HorizontalPodAutoscaler)
	if !ok {
		return nil
	}
	for key, value := range autoscaler.Annotations {
		if strings.HasPrefix(key, "autoscaling.alpha.kubernetes.io/") && cost.HoldsHugeNumber(value) {
			return []finding.Finding{decode.HugeNumber("metadata.annotations[" + key + "]")}
		}
	}
	return nil
}
