GO ?= go
LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)

PREFIX ?= /usr/local
DIST ?= dist
export GO PREFIX DESTDIR DIST DLLS

.PHONY: build run test race lint api bench pictures install uninstall deb windows app clean

build:
	@.ci/packages build
	$(GO) build -tags '$(TAGS)' -o bin/plinth .

run: build
	bin/plinth $(FILES)

# The window's tests start an Xvfb of their own. PLINTH_CORPUS, if set, names a folder of real models,
# and PLINTH_SUITES one of outside test suites.
test:
	@.ci/packages test
	$(GO) test -timeout 30m ./...
	$(GO) test -tags noassimp,gocodecs ./format/...
	$(GO) test -tags noassimp ./ui/internal/cli -run TestReportedFiles

# The race detector needs a build of its own, so the packages that import ImGui are left out. So are the tests of memory
# and of whole collections, which it slows to minutes.
RACE_SKIP := UnderAMemoryCap|MemoryGrows|AssimpsOwnModels|500Models
race:
	@.ci/packages test
	PLINTH_CORPUS= PLINTH_SUITES= $(GO) test -race -timeout 30m -skip '$(RACE_SKIP)' \
		$$($(GO) list -f '{{.ImportPath}} {{.Deps}}' ./... | awk '!/cimgui/ { print $$1 }')

lint: $(LINT) $(APIDIFF)
	@.ci/packages test
	$(GO) vet ./...
	$(GO) vet -tags noassimp ./format/...
	$(LINT) run
	.ci/api $(APIDIFF)

api: $(APIDIFF)
	@.ci/packages build
	.ci/api $(APIDIFF)

$(LINT):
	GOBIN='$(CURDIR)/bin' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

$(APIDIFF):
	GOBIN='$(CURDIR)/bin' $(GO) install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

# Makes the manual's pictures again, from the demo.
pictures: build
	@.ci/packages pictures
	@.ci/pictures

# Runs Plinth against F3D and VTK. docs/performance.md explains these variables.
ROOT ?= /var/cache/plinth-bench
MODELS ?= bin/bench
ROUNDS ?= 3
ROBOT ?= $(if $(PLINTH_CORPUS),$(PLINTH_CORPUS)/fbx/Quaternius-Robot/Robot.fbx)
KNIGHT ?= $(if $(PLINTH_CORPUS),$(PLINTH_CORPUS)/gltf/KayKit-Knight/Knight.glb)
VTK_PYTHON ?= bin/vtk/bin/python
bench: build $(filter bin/%,$(VTK_PYTHON))
	@.ci/packages bench
	$(GO) build -o bin/benchmark ./ui/internal/benchmark
	@.ci/bench '$(ROOT)' '$(MODELS)' '$(KNIGHT)' '$(ROBOT)' '$(VTK_PYTHON)' -rounds '$(ROUNDS)' -only '$(ONLY)'

bin/vtk/bin/python:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or set VTK_PYTHON to a Python that has VTK 9.4 or later." >&2; exit 1; }
	micromamba create -y -q -p '$(CURDIR)/bin/vtk' -c conda-forge --override-channels vtk-base

# Under sudo, Go is often off the PATH and its cache is cold, so the program that is built already is installed.
install: $(if $(and $(SUDO_USER),$(wildcard bin/plinth)),,build)
	@.ci/release install

uninstall:
	@.ci/release uninstall

deb: build
	@.ci/packages deb
	@.ci/release deb

windows:
	@.ci/packages windows
	@.ci/release windows

app: build
	@.ci/release app

clean:
	rm -rf bin dist
