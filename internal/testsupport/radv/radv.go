// Package radv compiles Direct3D shaders to machine code for GPUs like the consoles', with Mesa's
// driver and no GPU. That gives tests and benchmarks real programs in each instruction set, and
// turns a Direct3D case into a console case that expects the same values.
package radv

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"shadercache/internal/check"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A Target is an instruction set, and which of the driver's two compilers writes it.
type Target struct {
	ISA  contract.ISA
	LLVM bool // or else ACO
	// StreamsOut makes the last stage of each case capture what the case expects of its vertices.
	StreamsOut bool
}

// Targets lists each compiler for gfx7 and for gfx1010.
var Targets = []Target{{ISA: contract.GCN, LLVM: true}, {ISA: contract.GCN}, {ISA: contract.RDNA2, LLVM: true}, {ISA: contract.RDNA2}}

func (t Target) String() string {
	name := t.ISA.String() + " by ACO"
	if t.LLVM {
		name = t.ISA.String() + " by LLVM"
	}
	if t.StreamsOut {
		name += " with stream-out"
	}
	return name
}

// A Compiler is the driver, set up for one target.
type Compiler struct {
	target Target
	runner check.Runner
}

// Open sets the environment, in which VK_DRIVER_FILES must already name RADV. A process can
// have one open compiler at a time.
func (t Target) Open() (*Compiler, error) {
	family, options := "navi10", "nonggc"
	if t.ISA == contract.GCN {
		family = "bonaire"
	}
	if t.LLVM {
		options += ",llvm"
	}
	return &Compiler{target: t}, errors.Join(
		os.Setenv("RADV_FORCE_FAMILY", family), os.Setenv("RADV_DEBUG", options), os.Setenv("RADV_PERFTEST", "ngg_streamout"),
		os.Setenv("MESA_SHADER_CACHE_DISABLE", "true"))
}

// Close lets go of the driver.
func (c *Compiler) Close() { c.runner.Close() }

// compile returns the programs of a pipeline, with those of the stages that the checker adds.
func (c *Compiler) compile(modules []check.Module, unoptimized bool) ([]program, error) {
	result := c.runner.Link("", modules, check.CompileOptions{Cache: true, Unoptimized: unoptimized})
	if result.Err != nil {
		return nil, result.Err
	}
	return programsOf(result.Cache)
}

// sourceProfile leaves bounds to the hardware, as a game does.
var sourceProfile, _ = contract.BuiltinProfile("vulkan1.3-robust")

// Recompile visits the vertex, pixel and compute shaders of a list as machine code, each with its
// place in the list. Like an emulator's dump, they come with next to no state.
func (t Target) Recompile(shaders []contract.Shader, visit func(int, contract.Shader)) error {
	compiler, err := t.Open()
	if err != nil {
		return err
	}
	defer compiler.Close()
	var front translator.Translator
	for i := range shaders {
		module, err := front.Translate(&shaders[i], &sourceProfile)
		if err != nil {
			return fmt.Errorf("shader %d: %w", i, err)
		}
		r := &module.Reflection
		if r.Stage != contract.Vertex && r.Stage != contract.Pixel && r.Stage != contract.Compute {
			continue
		}
		programs, err := compiler.compile([]check.Module{{SPIRV: module.SPIRV, Reflection: *r}}, false)
		at := slices.IndexFunc(programs, func(p program) bool { return p.stage == r.Stage })
		if at < 0 {
			return fmt.Errorf("shader %d gives no code as %v: %w", i, t, err)
		}
		var state console.State
		state.Set(console.KeyWaveSize, 0, uint32(programs[at].WaveSize))
		for axis := 0; r.Stage == contract.Compute && axis < len(r.Compute.WorkgroupSize); axis++ {
			state.Set(console.KeyWorkgroupSize, uint32(axis), r.Compute.WorkgroupSize[axis])
		}
		visit(i, contract.Shader{ISA: t.ISA, Stage: r.Stage, Code: programs[at].code, State: state.Bytes()})
	}
	return nil
}
