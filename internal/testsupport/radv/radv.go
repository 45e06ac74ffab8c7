// Package radv compiles Direct3D shaders to machine code for GPUs like the consoles', with Mesa's
// driver and no GPU. That gives tests and benchmarks real programs in each instruction set.
package radv

import (
	"errors"
	"fmt"
	"os"

	"shadercache/internal/check"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A Target is an instruction set, and which of the driver's two compilers writes it.
type Target struct {
	ISA  contract.ISA
	LLVM bool // or else ACO
}

// Targets leaves out ACO for GCN, whose listings lack the code's bytes.
var Targets = []Target{{contract.GCN, true}, {contract.RDNA2, true}, {contract.RDNA2, false}}

func (t Target) String() string {
	if t.LLVM {
		return t.ISA.String() + " by LLVM"
	}
	return t.ISA.String() + " by ACO"
}

// Recompile visits the vertex, pixel and compute shaders of a list as machine code, each with its
// place in the list. It sets the environment, in which VK_DRIVER_FILES must already name RADV.
func (t Target) Recompile(shaders []contract.Shader, visit func(int, contract.Shader)) error {
	family, options := "navi10", "nocache,nonggc"
	if t.ISA == contract.GCN {
		family = "bonaire"
	}
	if t.LLVM {
		options += ",llvm"
	}
	if err := errors.Join(os.Setenv("RADV_FORCE_FAMILY", family), os.Setenv("RADV_DEBUG", options)); err != nil {
		return err
	}
	var runner check.Runner
	defer runner.Close()
	var front translator.Translator
	profile, _ := contract.BuiltinProfile("vulkan1.3-robust") // like a game, it leaves bounds to the hardware
	for i := range shaders {
		module, err := front.Translate(&shaders[i], &profile)
		if err != nil {
			return fmt.Errorf("shader %d: %w", i, err)
		}
		r := &module.Reflection
		if r.Stage != contract.Vertex && r.Stage != contract.Pixel && r.Stage != contract.Compute {
			continue
		}
		result := runner.Compile("", check.Module{SPIRV: module.SPIRV, Reflection: *r}, check.CompileOptions{Listing: true})
		code, err := codeOf(result.Listing)
		if err != nil {
			return fmt.Errorf("shader %d as %v: %w", i, t, errors.Join(result.Err, err))
		}
		var state console.State
		state.Set(console.KeyWaveSize, 0, 64)
		for axis := 0; r.Stage == contract.Compute && axis < len(r.Compute.WorkgroupSize); axis++ {
			state.Set(console.KeyWorkgroupSize, uint32(axis), r.Compute.WorkgroupSize[axis])
		}
		visit(i, contract.Shader{ISA: t.ISA, Stage: r.Stage, Code: code, State: state.Bytes()})
	}
	return nil
}
