apiVersion: 1
datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: http://127.0.0.1:${PROMETHEUS_PORT}
    isDefault: true
    jsonData:
      httpMethod: POST
      timeInterval: ${SCRAPE_SECONDS}s
