package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

// The checker is tested on modules from glslang, with reflection written out here, so
// that these tests hold whatever the translator does.

var glslStages = map[contract.Stage]string{
	contract.Vertex: "vert", contract.Hull: "tesc", contract.Domain: "tese",
	contract.Geometry: "geom", contract.Pixel: "frag", contract.Compute: "comp",
}

func glsl(t *testing.T, reflection contract.Reflection, source string) check.Module {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.spv")
	compiler := exec.Command(testenv.Tool(t, "glslangValidator"),
		"--target-env", "vulkan1.1", "--stdin", "-S", glslStages[reflection.Stage], "-o", out)
	compiler.Stdin = strings.NewReader("#version 460\n#extension GL_EXT_samplerless_texture_functions : enable\n" + source)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	code, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	reflection.Contract, reflection.Vulkan = contract.Version, max(reflection.Vulkan, contract.Vulkan11)
	return check.Module{SPIRV: code, Reflection: reflection}
}

// parse reads the keys of a case, for a stage.
func parse(t *testing.T, stage contract.Stage, keys string) *check.Case {
	t.Helper()
	c, err := check.Parse([]byte(`{"isa": "dxbc", "stage": "` + stage.String() + `", ` + keys + "}"))
	if err != nil {
		t.Fatal(err)
	}
	c.Name = t.Name()
	return c
}

func try(t *testing.T, keys string, modules ...check.Module) check.Result {
	t.Helper()
	c := parse(t, modules[0].Reflection.Stage, keys)
	return checktest.With(t, func(r *check.Runner) check.Result { return r.RunModules(c, modules) })
}

// passes also shows that what the run reports as found is a case that passes.
func passes(t *testing.T, keys string, modules ...check.Module) {
	t.Helper()
	result := try(t, keys, modules...)
	if checktest.Require(t, result); result.Verdict != check.Pass {
		return
	}
	folder := t.TempDir()
	if err := result.Got.Save(folder); err != nil {
		t.Fatal(err)
	}
	saved, err := check.Load(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result { return r.RunModules(saved, modules) }))
}

func fails(t *testing.T, reason, keys string, modules ...check.Module) {
	t.Helper()
	if result := try(t, keys, modules...); result.Verdict != check.Fail || !strings.Contains(result.Reason, reason) {
		t.Errorf("got %s (%s), want a failure with %q", result.Verdict, result.Reason, reason)
	}
}

// changed returns the keys with one piece replaced.
func changed(t *testing.T, keys, from, to string) string {
	t.Helper()
	if !strings.Contains(keys, from) {
		t.Fatalf("the case has no %s", from)
	}
	return strings.Replace(keys, from, to, 1)
}

func vector(register int32, number contract.Number) contract.Variable {
	return contract.Variable{Register: register, Location: register, Mask: 0xf, Type: number}
}

func vectors(number contract.Number, registers ...int32) (variables []contract.Variable) {
	for _, register := range registers {
		variables = append(variables, vector(register, number))
	}
	return variables
}

func builtin(b contract.Builtin) contract.Variable {
	return contract.Variable{Register: -1, Location: contract.NoLocation, Mask: 1, Builtin: b}
}

func uav(binding, register uint32) contract.Binding {
	return contract.Binding{
		Binding: binding, Type: contract.StorageBuffer, Count: 1,
		Origin: contract.UnorderedAccess, Register: register, Writes: true,
	}
}

func compute(bindings ...contract.Binding) contract.Reflection {
	return contract.Reflection{Stage: contract.Compute, Bindings: bindings}
}
