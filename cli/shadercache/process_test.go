package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/bulkdump"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/front/dxbc/dxbctest"
	"shadercache/warm"
)

const beProgram = "TEST_BE_SHADERCACHE"

// TestMain lets the test binary stand in for the program, so that tests run real processes.
func TestMain(m *testing.M) {
	if os.Getenv(warm.ChildVariable) != "" {
		warm.Serve(os.Stdin, os.Stdout, newFakeDriver)
	}
	if os.Getenv(beProgram) != "" {
		main()
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A user has a home folder, which is also where commands run, and no other settings.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	return &user{t: t, home: t.TempDir()}
}

// with returns the same user with more variables.
func (u *user) with(env ...string) *user {
	return &user{u.t, u.home, append(env, u.env...)}
}

func (u *user) path(name string) string { return filepath.Join(u.home, filepath.FromSlash(name)) }

func (u *user) write(name string, data []byte) {
	must(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o700))
	must(u.t, os.WriteFile(u.path(name), data, 0o700))
}

func (u *user) read(name string) []byte {
	u.t.Helper()
	data, err := os.ReadFile(u.path(name))
	must(u.t, err)
	return data
}

func (u *user) glob(pattern string) []string {
	paths, err := filepath.Glob(u.path(pattern))
	must(u.t, err)
	return paths
}

type lockedBuffer struct {
	mu   sync.Mutex
	data []byte
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data = append(b.data, data...)
	return len(data), nil
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.data)
}

type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
	ended          chan struct{}
}

func (u *user) start(stdin io.Reader, args ...string) *process {
	program, err := os.Executable()
	must(u.t, err)
	return u.launch(stdin, exec.Command(program, args...))
}

func (u *user) launch(stdin io.Reader, cmd *exec.Cmd) *process {
	p := &process{t: u.t, cmd: cmd, ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = u.home, stdin, &p.stdout, &p.stderr
	p.cmd.Env = append([]string{beProgram + "=1", "HOME=" + u.home, "PATH=" + os.Getenv("PATH"), "SHADERCACHE_DATA_DIR=data"}, u.env...)
	must(u.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // its state says all
		close(p.ended)
	}()
	u.t.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// want waits for the process, and checks its exit code and that its output has each phrase.
func (p *process) want(code int, phrases ...string) *process {
	p.t.Helper()
	eventually(p.t, fmt.Sprint(p.cmd.Args[1:], " ends"), func() bool { return !p.running() })
	output := p.stdout.String() + p.stderr.String()
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v exits with %d, want %d:\n%s", p.cmd.Args[1:], got, code, output)
	}
	for _, phrase := range phrases {
		if !strings.Contains(output, phrase) {
			p.t.Errorf("%v does not say %q:\n%s", p.cmd.Args[1:], phrase, output)
		}
	}
	return p
}

func (u *user) run(args ...string) *process { return u.start(nil, args...) }

func printed[T any](p *process) (result T) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &result); err != nil {
		p.t.Fatalf("%v: %v:\n%s", p.cmd.Args[1:], err, &p.stdout)
	}
	return result
}

func (u *user) submit(args ...string) wire.Job {
	u.t.Helper()
	return printed[wire.Job](u.run(append([]string{"submit", "--json"}, args...)...).want(0))
}

func (u *user) cache(game string, args ...string) []byte {
	u.t.Helper()
	u.run(append([]string{"export", game, "--out", "exported.cache"}, args...)...).want(0)
	return u.read("exported.cache")
}

func (u *user) gameNames() (names []string) {
	for _, g := range printed[[]wire.Game](u.run("games", "--json").want(0)) {
		names = append(names, fmt.Sprintf("%s:%d", g.Name, g.Shaders))
	}
	return names
}

// exampleDump has five shaders and a stray file. One shader is refused, and two share a module.
var exampleDump = filepath.Join(testenv.Root(), "examples", "dump.tar")

func pixelShader(t *testing.T, scale float64) []byte {
	return dxbctest.MustAssemble(t, fmt.Sprintf("ps_5_0; dcl_input_ps linear v0; dcl_output o0; mul o0, v0, l(%.2f, %.2[1]f, 0.5, 0.5); ret", scale))
}

// bulk returns a tar of distinct shaders.
func bulk(t *testing.T, first, count int) []byte {
	seed, ok := bulkdump.NewSeed(pixelShader(t, 1.5))
	if !ok {
		t.Fatal("the shader has no literal")
	}
	var archive bytes.Buffer
	must(t, bulkdump.Write(&archive, []bulkdump.Seed{seed}, first, count))
	return archive.Bytes()
}
