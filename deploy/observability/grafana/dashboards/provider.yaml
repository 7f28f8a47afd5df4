apiVersion: 1
providers:
  - {name: cohortsim, type: file, options: {path: /etc/grafana/provisioning/dashboards}}
