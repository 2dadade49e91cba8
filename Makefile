GO ?= go
LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)

.PHONY: build run test lint clean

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

clean:
	rm -rf bin
