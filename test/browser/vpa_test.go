package browser

import "testing"

const youngVPA = `apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies:
      - containerName: web
        minAllowed: {cpu: 100m, memory: 50Mi}
status:
  recommendation:
    containerRecommendations:
      - containerName: web
        lowerBound: {memory: 262144k}
        target: {memory: "297164212"}
        upperBound: {memory: 100Gi}
`

func TestVPAShowsRangesAndTargetsOnANumberedScale(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.press("VPA")
		p.says("No VerticalPodAutoscaler here")
		p.press("Capped VPA")
		p.sees(".range h4", "api cpu", "api memory")
		p.sees(".range dd", "100m to 2000m", "350m to 1200m", "600m", "128Mi to 1024Mi", "700Mi to 1024Mi", "1024Mi", "1400Mi")
		p.sees(".ticks span", "0", "500m", "1000m", "1500m", "2000m", "0", "500Mi", "1000Mi", "1500Mi")
		p.each(".scale i", "e.className + ' ' + Math.round(parseFloat(e.style.left))",
			"allowed 5", "recommended 18", "aim 30", "allowed 9", "recommended 47", "uncapped 93", "aim 68")
	})
}

func TestVPAWritesOneUnitAndMarksRangesThatRunOn(t *testing.T) {
	p := visit(t)
	p.resize(320, 640)
	p.paste(youngVPA)
	p.press("VPA")
	p.sees(".range dd", "100m or more", "50Mi or more", "250Mi to 102400Mi, past the scale", "283.4Mi")
	p.each(".scale .runs-on", "e.classList[0] + ' ' + Math.round(parseFloat(e.style.width))", "allowed 75", "allowed 98", "recommended 88")
	p.sees(".labels:not(.ticks) span", "283.4Mi")
	p.await(`[...document.querySelectorAll(".labels span")].filter(e => {
		const [label, scale] = [e, e.parentElement].map(element => element.getBoundingClientRect());
		return label.left < scale.left - 1 || label.right > scale.right + 1;
	}).map(e => e.textContent)`)
}
