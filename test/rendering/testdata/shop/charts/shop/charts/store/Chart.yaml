apiVersion: v2
name: store
version: 0.4.0
appVersion: "7.2"
