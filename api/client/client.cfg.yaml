package: client
output: client.gen.go
generate:
  client: true
additional-imports:
  - {alias: ., package: github.com/kubevet/kubevet/api}
output-options:
  prefer-skip-optional-pointer: true
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [VPA, OOM]
