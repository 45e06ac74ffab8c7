.PHONY: build test lint

build:
	CGO_ENABLED=0 go build -o bin/ ./cli/...

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run
