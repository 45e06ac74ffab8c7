//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/layer"
)

const (
	gameFolder = "data/play/game/"
	builtList  = gameFolder + "driver/mesa_shader_cache/built"

	// countBuilt is an emulator that says how many pipelines its driver has.
	countBuilt = `echo "the driver has $(cat "$MESA_SHADER_CACHE_DIR/mesa_shader_cache/built" 2>/dev/null | wc -l)."`
	// captureRun is one that leaves run.foz as the layer would.
	captureRun = `cp run.foz "$SHADERCACHE_CAPTURE_DIR/$$.foz"`
)

// A player has the programs in a folder "bin", and a host of a site with the game "game".
// Emulators are shell scripts, and the driver is a fakeDriver.
type player struct {
	*user
	site  *httptest.Server
	hangs *atomic.Bool // the site takes requests, and answers none meanwhile
	down  *atomic.Bool // it drops each connection
	runs  *uint64
	paths *lockedBuffer // of the site's requests
}

func newPlayer(t *testing.T) player {
	p := player{user: newUser(t), hangs: new(atomic.Bool), down: new(atomic.Bool), runs: new(uint64), paths: new(lockedBuffer)}
	p.write("bin/"+layer.Manifest, nil)
	program, err := os.Executable()
	must(t, err)
	for _, name := range []string{"bin/shadercache", "bin/shadercheck"} {
		if os.Link(program, p.path(name)) != nil { // as on another file system
			must(t, exec.Command("cp", program, p.path(name)).Run())
		}
	}
	p.run("keygen", "--out", "key").want(0)
	p.site = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(p.paths, r.URL.Path)
		if r.Header.Get("Authorization") != "" {
			t.Errorf("the site was sent %q", r.Header.Get("Authorization"))
		}
		if p.down.Load() {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.Copy(io.Discard, r.Body) // or the server would not see the client leave
		for p.hangs.Load() && r.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		http.FileServer(http.Dir(p.path("site"))).ServeHTTP(w, r)
	}))
	t.Cleanup(p.site.Close)
	return p
}

func (p player) with(env ...string) player {
	p.user = p.user.with(env...)
	return p
}

func (p player) requested() []string { return strings.Fields(p.paths.String()) }

// willUse writes run.foz.
func (p player) willUse(variant capture.Object, pipelines ...int) {
	*p.runs++
	p.write("run.foz", capturetest.Archive(variant, *p.runs, pipelines...))
}

// publish has the host take in someone's run.
func (p player) publish(variant capture.Object, pipelines ...int) {
	p.t.Helper()
	p.willUse(variant, pipelines...)
	p.run("submit", "run.foz", "--game", "game", "--data-dir", "host").want(0)
	p.run("publish", "game", "--to", "site", "--key", "key", "--data-dir", "host").want(0)
}

// command gives play a process group of its own, as a shell does.
func (p player) command(script string, flags ...string) *exec.Cmd {
	cmd := exec.Command(p.path("bin/shadercache"), append(append([]string{"play", "game"}, flags...), "--", "sh", "-c", script)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func (p player) playWith(stdin io.Reader, script string, flags ...string) *process {
	return p.launch(stdin, p.command(script, flags...))
}

func (p player) play(script string, flags ...string) *process {
	return p.playWith(nil, script, flags...)
}

// playFirst names the site and its key.
func (p player) playFirst(script string, flags ...string) *process {
	return p.play(script, append(flags, "--from", p.site.URL, "--trust", "key.pub")...)
}

// built returns the fields of the fake driver's lines.
func (p player) built() (lines [][]string) {
	text, _ := os.ReadFile(p.path(builtList))
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

// untilBuilt is an emulator that ends once its driver has some pipelines.
func untilBuilt(n string) string {
	return `until [ "$(cat ` + builtList + ` 2>/dev/null | wc -l)" -ge ` + n + ` ]; do sleep 0.05; done; `
}

func (p *process) wantUnsaid(phrase string) *process {
	p.t.Helper()
	if strings.Contains(p.stderr.String(), phrase) {
		p.t.Errorf("%v says %q:\n%s", p.cmd.Args[1:], phrase, &p.stderr)
	}
	return p
}

func (p *process) await(phrase string) {
	p.t.Helper()
	eventually(p.t, "it says "+phrase, func() bool { return strings.Contains(p.stdout.String()+p.stderr.String(), phrase) })
}
