# The recommender wants more memory than maxAllowed gives.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: api
spec:
  targetRef: { apiVersion: apps/v1, kind: Deployment, name: api }
  updatePolicy:
    updateMode: Recreate
  resourcePolicy:
    containerPolicies:
      - containerName: api
        minAllowed: { cpu: 100m, memory: 128Mi }
        maxAllowed: { cpu: "2", memory: 1Gi }
status:
  recommendation:
    containerRecommendations:
      - containerName: api
        lowerBound: { cpu: 350m, memory: 700Mi }
        target: { cpu: 600m, memory: 1Gi }
        uncappedTarget: { cpu: 600m, memory: 1400Mi }
        upperBound: { cpu: 1200m, memory: 1Gi }
