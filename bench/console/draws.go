//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/radv"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A draw is what the driver's figures need to know beyond a shader's code and registers.
type draw struct {
	live    *console.Live // nil in the corpus, whose files have no descriptors
	learned []byte        // the shader's state with the layout of its descriptors
	target  vulkan.Format // by default, one of 32-bit floats
}

// drawnShader returns the shader of a console's case.
func drawnShader(c *check.Case, guest *check.Console) (shader, error) {
	guest.Tell = check.TellRegisters
	plain, plainErr := guest.Shaders(c)
	guest.Tell = check.TellDescriptors
	learned, learnedErr := guest.Shaders(c)
	live, liveErr := guest.Draw(c)
	if err := errors.Join(plainErr, learnedErr, liveErr); err != nil {
		return shader{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	return shader{plain[0], c.Name, draw{live: live, learned: learned[0].State}}, nil
}

// eachRecompiled visits the Direct3D cases of the applications, as the machine code and the
// descriptors that RADV makes of them. It leaves the driver's settings as it found them.
func eachRecompiled(data string, target radv.Target, wanted *regexp.Regexp, visit func(shader)) (err error) {
	for _, name := range []string{"RADV_FORCE_FAMILY", "RADV_DEBUG"} {
		defer func(value string) { err = errors.Join(err, os.Setenv(name, value)) }(os.Getenv(name))
	}
	folders, err := check.Find(filepath.Join(data, "cases/dxbc"))
	if err != nil {
		return err
	}
	compiler, err := target.Open()
	if err != nil {
		return err
	}
	defer compiler.Close()
	for _, folder := range folders {
		if !wanted.MatchString(recompiledName(target) + " " + filepath.Base(folder)) {
			continue
		}
		c, err := check.Load(folder, "")
		if err != nil {
			return err
		}
		if source := c.Guest.(*check.Direct3D); !strings.Contains(source.Shader.File, "apps/") || !slices.Contains(measuredStages, c.Stage) {
			continue
		}
		c.ExpectOutputs = nil // so that the driver optimises as it would for a game
		if c, err = compiler.Convert(c); err != nil {
			fmt.Fprintf(os.Stderr, "%s is left out: %v\n", filepath.Base(folder), err)
			continue
		}
		s, err := drawnShader(c, c.Guest.(*check.Console))
		if err != nil {
			return err
		}
		visit(s)
	}
	return nil
}

// measuredStages are those that stand alone in the driver's figures.
var measuredStages = []contract.Stage{contract.Vertex, contract.Pixel, contract.Compute}

func recompiledName(target radv.Target) string { return "applications as " + target.String() }

// constants returns what the reference client sets on a device that, like RADV, can start a
// binding at any word.
func (d *draw) constants(r *contract.Reflection) (map[uint32]uint32, error) {
	values, err := d.values(r)
	if err != nil {
		return nil, err
	}
	exact := make([]bool, len(r.Resources))
	for i := range r.Resources {
		exact[i] = r.Resources[i].Descriptor(values)[0]%4 == 0
	}
	constants := map[uint32]uint32{}
	for _, c := range r.SpecConstants {
		constants[c.ID] = r.DescriptorConstant(c, values, exact)
		if c.Meaning == contract.UnormTargets && d.target == vulkan.RGBA8Unorm {
			constants[c.ID] = 1<<8 - 1
		}
	}
	return constants, nil
}

// values evaluates a module's expressions. Where no draw is known, each buffer has 64 records of
// floats. They are vectors of four, as a console's system describes constants, or else as long as
// the module reads.
func (d *draw) values(r *contract.Reflection) ([]uint32, error) {
	if d.live != nil {
		return r.Evaluate(nil, d.live)
	}
	const records, selects = 64, 4 | 5<<3 | 6<<6 | 7<<9
	format := uint32(14<<15 | 7<<12)
	if r.ISA == contract.RDNA2 {
		format = 77 << 12
	}
	values := make([]uint32, len(r.Expressions))
	for _, b := range r.Bindings {
		if b.Origin != contract.GuestBuffer {
			continue
		}
		for i, word := range [...]uint32{0, max(b.Stride, 16) << 16, records, format | selects} {
			values[r.Resources[b.Register].Words[i]] = word
		}
	}
	return values, nil
}
