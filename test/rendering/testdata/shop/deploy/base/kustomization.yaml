resources:
  - api.yaml
  - worker.yaml
  - access.yaml

labels:
  - pairs:
      part-of: storefront
    includeSelectors: true

configMapGenerator:
  - name: settings
    envs:
      - settings.env
    literals:
      - PORT_NAME=http
      - ACCOUNT=api
