apiVersion: 1
providers:
  - name: Banyan
    type: file
    options:
      path: ${GF_PATHS_PROVISIONING}/dashboards
