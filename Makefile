# The outside test data; see docs/development.md.
TEST_DATA_DIR ?= ../shared

.PHONY: build test lint bench bench-translate bench-service

build:
	CGO_ENABLED=0 go build -o bin/ ./cli/...

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run

bench: bench-translate bench-service

bin/vkd3d-peer: bench/peer/vkd3d.c
	mkdir -p bin
	$(CC) -O2 -Wall -Wextra -o $@ $< $$(pkg-config --cflags --libs libvkd3d-shader)

bench-translate: bin/vkd3d-peer
	go run ./bench/translate $(TEST_DATA_DIR)/corpus/dxbc/apps

bench-service: build bin/vkd3d-peer
	go run ./bench/service $(TEST_DATA_DIR)/corpus/dxbc/apps
