apiVersion: v2
name: shop
version: 2.3.0
appVersion: "4.1"
dependencies:
  - name: parts
    version: 1.x
  - name: store
    version: 0.4.0
    alias: cache
    condition: cache.enabled
  - name: store
    version: 0.4.0
    alias: sessions
    tags: [sessions]
