package browser

import "testing"

func TestQoSShowsTheClassAndTheWayToGuaranteed(t *testing.T) {
	inEachBrowser(t, func(p *tab) {
		p.press("Burstable pod")
		p.says("QoS class: Burstable")
		p.sees(".reasons li", `container "api": the cpu request 250m is below the limit 1`, `container "metrics": no memory limit`)
		p.sees("tbody .amounts", "200m / 200m", "128Mi / 128Mi", "250m / 1", "512Mi / 512Mi", "50m / 50m", "64Mi / no limit")
		// The scale ends at the pod's cpu limit, 1250m.
		p.each("tbody td:nth-child(2) .request", "e.style.width", "16%", "20%", "4%")
		p.each("tbody td:nth-child(2) .limit", "e.style.width", "16%", "80%", "4%")
		p.sees(".remedies p", `Set the cpu request of container "api" to 1.`, `Set the memory limit of container "metrics" to 64Mi.`)
	})
}

func TestNodeMemoryNeedsNoEnter(t *testing.T) {
	p := visit(t)
	p.press("Burstable pod")
	p.click("#node-memory")
	p.keys("1")
	p.sees("#memory-help", "Write it as 16Gi or 512Mi.")
	p.says("QoS class: Burstable")
	p.keys("Gi")
	p.sees(".oom", "OOM score 875", "OOM score 500", "OOM score 938")
}

const requesting = deployment + "          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}}\n  replicas: 3\n"

func TestNoLimitLooksUnlikeALimitThatEqualsTheRequest(t *testing.T) {
	p := visit(t)
	p.paste(requesting)
	p.press("QoS")
	p.each(".track", "e.className + ' ' + parseInt(e.querySelector('.request').style.width)", "track endless 71", "track 100")
}

func TestQoSShowsTotalsAndAnAutoscalersTargets(t *testing.T) {
	p := visit(t)
	p.paste(requesting + "---\n" + youngVPA)
	p.press("QoS")
	p.sees(".totals tbody :is(th, td)", "Burstable", "3", "300m / no limit", "384Mi / 384Mi")
	p.sees(".target-amount", "VPA target 283.4Mi")
	p.sees(".recommendation", "With the targets of VerticalPodAutoscaler web, it would be Burstable.")
}
