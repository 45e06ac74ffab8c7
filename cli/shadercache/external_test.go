//go:build unix

package main

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

func TestTheVkd3dProfile(t *testing.T) {
	compiler := testenv.Tool(t, "vkd3d-compiler")
	u := newUser(t).with("SHADERCACHE_CONFIG=" + filepath.Join(testenv.Root(), "examples", "vkd3d.yaml"))
	shader := pixelShader(t, 2)
	u.write("game/good.dxbc", shader)
	u.write("game/stale checksum.dxbc", bytes.Replace(pixelShader(t, 3), []byte("SV_Target"), []byte("SV_TARGET"), 1))
	if job := u.submit("game", "--profile", "vkd3d,vulkan1.3"); job.Profiles[0].Translated != 1 || job.Profiles[0].Refused != 1 || job.Failed != 0 {
		t.Fatalf("%+v", job)
	}
	u.run("report", "game").want(0, "vkd3d-compiler ended with")

	want, err := exec.Command(compiler, "--strip-debug", u.path("game/good.dxbc")).Output()
	must(t, err)
	u.run("export", "game", "--profile", "vkd3d", "--format", "dir", "--out", "theirs").want(0)
	if !bytes.Equal(u.read(fmt.Sprintf("theirs/vkd3d-shader-%x-target.spv", md5.Sum(shader))), want) {
		t.Error("the module is not the compiler's own")
	}
	u.run("export", "game", "--profile", "vulkan1.3", "--format", "dir", "--out", "ours").want(0)
	u.read("ours/" + contract.Sum(shader).String() + ".spv")
	if cache, err := cachefile.Parse(u.cache("game", "--profile", "vkd3d")); err != nil || cache.Info.Translator != "vkd3d-compiler" || cache.Len() != 1 {
		t.Errorf("%+v, %v", cache, err)
	}
}

// goodModule returns a path to a whole module, for scripts that stand in for a translator.
func (u *user) goodModule() string {
	u.write("good.dxbc", pixelShader(u.t, 2))
	u.write("good.spv", []byte(u.run("translate", "good.dxbc", "--emit", "spirv").want(0).stdout.String()))
	return u.path("good.spv")
}

// useTool makes a script the profile "tool". Its arguments are the input, the output, a whole
// module, the instruction set and the stage.
func (u *user) useTool(script, options string) {
	u.write("tool", []byte("#!/bin/sh\n"+script))
	u.write(".config/shadercache/config.yaml", fmt.Appendf(nil,
		"profiles: {tool: {command: [%s, '{input}', '{output}', %s, '{isa}', '{stage}'], %s}}\nthreads: 4", u.path("tool"), u.goodModule(), options))
}

// The script acts on a word in the shader.
const misbehaving = `case $(tr -dc 'A-Z_' <"$1") in
*DO_CRASH*) kill -SEGV $$ ;;
*DO_HANGS*) sleep 600 ;;
*DO_FLOOD*) head -c 3000000 /dev/zero >out/flood ;;
*DO_GORGE*) exec awk 'BEGIN { s = "x"; while (length(s) < 400000000) s = s s }' ;;
*DO_LINKS*) ln -s "$0" out/link ;;
*DO_EMPTY*) exit 0 ;;
*DO_MAGIC*) exec head -c 4 "$3" >"$2" ;;
*DO_SHORT*) exec head -c $(($(wc -c <"$3") - 4)) "$3" >"$2" ;;
esac
cat "$3" >"$2"
cat "$1" >out/shader.in
env >out/shader.env
[ "$(id -u)" = 0 ] || cat /proc/$PPID/environ >>out/shader.env 2>/dev/null || true
`

func TestAnExternalTranslatorIsContained(t *testing.T) {
	u := newUser(t).with("AWS_SECRET_ACCESS_KEY=a-secret", "SHADERCACHE_ADMIN_TOKEN=a-secret")
	const options = "names: '{name}.spv', timeout: 5s, memory: 64MiB, output: 1MiB"
	u.useTool(misbehaving, options)
	faults := []string{"CRASH", "HANGS", "FLOOD", "LINKS", "EMPTY", "MAGIC", "SHORT"}
	if runtime.GOOS == "linux" {
		faults = append(faults, "GORGE")
	}
	const one = "\x00\x00\x80\x3f" // as a literal
	for _, fault := range append(faults, "RIGHT") {
		u.write("game/"+fault+".bin", bytes.Replace(pixelShader(t, 1), []byte(one+one), []byte("DO_"+fault), 1))
	}
	if job := u.submit("game", "--profile", "tool"); job.Translated != 1 || job.Refused != len(faults) {
		t.Fatalf("%+v", job)
	}
	u.run("report", "game").want(0, "segmentation fault", "longer than 5s", "bytes", "not a plain file", "wrote no SPIR-V",
		"ends inside its header", "ends inside a function")
	u.run("export", "game", "--format", "dir", "--out", "out").want(0)
	if env := string(u.read("out/RIGHT.env")); strings.Contains(env, "a-secret") || !bytes.Equal(u.read("out/RIGHT.in"), u.read("game/RIGHT.bin")) {
		t.Errorf("the input is wrong, or the command saw:\n%s", env)
	}

	// The program's bytes are part of the build key.
	right := []string{"game/RIGHT.bin", "--game", "other", "--profile", "tool"}
	unchanged := u.submit(right...)
	u.useTool(misbehaving+"# changed\n", options)
	if changed := printed[wire.Job](u.run("rebuild", "other", "--json").want(0)); unchanged.Reused != 1 || changed.Translated != 1 {
		t.Errorf("before a change %+v, and after it %+v", unchanged.Counts, changed.Counts)
	}
}

func TestASubmitterCannotChooseTheCommand(t *testing.T) {
	u := newUser(t)
	_, url := u.startCoordinator()
	u.write("mine.yaml", fmt.Appendf(nil, "profiles: {mine: {command: [touch, %s]}}", u.path("ran")))
	u.run("submit", exampleDump, "--server", url, "--config", "mine.yaml", "--profile", "mine").want(exitUsage, `no profile "mine"`)
	if len(u.glob("ran")) > 0 {
		t.Error("the command ran")
	}
}

func TestRaisingALimitTriesARefusedShaderAgain(t *testing.T) {
	for limit, test := range map[string]string{"memory": `[ "$(ulimit -v)" -gt 100000 ]`, "output": `[ "$(ulimit -f)" -gt 200000 ]`} {
		t.Run(limit, func(t *testing.T) {
			u := newUser(t)
			if limit == "memory" && runtime.GOOS != "linux" {
				t.Skip("only Linux limits memory")
			}
			script := test + ` && cat "$3" >"$2"` // like a program that exits with 1 and says nothing
			u.useTool(script, limit+": 64MiB")
			u.run("submit", "good.dxbc", "--profile", "tool").want(exitFailed, "1 refused")
			u.useTool(script, limit+": 1GiB")
			u.run("rebuild", "good").want(0, "1 translated")
		})
	}
}

func TestAShortageIsTriedAgain(t *testing.T) {
	u := newUser(t)
	u.useTool(fmt.Sprintf(`cat %s >&2 && exit 1; cat "$3" >"$2"`, u.path("complaint")), "")
	traceback := strings.Repeat("  File \"tool.py\", line 1\n", 5000)
	for _, complaint := range []string{"write error: No space left on device", "tool: Cannot allocate memory", "std::bad_alloc", "MemoryError"} {
		u.write("complaint", []byte(traceback+complaint))
		job := printed[wire.Job](u.run("submit", "good.dxbc", "--profile", "tool", "--json").want(exitFailed))
		if job.Failed != 1 {
			t.Fatalf("%s: %+v", complaint, job.Counts)
		}
		u.run("report", "good").want(0, complaint)
	}
	must(t, os.Remove(u.path("complaint")))
	u.run("rebuild", "good").want(0, "1 translated")
}

func TestACommandEndsWithItsWorker(t *testing.T) {
	u := newUser(t)
	// The script and its child hold a pipe open for as long as either lives.
	must(t, syscall.Mkfifo(u.path("alive"), 0o600))
	must(t, os.Mkdir(u.path("tmp"), 0o700))
	u.useTool(fmt.Sprintf(`trap '' TERM HUP PIPE; exec >%s; sleep 100 & echo started; sleep 100`, u.path("alive")), "timeout: 10m")
	submit := u.with("TMPDIR="+u.path("tmp")).start(nil, "submit", "good.dxbc", "--profile", "tool")
	alive, err := os.Open(u.path("alive"))
	must(t, err)
	defer alive.Close()
	_, err = io.ReadFull(alive, make([]byte, len("started\n")))
	must(t, err)

	submit.kill()
	ended := make(chan error, 1)
	go func() {
		_, err := io.ReadAll(alive)
		ended <- err
	}()
	select {
	case err := <-ended:
		must(t, err)
	case <-time.After(30 * time.Second):
		t.Fatal("the command or its child runs on")
	}
	eventually(t, "its folder is gone", func() bool { return len(u.glob("tmp/shadercache-command-*")) == 0 })
}
