# A static binary needs no C toolchain, and runs in an empty image.
export CGO_ENABLED = 0
export TOOLS_DIR ?= $(CURDIR)/.tools

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS = -s -w -X github.com/kubevet/kubevet/internal/build.version=$(VERSION)
PLATFORMS = linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64 windows_arm64
DIST = dist
FUZZ = Fuzz
FUZZTIME = 1m
MUTANTS = 20000
RUN = .
BENCH = .
COMMA = ,

.PHONY: build run install test lint race fuzz generate docs tools bench bench-page conformance profile dist

build:
	go build -ldflags '$(LDFLAGS)' -o bin/kubevet ./cmd/kubevet

run: build
	exec bin/kubevet serve

install:
	go install -ldflags '$(LDFLAGS)' ./cmd/kubevet

# Tests of the binary must not be answered from the cache, which does not know of it.
test: build
	go test -count 1 -timeout 30m $(TESTFLAGS) ./...

lint: $(TOOLS_DIR)/golangci-lint web/node_modules
	go vet ./...
	$(TOOLS_DIR)/golangci-lint run
	cd web && npm run typecheck && npm run lint

race:
	CGO_ENABLED=1 go test -race -pgo off -timeout 30m ./policy ./handlers ./source/pull

# One target alone: make fuzz FUZZ=FuzzEdits FUZZTIME=10m.
fuzz:
	set -e; for folder in $$(git grep -l '^func $(FUZZ)' -- '*_test.go' | xargs -n 1 dirname | sort -u); do \
	  for target in $$(go test -pgo off -list '^$(FUZZ)' ./$$folder | grep '^Fuzz'); do \
	    go test -pgo off -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 5x ./$$folder; \
	  done; \
	done

generate: web/node_modules
	go generate ./...
	cd web && npm run build

docs:
	go test -count 1 ./test/docs -update

web/node_modules: web/package-lock.json
	cd web && npm ci
	touch $@

# What the tests and the linter use. etcd, Chromium, wrk and GNU time come from the system.
tools: $(TOOLS_DIR)/golangci-lint $(TOOLS_DIR)/kubeconform $(TOOLS_DIR)/kube-controller-manager-1.34 $(TOOLS_DIR)/kube-apiserver-1.37

$(TOOLS_DIR)/golangci-lint $(TOOLS_DIR)/kube-apiserver-1.34 &:
	micromamba create --yes --quiet --prefix $(TOOLS_DIR)/conda --channel conda-forge \
	  kubernetes-server=1.34.3 kubernetes-client=1.34.3 golangci-lint=2.12.2 kubernetes-helm=4.2.0 kustomize=5.8.1 actionlint
	for tool in golangci-lint kubectl helm kustomize actionlint; do ln -sf conda/bin/$$tool $(TOOLS_DIR)/$$tool; done
	ln -sf conda/bin/kube-apiserver $(TOOLS_DIR)/kube-apiserver-1.34

$(TOOLS_DIR)/kube-controller-manager-1.34: | $(TOOLS_DIR)/kube-apiserver-1.34
	ln -sf conda/bin/kube-controller-manager $@

# The releases that kubevet is compared with. conda-forge has the first two, and the others are built from their modules.
RELEASE_1.32 = 1.32.3
RELEASE_1.33 = 1.33.4
RELEASE_1.35 = 1.35.12
RELEASE_1.36 = 1.36.8
RELEASE_1.37 = $(patsubst v%,%,$(shell go list -m -f '{{.Version}}' k8s.io/kubernetes))

$(TOOLS_DIR)/kube-apiserver-1.32 $(TOOLS_DIR)/kube-apiserver-1.33: $(TOOLS_DIR)/kube-apiserver-%:
	micromamba create --yes --quiet --prefix $(TOOLS_DIR)/conda-$* --channel conda-forge kubernetes-server=$(RELEASE_$*)
	ln -sf conda-$*/bin/kube-controller-manager $(TOOLS_DIR)/kube-controller-manager-$*
	ln -sf conda-$*/bin/kube-apiserver $@

$(TOOLS_DIR)/kube-apiserver-1.35 $(TOOLS_DIR)/kube-apiserver-1.36: $(TOOLS_DIR)/kube-apiserver-%:
	test/reference/build-release kube-apiserver $(RELEASE_$*) $@

$(TOOLS_DIR)/kube-apiserver-1.37:
	go build -tags reference -o $@ ./test/reference/kube-apiserver

$(TOOLS_DIR)/kube-controller-manager-1.37:
	test/reference/build-release kube-controller-manager $(RELEASE_1.37) $@

$(TOOLS_DIR)/kubeconform:
	GOFLAGS= GOBIN=$(TOOLS_DIR) go install github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0

$(TOOLS_DIR)/kubectl-validate:
	GOFLAGS= GOBIN=$(TOOLS_DIR) go install sigs.k8s.io/kubectl-validate@v0.0.4

PEERS = $(addprefix $(TOOLS_DIR)/,kube-apiserver-1.34 kubeconform kubectl-validate)

bench: build $(PEERS)
	CI_REQUIRE_TOOLS=1 go test ./test/bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 60m \
	  -manifests '$(abspath $(MANIFESTS))' -catalog '$(abspath $(CATALOG))' -repositories '$(subst $() ,$(COMMA),$(abspath $(REPOSITORIES)))'

bench-page:
	CI_REQUIRE_TOOLS=1 go test ./test/browser -v -run 200KB -bench . -benchtime 30x

# One part alone: make conformance-1.35, or make conformance-1.37 RUN=TestControllers.
COMPARISONS = $(addprefix conformance-,1.32 1.33 1.34 1.35 1.36 1.37)
COMPARE = CI_REQUIRE_TOOLS=1 go test -count 1 -timeout 0 -v ./test/conformance
.PHONY: $(COMPARISONS) conformance-peers

conformance: $(COMPARISONS) conformance-peers

# WORKLOADS is how many mutants real controllers get. No controller manager is built for the other versions.
WORKLOADS = 0
conformance-1.32 conformance-1.33 conformance-1.34: WORKLOADS = 2000
conformance-1.37: WORKLOADS = $(MUTANTS)
# What kubectl sends, and which workloads need no children made, is the same on each version.
SKIP = TestKubectl|TestMakingAPlain
conformance-1.37: SKIP =
conformance-1.34: $(TOOLS_DIR)/kube-controller-manager-1.34
conformance-1.37: $(TOOLS_DIR)/kube-controller-manager-1.37

# kubectl comes with the 1.34 server.
$(COMPARISONS): conformance-%: $(TOOLS_DIR)/kube-apiserver-% $(TOOLS_DIR)/kube-apiserver-1.34
	$(COMPARE) -run '$(RUN)' -skip '$(SKIP)' -version $* -mutants $(MUTANTS) -workloads $(WORKLOADS)

conformance-peers: $(PEERS)
	$(COMPARE) -run TestPeers -version 1.34 -peers 5000

profile:
	mkdir -p bin
	go test -pgo off -run '^$$' -bench . -benchtime 3s -o bin/policy.test -cpuprofile bin/cpu.pprof ./policy
	go tool pprof -proto -output cmd/kubevet/default.pgo bin/cpu.pprof

dist:
	set -e; for platform in $(PLATFORMS); do \
	  name=kubevet_$(VERSION)_$$platform; mkdir -p $(DIST)/$$name; \
	  GOOS=$${platform%_*} GOARCH=$${platform#*_} go build -ldflags '$(LDFLAGS)' -o $(DIST)/$$name/ ./cmd/kubevet; \
	  cp LICENSE README.md $(DIST)/$$name; \
	  tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; rm -r $(DIST)/$$name; \
	done
