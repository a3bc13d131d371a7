// Command gen writes the VerticalPodAutoscaler's CRD as JSON without descriptions, from the module in go.mod.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

func main() {
	definition, err := derive()
	if err == nil {
		err = os.WriteFile("crd.gen.json", definition, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func derive() ([]byte, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/autoscaler/vertical-pod-autoscaler").Output()
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(string(bytes.TrimSpace(dir)), "deploy", "vpa-v1-crd-gen.yaml"))
	if err != nil {
		return nil, err
	}
	for document := range bytes.SplitSeq(text, []byte("\n---\n")) {
		var definition map[string]any
		if err := yaml.Unmarshal(document, &definition); err != nil {
			return nil, err
		}
		if metadata, _ := definition["metadata"].(map[string]any); metadata["name"] == "verticalpodautoscalers.autoscaling.k8s.io" {
			dropDescriptions(definition)
			return json.Marshal(definition)
		}
	}
	return nil, errors.New("the module has no VerticalPodAutoscaler CRD")
}

func dropDescriptions(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropDescriptions(item)
		}
	case map[string]any:
		if _, isText := value["description"].(string); isText {
			delete(value, "description")
		}
		for _, item := range value {
			dropDescriptions(item)
		}
	}
}
