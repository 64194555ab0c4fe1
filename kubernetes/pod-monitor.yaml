# Generated from kubernetes/src; see docs/kubernetes.md.
apiVersion: "monitoring.coreos.com/v1"
kind: "PodMonitor"
metadata:
  labels:
    app.kubernetes.io/part-of: "mysqlio"
  name: "mysqlio"
spec:
  podMetricsEndpoints:
  - port: "mysqlio"
    relabelings:
    - action: "replace"
      separator: "/"
      sourceLabels:
      - "__meta_kubernetes_namespace"
      - "__meta_kubernetes_pod_name"
      targetLabel: "instance"
  selector:
    matchLabels:
      mysqlio: "enabled"
