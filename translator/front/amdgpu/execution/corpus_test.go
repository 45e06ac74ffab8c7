package execution

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/vulkantest"
	"shadercache/translator"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

func corpusShader(t *testing.T, file testenv.File) container.Found {
	found := slices.Collect(container.Find(file.Data))
	if len(found) != 1 {
		t.Fatalf("%s holds %d shaders", file.Name, len(found))
	}
	return found[0]
}

func translate(t *testing.T, s *contract.Shader, profile contract.Profile) check.Module {
	t.Helper()
	result, err := new(translator.Translator).Translate(s, &profile)
	if err != nil {
		t.Fatal(err)
	}
	return check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
}

func validate(t *testing.T, m check.Module) {
	t.Helper()
	validator := exec.Command(testenv.Tool(t, "spirv-val"), "--target-env", "vulkan"+m.Reflection.Vulkan.String(), "-")
	validator.Stdin = bytes.NewReader(m.SPIRV)
	if output, err := validator.CombinedOutput(); err != nil {
		t.Errorf("spirv-val: %v\n%s", err, output)
	}
}

func needsSubgroupSize(m check.Module) bool {
	return slices.ContainsFunc(m.Reflection.Guards, func(g console.Guard) bool { return g.Key == console.KeyHostSubgroupSize })
}

// TestCorpusCompiles translates each shader for each profile, with no state but its container's.
func TestCorpusCompiles(t *testing.T) {
	for _, file := range testenv.SharedFiles(t, "corpus/console", ".sb") {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			found := corpusShader(t, file)
			for _, profile := range contract.BuiltinProfiles() {
				m := translate(t, &found.Shader, profile)
				validate(t, m)
				if needsSubgroupSize(m) {
					t.Errorf("%s depends on the subgroup size", profile.Name)
				}
				if profile.Name == contract.DefaultProfile {
					checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result { return r.Compile(file.Name, m, check.CompileOptions{}) }))
				}
			}
		})
	}
}

// onRADV reports whether this process has RADV. If not, it runs the test again in a child
// that does, since a process has one set of drivers.
func onRADV(t *testing.T) bool {
	t.Helper()
	const inChild = "RADV_FORCE_FAMILY"
	if os.Getenv(inChild) != "" {
		return true
	}
	vulkantest.Require(t)
	self, _ := filepath.Abs(os.Args[0])
	child := exec.Command(self, "-test.run=^"+t.Name()+"$", "-test.v")
	child.Env = append(os.Environ(), inChild+"=navi21", "VK_DRIVER_FILES="+testenv.RADV(t))
	if output, err := child.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func TestCorpusCompilesOnRADV(t *testing.T) {
	t.Parallel()
	files := testenv.SharedFiles(t, "corpus/console", ".sb")
	if !onRADV(t) {
		return
	}
	runner := check.Runner{Validate: true}
	defer runner.Close()
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for _, file := range files {
		found := corpusShader(t, file)
		checktest.Require(t, runner.Compile(file.Name, translate(t, &found.Shader, profile), check.CompileOptions{}))
	}

	// No device here can run the modules that take a subgroup for their wave.
	folders, _ := filepath.Glob(testenv.Shared(t, "cases/amd") + "/wave-*-w64-aco")
	native := 0
	for _, folder := range folders {
		c, err := check.Load(folder, "")
		if err != nil {
			t.Fatal(err)
		}
		c.Guest.(*check.Console).HostSubgroupSize = word(64)
		modules, err := check.Translate(c, check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		native += int(bit(modules[0].Reflection.Features.Has(contract.SubgroupShuffle)))
		checktest.Require(t, runner.Compile(c.Name, modules[0], check.CompileOptions{}))
	}
	if native == 0 {
		t.Error("no case used the host's subgroups")
	}
}

// An emulator's dump has the code alone. The guesses made for it must fit the real state.
func TestGuessesFitTheCorpus(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for _, file := range testenv.SharedFiles(t, "corpus/console", ".sb") {
		s := corpusShader(t, file)
		dumped := translate(t, &contract.Shader{ISA: s.ISA, Stage: s.Stage, Code: s.Code}, profile)
		guesses, err := ct.Guesses(dumped.Reflection.Guards, s.State)
		if err != nil || !slices.ContainsFunc(guesses, func(g ct.Guess) bool { return g.Checked != 0 }) {
			t.Errorf("%s: no guess can be checked: %v", file.Name, err)
		}
		for _, g := range guesses {
			if g.Wrong != 0 {
				t.Errorf("%s: bits %#x of %v[%d] are guessed wrongly", file.Name, g.Wrong, g.Key, g.Index)
			}
		}
	}
}
