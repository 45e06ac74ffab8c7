// Package webgputest gives tests the two implementations of WebGPU that browsers use.
// Each runs driver.js in a process of its own, which fetches jobs over loopback HTTP.
package webgputest

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/vulkantest"
	"shadercache/internal/webgpu"
)

// All is set by the flag -all-wgsl.
var All = flag.Bool("all-wgsl", false, "run every case as WGSL, and not a share of them")

var dawn = flag.String("dawn", "", "the `dawn.node` file of npm's webgpu package, to run Tint from that on lavapipe, and not in Chromium")

// withDawn puts that package in the place of Deno's own WebGPU.
const withDawn = `const { create, globals } = (await import("node:module")).createRequire(import.meta.url)(%q);
	Object.assign(globalThis, globals);
	Object.defineProperty(navigator, "gpu", { value: create([]) });
	await import(%q);`

//go:embed driver.js
var driver []byte

// A Host is a running implementation. Its methods may be called from parallel tests.
type Host struct {
	Name       string
	OnLavapipe bool

	kill     func()
	turn     sync.Mutex
	jobs     chan *webgpu.Job
	outcomes chan outcome
	ended    chan struct{}
	log      bytes.Buffer // complete once ended is closed
}

type outcome struct {
	webgpu.Outcome
	Error string `json:"error"`
}

const hungAfter = 3 * time.Minute

// The names of the hosts.
const (
	Naga = "naga" // wgpu in Deno, on lavapipe
	Tint = "tint" // Dawn in Chromium, on the SwiftShader that comes with it
)

// Each runs a subtest with each host. The host lasts until that and its own subtests end.
func Each(t *testing.T, test func(t *testing.T, host *Host)) {
	for _, name := range []string{Naga, Tint} {
		t.Run(name, func(t *testing.T) { test(t, Start(t, name)) })
	}
}

// Start starts a host, which the end of the test stops.
func Start(tb testing.TB, name string) *Host {
	tb.Helper()
	h := &Host{
		Name: name, OnLavapipe: name == Naga || *dawn != "",
		jobs: make(chan *webgpu.Job), outcomes: make(chan outcome), ended: make(chan struct{}),
	}
	server := httptest.NewServer(h.routes())
	tb.Cleanup(server.Close)

	command := h.command(tb, server)
	command.Stdout, command.Stderr = &h.log, &h.log
	h.kill = isolate(command)
	if err := command.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		defer close(h.ended)
		fmt.Fprintln(&h.log, command.Wait())
	}()
	tb.Cleanup(func() {
		h.kill()
		<-h.ended
	})
	if _, err := h.await(); err != nil {
		tb.Fatal(err)
	}
	return h
}

func (h *Host) command(tb testing.TB, server *httptest.Server) *exec.Cmd {
	home, err := os.MkdirTemp("", "webgpu") // the test's own folder is too deep for Chromium's socket
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(home) }) // a dying child may still write there
	if h.OnLavapipe {
		vulkantest.Require(tb)
		address, script := server.Listener.Addr().String(), server.URL+"/driver.js"
		args := []string{"run", "--quiet", "--no-config", "--unstable-webgpu", "--allow-import=" + address, "--allow-net=" + address, script}
		if h.Name == Tint {
			args = []string{"eval", "--no-config", fmt.Sprintf(withDawn, *dawn, script)}
		}
		command := exec.Command(testenv.Tool(tb, "deno"), args...)
		command.Env = append(os.Environ(), "DENO_DIR="+home, "DENO_NO_UPDATE_CHECK=1", "NO_PROXY=127.0.0.1", "DENO_WEBGPU_BACKEND=vulkan",
			"VK_DRIVER_FILES="+testenv.Lavapipe(tb), "LP_NUM_THREADS=1")
		return command
	}
	command := exec.Command(testenv.Tool(tb, "chromium"), "--headless", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader",
		"--disable-gpu-watchdog", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+home, server.URL)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox")
	}
	command.Env = append(os.Environ(), "TMPDIR="+home, "XDG_CONFIG_HOME="+home)
	return command
}

func (h *Host) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><script type="module" src="driver.js"></script>`)
	})
	mux.HandleFunc("GET /driver.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "driver.js", time.Time{}, bytes.NewReader(driver))
	})
	mux.Handle("GET /webgpu.js", http.FileServer(http.Dir(filepath.Join(testenv.Root(), "client"))))
	mux.HandleFunc("POST /next", func(w http.ResponseWriter, r *http.Request) {
		var o outcome
		if err := json.NewDecoder(r.Body).Decode(&o); err != nil {
			o.Error = err.Error()
		}
		select {
		case h.outcomes <- o:
		case <-h.ended:
		}
		select {
		case job := <-h.jobs:
			_ = json.NewEncoder(w).Encode(job) // the host then ends, or reports bad JSON
		case <-h.ended:
		}
	})
	return mux
}

func (h *Host) await() (*webgpu.Outcome, error) {
	select {
	case <-time.After(hungAfter):
		h.kill()
		<-h.ended
		return nil, fmt.Errorf("%s hung", h.Name)
	case o := <-h.outcomes:
		if o.Error != "" {
			return nil, errors.New(o.Error)
		}
		return &o.Outcome, nil
	case <-h.ended:
		return nil, fmt.Errorf("%s ended: %.4000s", h.Name, &h.log)
	}
}

// Do runs a job. An error holds what the implementation objected to.
func (h *Host) Do(job *webgpu.Job) (*webgpu.Outcome, error) {
	h.turn.Lock()
	defer h.turn.Unlock()
	select {
	case h.jobs <- job:
	case <-h.ended:
	}
	return h.await()
}
