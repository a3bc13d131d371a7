apiVersion: v2
name: parts
type: library
version: 1.2.0
