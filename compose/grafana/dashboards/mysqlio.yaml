apiVersion: 1
providers:
  - name: mysqlio
    type: file
    options:
      path: /mysqlio/dashboards
