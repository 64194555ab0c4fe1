module mysqlio/tools/kubernetes

go 1.26.8

require github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring v0.96.0 // indirect
