# The outside test data and the conda-forge programs; see docs/development.md.
TEST_DATA_DIR ?= ../shared
TEST_TOOLS_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shadercache-tools
APPS = $(TEST_DATA_DIR)/corpus/dxbc/apps

export PATH := $(PATH):$(TEST_TOOLS_DIR)/bin
# The commands are static. Tests follow suit, so that each package is compiled once.
export CGO_ENABLED = 0
# Releases are built with -trimpath. So is all else, which lets any copy of the project share Go's build cache.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

# Building

.PHONY: build layer dist triangle nats-server

build: layer
	go build -o bin/ ./cli/...

# Only `shadercache play` needs the capture layer, so the rest builds where it cannot.
layer:
	@if [ "$$(go env GOHOSTOS)" != darwin ] && command -v $(firstword $(CC)) >/dev/null; then $(MAKE) -C layer OUT=../bin; \
	else echo "The capture layer is not built: it needs a C compiler, and Linux or Windows."; fi

PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# One archive for each platform, with both commands, the capture layer, the clients' files and the manual.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=shadercache-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch go build -ldflags=-s -o dist/$$name/ ./cli/...; \
		case $$platform in \
			linux/amd64) cc=x86_64-linux-gnu-gcc;; linux/arm64) cc=aarch64-linux-gnu-gcc;; \
			windows/amd64) cc=x86_64-w64-mingw32-gcc;; *) cc=;; \
		esac; \
		[ -z "$$cc" ] || $(MAKE) -C layer OUT=../dist/$$name CC=$$cc LDFLAGS=-s; \
		tar -cf - README.md CHANGELOG.md LICENSE docs client/shadercache.h client/webgpu.js \
			examples/dump.tar examples/vkd3d.yaml examples/cases examples/triangle | tar -xf - -C dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && sha256sum shadercache-* > SHA256SUMS

bin/triangle: examples/triangle/triangle.c examples/triangle/ps4.h client/shadercache.h
	mkdir -p bin
	$(CC) -std=c99 -O2 -Wall -Wextra -Iclient -o $@ $< -lvulkan -lzstd

triangle: build bin/triangle
	bin/shadercache --data-dir bin/example submit examples/dump.tar
	bin/shadercache --data-dir bin/example export dump --out bin/dump.cache
	tar -xf examples/dump.tar -C bin
	bin/triangle bin/dump.cache bin/shaders/triangle_vs.dxbc bin/shaders/triangle_ps.dxbc bin/triangle.ppm

nats-server:
	go build -o bin/ github.com/nats-io/nats-server/v2

# Checking

.PHONY: test test-race lint record-output check-all check-waves check-wgsl fuzz

test:
	go test -timeout 25m ./...

# The service's packages, in which goroutines share state. The race detector needs cgo.
SERVICE_PACKAGES = ./coordinator/... ./worker/... ./cli/node/... ./storage/blob/... ./storage/index/...

test-race:
	CGO_ENABLED=1 go test -race -timeout 25m $(SERVICE_PACKAGES)

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./...
	golangci-lint run

# After a change to the translator's output. The digests are in the build key, so `rebuild` then replaces stored results.
record-output:
	CI=true go test -count=1 -p 1 ./translator ./translator/conformance ./translator/front/amdgpu/execution ./translator/front/d3d9/execution -run '^TestOutputIsRecorded$$' -record

# Every shared case and corpus shader in every profile. `make test` takes a share outside the default one.
check-all:
	SHADERCHECK_ALL=1 go test -count=1 -timeout 60m -v ./cli/shadercheck ./translator ./translator/front/d3d9/execution ./translator/front/amdgpu/execution
	SHADERCHECK_ALL=1 go test -count=1 -timeout 60m ./translator/conformance -run AsMachineCode

SEED ?= 1000000

# Random console programs against a model of the wave.
check-waves:
	go test -count=1 -timeout 60m -v ./translator/front/amdgpu -run RandomPrograms -model-seed $(SEED) -model-programs 100000

# Every corpus shader, shared case and conformance case as WGSL, on both implementations of WebGPU.
check-wgsl:
	go test -count=1 -timeout 60m -p 1 -v ./translator/back/wgsl -all-wgsl $(ARGS)
	go test -count=1 -timeout 60m -p 1 ./translator/conformance ./translator/front/amdgpu/execution ./translator/front/d3d9/execution -run AsWGSL -all-wgsl $(ARGS)

FUZZTIME ?= 10m

fuzz:
	set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x; \
		done; \
	done

# Clusters of real processes

.PHONY: cluster chaos scale

cluster: build nats-server
	go build -o bin/local-cluster ./deployments/local
	bin/local-cluster $(ARGS)

chaos: build nats-server
	go run ./internal/testsupport/chaos $(ARGS)

scale: build nats-server
	go run ./bench/scale $(ARGS) $(APPS)

# Benchmarks

BENCHMARKS = bench-play bench-compile bench-translate bench-driver bench-console bench-service bench-pool bench-captures bench-cache bench-layer bench-stutter
.PHONY: bench $(BENCHMARKS) bench-ceiling

bench: $(BENCHMARKS)

# The README shows the plot from `make bench-play PLOT=docs/frame-times.svg`.
PLOT ?= bin/frame-times.svg

bench-play:
	mkdir -p bin
	go test ./e2e -run '^$$' -bench 'Pipeline|Frame' -benchtime 1x -plot $(abspath $(PLOT))

bench-compile:
	go test ./e2e -run '^$$' -bench Compiled -benchtime 1x -timeout 30m

bin/mojoshader-peer: bench/peer/mojoshader.c bench/peer/peer.h
	mkdir -p bin
	$(CC) -O2 -Wall -Wextra -o $@ $< -lmojoshader -lm

bin/vkd3d-peer: bench/peer/vkd3d.c bench/peer/peer.h
	mkdir -p bin
	$(CC) -O2 -Wall -Wextra -o $@ $< $$(pkg-config --cflags --libs libvkd3d-shader)

# docs/benchmarks.md shows the chart from `make bench CHART=docs/benchmark.svg`.
CHART ?= bin/benchmark.svg

bench-translate: bin/vkd3d-peer bin/mojoshader-peer
	go run ./bench/translate -chart $(CHART) -count -dxil $(TEST_DATA_DIR)/corpus/dxil/apps $(APPS)
	go run ./bench/translate -peer bin/mojoshader-peer -name MojoShader $(TEST_DATA_DIR)/corpus/d3d9/apps

RADV ?= $(firstword $(wildcard /usr/share/vulkan/icd.d/radeon_icd*.json))
NULL_DEVICE = VK_DRIVER_FILES=$(RADV) RADV_FORCE_FAMILY=navi21 RADV_DEBUG=nocache

bench-driver: bin/vkd3d-peer
	$(NULL_DEVICE) go run ./bench/driver $(ARGS) $(APPS)
	[ -z "$$DXBC_COMPILER" ] || $(NULL_DEVICE) go run ./bench/driver -peer bench/peer/dxbc-spirv.sh $(ARGS) $(APPS)

# With nonggc, RADV adds no culling of triangles to a vertex shader. The last line counts that too.
bench-console:
	go run ./bench/console -guesses $(TEST_DATA_DIR)
	$(NULL_DEVICE) go run ./bench/console -recompile $(TEST_DATA_DIR)
	$(NULL_DEVICE),nonggc go run ./bench/console -driver -recompile $(ARGS) $(TEST_DATA_DIR)
	$(NULL_DEVICE) go run ./bench/console -driver -worst 0 -only 'console, vertex' $(TEST_DATA_DIR)

bench-service: build bin/vkd3d-peer
	go run ./bench/service $(APPS)

bench-pool:
	go run ./bench/pool $(ARGS) $(APPS)

bench-captures: build
	go run ./bench/captures

bench-cache:
	go test ./client ./distribution/pull -run RealShaders -v -bench 'CReader|Traffic' -benchtime 1x -p 1

bench-layer:
	go test ./layer -run '^$$' -bench ColdPipeline -benchtime 1x

# A driver that keeps a disk cache. `STUTTER_DRIVER=` leaves the choice to the Vulkan loader, for a GPU.
STUTTER_DRIVER ?= $(firstword $(wildcard $(TEST_TOOLS_DIR)/share/vulkan/icd.d/lvp_icd*.json))

bench-stutter: build
	$(if $(STUTTER_DRIVER),VK_DRIVER_FILES=$(STUTTER_DRIVER)) go run ./bench/stutter $(APPS)

bench-ceiling: build nats-server
	go run ./bench/ceiling $(ARGS)
