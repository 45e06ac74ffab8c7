//go:build unix

package main

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/internal/testenv"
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

// The script acts on a word in the shader. Its module is the SPIR-V magic, then the shader.
const misbehaving = `#!/bin/sh
case $(tr -dc 'A-Z_' <"$1") in
*DO_CRASH*) kill -SEGV $$ ;;
*DO_HANGS*) sleep 600 ;;
*DO_FLOOD*) head -c 3000000 /dev/zero >out/flood ;;
*DO_GORGE*) exec awk 'BEGIN { s = "x"; while (length(s) < 400000000) s = s s; printf "\003\002#\007" >"out/shader.spv" }' ;;
*DO_LINKS*) ln -s "$0" out/link ;;
*DO_EMPTY*) exit 0 ;;
esac
{ printf '\3\2\43\7'; cat "$1"; } >"$2"
env >out/shader.env
[ "$(id -u)" = 0 ] || cat /proc/$PPID/environ >>out/shader.env 2>/dev/null || true
`

func TestAnExternalTranslatorIsContained(t *testing.T) {
	u := newUser(t).with("AWS_SECRET_ACCESS_KEY=a-secret", "SHADERCACHE_ADMIN_TOKEN=a-secret")
	u.write("tool", []byte(misbehaving))
	u.write(".config/shadercache/config.yaml", fmt.Appendf(nil,
		"profiles: {tool: {command: [%s, '{input}', '{output}'], names: '{name}.spv', timeout: 5s, memory: 64MiB, output: 1MiB}}\nthreads: 4", u.path("tool")))
	faults := []string{"CRASH", "HANGS", "FLOOD", "LINKS", "EMPTY"}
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
	u.run("report", "game").want(0, "segmentation fault", "longer than 5s", "bytes", "not a plain file", "wrote no SPIR-V")
	u.run("export", "game", "--format", "dir", "--out", "out").want(0)
	if env := string(u.read("out/RIGHT.env")); strings.Contains(env, "a-secret") || !bytes.HasSuffix(u.read("out/RIGHT.spv"), u.read("game/RIGHT.bin")) {
		t.Errorf("the module is wrong, or the command saw:\n%s", env)
	}

	// The program's bytes are part of the build key.
	right := []string{"game/RIGHT.bin", "--game", "other", "--profile", "tool"}
	unchanged := u.submit(right...)
	u.write("tool", []byte(misbehaving+"# changed\n"))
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
