# The outside test data; see docs/development.md.
TEST_DATA_DIR ?= ../shared

.PHONY: build dist test lint bench bench-translate bench-driver bench-service

build:
	CGO_ENABLED=0 go build -o bin/ ./cli/...

PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# One archive for each platform, with both commands, the C header and the manual.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=shadercache-$$os-$$arch; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags=-s -o dist/$$name/ ./cli/...; \
		cp -R README.md LICENSE docs client/shadercache.h client/webgpu.js examples/dump.tar dist/$$name/; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && sha256sum shadercache-* > SHA256SUMS

test:
	go test ./...

# Every shared case and corpus shader in every profile. `make test` takes a share outside the default one.
.PHONY: check-all
check-all:
	SHADERCHECK_ALL=1 go test -count=1 -timeout 60m -v ./cli/shadercheck ./translator/lift/amdgpu/execution

# Every corpus shader, shared case and conformance case as WGSL, on both implementations of WebGPU.
.PHONY: check-wgsl
check-wgsl:
	go test -count=1 -timeout 60m -p 1 -v ./translator/wgsl -all-wgsl $(ARGS)
	go test -count=1 -timeout 60m -p 1 ./translator/conformance ./translator/lift/amdgpu/execution -run AsWGSL -all-wgsl $(ARGS)

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run

bench: bench-translate bench-driver bench-service

bin/vkd3d-peer: bench/peer/vkd3d.c
	mkdir -p bin
	$(CC) -O2 -Wall -Wextra -o $@ $< $$(pkg-config --cflags --libs libvkd3d-shader)

# The README shows the chart from `make bench CHART=docs/benchmark.svg`.
CHART ?= bin/benchmark.svg

bench-translate: bin/vkd3d-peer
	go run ./bench/translate -chart $(CHART) $(TEST_DATA_DIR)/corpus/dxbc/apps

RADV ?= $(firstword $(wildcard /usr/share/vulkan/icd.d/radeon_icd*.json))

bench-driver: bin/vkd3d-peer
	VK_DRIVER_FILES=$(RADV) RADV_FORCE_FAMILY=navi21 RADV_DEBUG=nocache \
		go run ./bench/driver $(BENCH_FLAGS) $(TEST_DATA_DIR)/corpus/dxbc/apps

bench-service: build bin/vkd3d-peer
	go run ./bench/service $(TEST_DATA_DIR)/corpus/dxbc/apps

.PHONY: bench-pool

bench: bench-pool

bench-pool:
	go run ./bench/pool $(ARGS) $(TEST_DATA_DIR)/corpus/dxbc/apps

.PHONY: triangle bench-cache

bench: bench-cache

bench-cache:
	go test ./client ./distribution/pull -run RealShaders -v -bench 'CReader|Traffic' -benchtime 1x -p 1

bin/triangle: examples/triangle/triangle.c examples/triangle/ps4.h client/shadercache.h
	mkdir -p bin
	$(CC) -std=c99 -O2 -Wall -Wextra -Iclient -o $@ $< -lvulkan -lzstd

triangle: build bin/triangle
	bin/shadercache --data-dir bin/example submit examples/dump.tar
	bin/shadercache --data-dir bin/example export dump --out bin/dump.cache
	tar -xf examples/dump.tar -C bin
	bin/triangle bin/dump.cache bin/shaders/triangle_vs.dxbc bin/shaders/triangle_ps.dxbc bin/triangle.ppm

.PHONY: bench-console

bench: bench-console

bench-console:
	go run ./bench/console $(TEST_DATA_DIR)
	VK_DRIVER_FILES=$(RADV) RADV_FORCE_FAMILY=navi21 RADV_DEBUG=nocache \
		go run ./bench/console -driver $(TEST_DATA_DIR)

.PHONY: cluster chaos nats-server

# Where .ci/tools puts MinIO. One on PATH comes first.
TEST_TOOLS_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shadercache-tools
cluster chaos scale bench-ceiling: export PATH := $(PATH):$(TEST_TOOLS_DIR)/bin

nats-server:
	CGO_ENABLED=0 go build -o bin/ github.com/nats-io/nats-server/v2

cluster: build nats-server
	go build -o bin/local-cluster ./deployments/local
	bin/local-cluster $(ARGS)

chaos: build nats-server
	go run ./internal/chaos $(ARGS)

.PHONY: scale bench-ceiling

scale: build nats-server
	go run ./bench/scale $(ARGS) $(TEST_DATA_DIR)/corpus/dxbc/apps

bench-ceiling: build nats-server
	go run ./bench/ceiling $(ARGS)

.PHONY: bench-stutter

bench: bench-stutter

# A driver that keeps a disk cache. `STUTTER_DRIVER=` leaves the choice to the Vulkan loader, for a GPU.
STUTTER_DRIVER ?= $(firstword $(wildcard $(TEST_TOOLS_DIR)/share/vulkan/icd.d/lvp_icd*.json))

bench-stutter: build
	$(if $(STUTTER_DRIVER),VK_DRIVER_FILES=$(STUTTER_DRIVER)) go run ./bench/stutter $(TEST_DATA_DIR)/corpus/dxbc/apps
