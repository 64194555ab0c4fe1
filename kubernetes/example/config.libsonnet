// For kube-prometheus-stack, installed as the Helm release `kps` in the namespace `monitoring`.
{
  kubernetes+: {
    namespace: 'monitoring',
    prometheusLabels: { release: 'kps' },
    dashboardAnnotations: { grafana_folder: 'MySQL' },
    podNamespace: 'databases',
  },
}
