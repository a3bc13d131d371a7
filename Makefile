# A static binary needs no C toolchain, and runs in an empty image.
export CGO_ENABLED = 0

.PHONY: build
build:
	go build -ldflags '-s -w' -o bin/kubevet ./cmd/kubevet
