// Package sample makes manifests for tests and benchmarks. A seed always gives the same ones, and no two are alike.
package sample

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

// Maker returns one object as YAML. With broken set, both a schema checker and a cluster refuse it.
type Maker func(r *rand.Rand, name string, broken bool) string

// Stream joins count objects, made by the makers in turn.
func Stream(seed uint64, count int, broken bool, makers ...Maker) []byte {
	var out bytes.Buffer
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		name := fmt.Sprintf("%s-%d-%d", pick(r, "cart", "search", "billing", "gateway", "worker", "mailer"), seed, i)
		out.WriteString("---\n" + makers[i%len(makers)](r, name, broken))
	}
	return out.Bytes()
}

// Mixed has the kinds of a typical application, in about their usual shares.
var Mixed = []Maker{Deployment, Service, ConfigMap, Deployment, Service, Ingress, StatefulSet, CronJob, Role, Secret}

func pick(r *rand.Rand, words ...string) string { return words[r.IntN(len(words))] }

func either(broken bool, sound, faulty string) string {
	if broken {
		return faulty
	}
	return sound
}

func indent(text string, spaces int) string {
	margin := strings.Repeat(" ", spaces)
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
}

func header(r *rand.Rand, apiVersion, kind, name string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n  labels:\n    app.kubernetes.io/name: %[3]s\n    tier: %s\n",
		apiVersion, kind, name, pick(r, "frontend", "backend", "batch"))
}

func containers(r *rand.Rand, broken bool) string {
	text := "containers:\n"
	for i := range 1 + r.IntN(3)/2 {
		cpu, port := 50*(1+r.IntN(10)), 8000+r.IntN(1000)
		text += fmt.Sprintf(`  - name: main-%d
    image: registry.example.com/%s:%d.%d.%d
    %s
    ports:
      - name: http-%[1]d
        containerPort: %[7]d
    resources:
      requests:
        cpu: %[8]dm
        memory: %[9]dMi
      limits:
        cpu: %[10]dm
        memory: 1Gi
    readinessProbe:
      httpGet:
        path: /healthz
        port: %[7]d
    env:
`, i, pick(r, "api", "web", "jobs"), r.IntN(4), r.IntN(30), r.IntN(10),
			either(broken && i == 0, "imagePullPolicy: IfNotPresent", pick(r, "imagePullPolcy: Always", "tty: 3", "limits: {cpu: 1}")),
			port, cpu, 64*(1+r.IntN(8)), 2*cpu)
		for j := range 1 + r.IntN(5) {
			text += fmt.Sprintf("      - name: SETTING_%d\n        value: \"%x\"\n", j, r.Uint32())
		}
	}
	return text
}

func template(r *rand.Rand, name string, broken bool) string {
	return fmt.Sprintf("  selector:\n    matchLabels:\n      app: %s\n  template:\n    metadata:\n      labels:\n        app: %[1]s\n    spec:\n", name) +
		indent(containers(r, broken), 6)
}

// Pod has one or two containers.
func Pod(r *rand.Rand, name string, broken bool) string {
	return header(r, "v1", "Pod", name) + "spec:\n" + indent(containers(r, broken), 2)
}

// Deployment is about 1 KB.
func Deployment(r *rand.Rand, name string, broken bool) string {
	return header(r, "apps/v1", "Deployment", name) + fmt.Sprintf("spec:\n  replicas: %d\n", 1+r.IntN(5)) + template(r, name, broken)
}

// Exported is a Deployment with what a cluster adds, for sanitize to take out.
func Exported(r *rand.Rand, name string, broken bool) string {
	added := fmt.Sprintf("metadata:\n  resourceVersion: \"%d\"\n  generation: 2\n  creationTimestamp: \"2026-03-01T10:00:00Z\"\n", r.Uint32())
	return strings.Replace(Deployment(r, name, broken), "metadata:\n", added, 1) + "status:\n  observedGeneration: 2\n  replicas: 1\n"
}

// StatefulSet has a claim.
func StatefulSet(r *rand.Rand, name string, broken bool) string {
	return header(r, "apps/v1", "StatefulSet", name) + "spec:\n  serviceName: " + name + "\n" + template(r, name, broken) + fmt.Sprintf(`  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: %dGi
`, 1+r.IntN(100))
}

// CronJob runs daily.
func CronJob(r *rand.Rand, name string, broken bool) string {
	return header(r, "batch/v1", "CronJob", name) +
		fmt.Sprintf("spec:\n  schedule: \"%d %d * * *\"\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          restartPolicy: OnFailure\n", r.IntN(60), r.IntN(24)) +
		indent(containers(r, broken), 10)
}

// Service has one port.
func Service(r *rand.Rand, name string, broken bool) string {
	return header(r, "v1", "Service", name) + fmt.Sprintf("spec:\n  selector:\n    app: %s\n  ports:\n    - name: http\n      port: %s\n      targetPort: %d\n",
		name, either(broken, "80", "eighty"), 8000+r.IntN(1000))
}

// Ingress has one rule.
func Ingress(r *rand.Rand, name string, broken bool) string {
	return header(r, "networking.k8s.io/v1", "Ingress", name) + fmt.Sprintf(`spec:
  rules:
    - host: %s.example.com
      http:
        paths:
          - path: /v%d
            %s: Prefix
            backend:
              service:
                name: %[1]s
                port:
                  number: 80
`, name, r.IntN(9), either(broken, "pathType", "pathtype"))
}

// ConfigMap holds a small file.
func ConfigMap(r *rand.Rand, name string, broken bool) string {
	text := header(r, "v1", "ConfigMap", name) + "data:\n  workers: " + either(broken, `"4"`, "4") + "\n  app.properties: |\n"
	for i := range 3 + r.IntN(20) {
		text += fmt.Sprintf("    section.option%d = %x\n", i, r.Uint64())
	}
	return text
}

// Secret holds a made-up token.
func Secret(r *rand.Rand, name string, broken bool) string {
	return header(r, "v1", "Secret", name) + fmt.Sprintf("%s:\n  token: t%x\n", either(broken, "stringData", "stringdata"), r.Uint64())
}

// Role has a few rules.
func Role(r *rand.Rand, name string, broken bool) string {
	text := header(r, "rbac.authorization.k8s.io/v1", "Role", name) + "rules:\n"
	for range 1 + r.IntN(4) {
		text += fmt.Sprintf("  - apiGroups: [\"\"]\n    resources: [%s]\n    verbs: %s\n", pick(r, "pods", "services", "configmaps"), either(broken, "[get, list, watch]", "get"))
	}
	return text
}

// VPA has one container policy.
func VPA(r *rand.Rand, name string, broken bool) string {
	return header(r, "autoscaling.k8s.io/v1", "VerticalPodAutoscaler", name) + fmt.Sprintf(`spec:
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: %s
  updatePolicy:
    updateMode: %s
  resourcePolicy:
    containerPolicies:
      - containerName: main-0
        minAllowed:
          cpu: %dm
          memory: 64Mi
        maxAllowed:
          cpu: "2"
          memory: %dGi
`, name, either(broken, pick(r, "Recreate", "Initial"), "Sometimes"), 10+r.IntN(500), 1+r.IntN(8))
}
