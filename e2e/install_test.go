//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// mainJob is what a host and two players do with nothing but the installed files, and the dump in $1.
const mainJob = `
shadercache keygen --out key
shadercache submit "$1" --game dump --data-dir host
shadercache play cube --data-dir alice --capture captures -- vkcube --c 2
shadercache submit captures --game cube --data-dir host
shadercache publish --all --to site --key key --data-dir host
shadercache pull site dump --trust key.pub --out dump.cache --data-dir bob
shadercache play cube --data-dir bob --from site --trust key.pub -- vkcube --c 2
`

const emulator = `package main

import (
	"fmt"
	"log"
	"os"

	"shadercache/client"
	"shadercache/translator/contract"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	cache := must(client.Open(os.Args[1], client.Device{Vulkan: contract.Vulkan13, Features: ^contract.Features(0)}))
	entry := must(cache.Lookup(client.Query{Shader: contract.Sum(must(os.ReadFile(os.Args[2])))}))
	fmt.Printf("magic %x\n", must(entry.SPIRV(nil))[:4])
}
`

func TestInstalling(t *testing.T) {
	testenv.Compiler(t, "cc")
	testenv.Tool(t, "vkcube")
	testenv.Tool(t, "make")
	display := startDisplay(t)
	builder := newBuilder(t)
	builder.run("git", "clone", "-q", "file://"+commitWorkingTree(builder), "shadercache")

	platform := runtime.GOOS + "/" + runtime.GOARCH
	release := "shadercache-" + strings.ReplaceAll(platform, "/", "-")
	builder.run("make", "-C", "shadercache", "-j2", "build", "dist", "PLATFORMS="+platform)

	t.Run("from a clone", func(t *testing.T) {
		user := runMainJob(t, display, builder.path("shadercache/bin"), builder.path("shadercache/examples/dump.tar"))
		run(t, "cp", user.path("dump.cache"), builder.home)
	})

	t.Run("the Go package", func(t *testing.T) {
		author := &machine{t, builder.path("emulator"), builder.env}
		check(t, os.Mkdir(author.home, 0o700))
		check(t, os.WriteFile(author.path("main.go"), []byte(emulator), 0o600))
		author.run("go", "mod", "init", "example.org/emulator")
		author.run("sh", "-ec", documentedSteps(t, "go mod edit"))
		author.run("tar", "-xf", "../shadercache/examples/dump.tar")
		author.run("go", "run", "-trimpath", ".", "../dump.cache", "shaders/triangle_vs.dxbc")
		if output := author.read("output"); !strings.Contains(output, "magic 03022307") {
			t.Errorf("the emulator got no SPIR-V: %s", output)
		}
	})

	t.Run("from an archive", func(t *testing.T) {
		programs := filepath.Join(t.TempDir(), "My Programs")
		check(t, os.Mkdir(programs, 0o700))
		run(t, "env", "-C", builder.path("shadercache/dist"), "sha256sum", "--check", "SHA256SUMS")
		run(t, "tar", "-C", programs, "-xzf", builder.path("shadercache/dist/"+release+".tar.gz"))
		check(t, os.RemoveAll(builder.path("shadercache"))) // so that nothing is found there
		runMainJob(t, display, filepath.Join(programs, release), filepath.Join(programs, release, "examples/dump.tar"))
	})
}

// newBuilder returns a machine with this one's Go, caches and module proxy. `go mod tidy` needs the proxy
// for what the tests of our dependencies import, which no build of ours has fetched.
func newBuilder(t *testing.T) *machine {
	return &machine{t, t.TempDir(), append(os.Environ(), "GOSUMDB=off", "GOWORK=off", "CGO_ENABLED=0", "MAKEFLAGS=")}
}

// commitWorkingTree makes a repository of the project as it stands, less what git ignores.
func commitWorkingTree(m *machine) (repository string) {
	repository = m.path("origin.git")
	git := func(args ...string) {
		cmd := exec.Command(testenv.Tool(m.tb, "git"), args...)
		cmd.Dir = testenv.Root()
		cmd.Env = []string{"GIT_DIR=" + repository, "GIT_WORK_TREE=" + testenv.Root()} // and none of the user's settings
		if output, err := cmd.CombinedOutput(); err != nil {
			m.tb.Fatalf("%s: %v\n%s", cmd, err, output)
		}
	}
	git("init")
	git("add", "--all")
	git("-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--message", "All")
	return repository
}

func runMainJob(t *testing.T, display []string, installed, dump string) *machine {
	home := t.TempDir()
	user := &machine{t, home, append([]string{
		"HOME=" + home, "XDG_CACHE_HOME=" + filepath.Join(home, ".cache"), "PATH=" + installed + ":" + filepath.Dir(testenv.Tool(t, "vkcube")),
	}, display...)}
	user.run("sh", "-ec", mainJob, "sh", dump)
	output := user.read("output")
	// Only shadercheck can warm, and only the layer can tell what the game used.
	for _, phrase := range []string{"4 translated", "Warming 1 pipeline", " 0 skipped, 0 failed", "1 of 1 pipelines were known"} {
		if !strings.Contains(output, phrase) {
			t.Errorf("the main job did not print %q:\n%s", phrase, output)
		}
	}
	return user
}

// documentedSteps returns the block of commands in the emulator author's page that has a phrase.
func documentedSteps(t *testing.T, phrase string) string {
	page, err := os.ReadFile("../docs/emulators.md")
	check(t, err)
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], phrase) {
			return block[1]
		}
	}
	t.Fatalf("the docs have no steps with %q", phrase)
	return ""
}
