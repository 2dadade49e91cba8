GO ?= go
LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)

PREFIX ?= /usr/local
DIST ?= dist
export GO PREFIX DESTDIR DIST DLLS

.PHONY: build run test lint install uninstall deb windows app clean

build:
	@.ci/packages build
	$(GO) build -tags '$(TAGS)' -o bin/plinth .

run: build
	bin/plinth $(FILES)

# The window's tests start an Xvfb of their own. PLINTH_CORPUS, if set, names a folder of real models.
test:
	@.ci/packages test
	$(GO) test ./...
	$(GO) test -tags noassimp ./format/...

lint: $(LINT)
	@.ci/packages test
	$(GO) vet ./...
	$(GO) vet -tags noassimp ./format/...
	$(LINT) run

$(LINT):
	GOBIN='$(CURDIR)/bin' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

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
