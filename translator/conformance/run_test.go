package conformance

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/front/dxbc/dxbctest"
	"shadercache/translator/front/dxil/dxiltest"
)

// A testCase is a dispatch or a draw, and what must come of it.
type testCase struct {
	name      string
	shaders   []string
	resources []check.Resource
	instances []check.ClassInstance
	groups    [3]uint32 // by default one
	draw      *check.Draw

	outputs []check.Output
	memory  []check.Expected
	results *results

	needs contract.Features // a profile without these must refuse the case
	heavy bool              // slow to compile, and not about memory

	// shortfall says why the case fails on lavapipe. It must, or the note is out of date.
	shortfall string
}

// results is what the raw buffer u7 must hold.
type results struct {
	wants    []want
	wide     bool // each has 64 bits
	describe func(i int) string
	excused  func(i int, profile *contract.Profile) bool // optional
}

var suites = map[string]func() []testCase{
	"arithmetic": arithmeticCases, "operands": operandCases, "buffers": bufferCases, "atomics": atomicCases,
	"textures": textureCases, "flow": flowCases, "bindings": bindingCases, "pixel": pixelCases,
	"linking": linkingCases, "geometry": geometryCases, "tessellation": tessellationCases, "random": randomCases,
	"understated": understatedCases,
}

func TestCases(t *testing.T) {
	for _, suite := range slices.Sorted(maps.Keys(suites)) {
		t.Run(suite, func(t *testing.T) {
			for _, c := range suites[suite]() {
				t.Run(c.name, c.run)
			}
		})
	}
}

// unrun gives the reason for each opcode that no case runs.
var unrun = map[dxbc.Opcode]string{
	dxbc.OpAbort:      "it ends the draw, and only a shader compiled for a debugger has it",
	dxbc.OpDebugBreak: "only a shader compiled for a debugger has it",
}

func TestEveryOpcodeRuns(t *testing.T) {
	var used [dxbc.OpcodeCount]bool
	for _, suite := range suites {
		for _, c := range suite() {
			for _, source := range c.shaders {
				if isDXIL(source) {
					continue
				}
				for _, in := range decode(t, dxbctest.MustAssemble(t, source)).Insts {
					used[in.Op] = true
				}
			}
		}
	}
	for op := range dxbc.OpcodeCount {
		switch reason, excused := unrun[op]; {
		case used[op] && excused:
			t.Errorf("%v runs, but is listed as if it did not", op)
		case excused:
			t.Logf("no case runs %v: %s", op, reason)
		case !used[op] && op.Info().Name != "":
			t.Errorf("no case runs %v", op)
		}
	}
}

func decode(t *testing.T, code []byte) *dxbc.Program {
	t.Helper()
	var p dxbc.Program
	if err := p.Decode(code); err != nil {
		t.Fatal(err)
	}
	return &p
}

// variants returns the ways in which every case is translated.
func variants() []check.Options {
	var all []check.Options
	for _, profile := range contract.BuiltinProfiles() {
		all = append(all, check.Options{Profile: profile})
	}
	unoptimized := all[0]
	unoptimized.Profile.Name, unoptimized.Unoptimized = "unoptimized", true
	return append(all, unoptimized)
}

func (c *testCase) build(t *testing.T) *check.Case {
	guest := &check.Direct3D{Resources: c.resources, ClassInstances: c.instances, ExpectResources: c.memory}
	built := &check.Case{Name: c.name, Draw: c.draw, ExpectOutputs: c.outputs, Guest: guest}
	assemble := pick(isDXIL(c.shaders[0]), dxiltest.MustAssemble, dxbctest.MustAssemble)
	var code []check.Code
	for _, source := range c.shaders {
		code = append(code, check.Code{Bytes: assemble(t, source)})
	}
	if isDXIL(c.shaders[0]) {
		built.ISA, built.Stage = contract.DXIL.String(), decodeDXIL(t, c.shaders[0]).Stage
	} else {
		built.Stage = decode(t, code[0].Bytes).Stage
	}
	guest.Shader, guest.Linked = code[0], code[1:]
	if r := c.results; r != nil {
		buffer := check.Resource{Register: "u7", Kind: check.RawBuffer, Size: len(r.wants) * r.size(), Fill: untouched}
		guest.Resources = append(slices.Clone(c.resources), buffer)
	}
	if c.draw == nil {
		built.Dispatch = cmp.Or(c.groups, [3]uint32{1, 1, 1})
	}
	return built
}

func (c testCase) run(t *testing.T) {
	t.Parallel()
	built, done := c.build(t), map[string]bool{}
	if c.shortfall != "" {
		modules, err := check.Translate(built, check.Options{})
		result := check.Conclude(c.name, err)
		if err == nil {
			result = checktest.RunModules(t, built, modules)
		}
		faults := c.faults(nil, result)
		if len(faults) == 0 && onLavapipe() {
			t.Errorf("it passes, although %s", c.shortfall)
		}
		t.Logf("falls short, as %s: %v", c.shortfall, errors.Join(faults...))
		return
	}
	for _, options := range variants() {
		if c.heavy && options.Profile.DynamicOffsets && !*full {
			continue
		}
		t.Run(options.Profile.Name, func(t *testing.T) {
			modules, err := translate(built, options)
			if lacking := c.needs.Set().Without(options.Profile.Features); !lacking.IsEmpty() {
				requireRefusal(t, err, lacking)
				return
			}
			if err != nil && isDXIL(c.shaders[0]) && options.Profile.Vulkan == contract.Vulkan11 { // most of Shader Model 6 is newer
				requireRefusal(t, err, contract.EveryFeature().Without(options.Profile.Features))
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if key := fmt.Sprint(modules); !done[key] {
				done[key] = true
				result := checktest.RunModules(t, built, modules)
				if result.Verdict == check.Skip && !onLavapipe() {
					t.Skip(result.Err)
				}
				for _, fault := range c.faults(&options.Profile, result) {
					t.Error(fault)
				}
			}
		})
	}
}

// translate checks the IR after each step, which check.Translate does not.
func translate(c *check.Case, options check.Options) (modules []check.Module, err error) {
	shaders, err := c.Guest.Shaders(c)
	for _, shader := range shaders {
		t := translator.Translator{Unoptimized: options.Unoptimized, Verify: true}
		result, err := t.Translate(&shader, &options.Profile)
		if err != nil {
			return nil, err
		}
		modules = append(modules, check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection})
	}
	return modules, err
}

func requireRefusal(t *testing.T, err error, lacking contract.FeatureSet) {
	refusal, ok := errors.AsType[*contract.Refusal](err)
	if !ok || !slices.ContainsFunc(lacking.Names(), func(name string) bool { return strings.Contains(refusal.Reason, name) }) {
		t.Errorf("got %v, want a refusal for want of %v", err, lacking)
	}
}

func (c *testCase) faults(profile *contract.Profile, result check.Result) (faults []error) {
	_, differs := errors.AsType[*check.Mismatch](result.Err)
	onlyOurs := c.results != nil && c.outputs == nil && c.memory == nil // so the runner objects that nothing is expected
	if result.Err != nil && (result.Got == nil || differs || !onlyOurs) {
		faults = append(faults, result.Err)
	}
	if c.results != nil && result.Got != nil {
		found := result.Got.Guest.(*check.Direct3D).ExpectResources
		buffer := found[slices.IndexFunc(found, func(e check.Expected) bool { return e.Register == "u7" })]
		faults = append(faults, c.results.compare(profile, buffer.Hex)...)
	}
	return faults
}

// untouched fills memory that a shader is yet to write.
const untouched = 0xcd

func (r *results) size() int {
	if r.wide {
		return 8
	}
	return 4
}

func (r *results) compare(profile *contract.Profile, found check.Hex) (faults []error) {
	const listedOfAKind = 3
	data, err := found.Padded(len(r.wants)*r.size(), untouched)
	if err != nil {
		return []error{err}
	}
	wrong := map[string]int{}
	for i, w := range r.wants {
		var word [8]byte
		copy(word[:r.size()], data[i*r.size():])
		if got := binary.LittleEndian.Uint64(word[:]); !w.matches(got) && (r.excused == nil || !r.excused(i, profile)) {
			text := r.describe(i)
			kind, _, _ := strings.Cut(text, ":")
			if wrong[kind]++; wrong[kind] <= listedOfAKind {
				faults = append(faults, fmt.Errorf("%s: got %s, want %s", text, show(got, r.wide), show(w.bits, r.wide)))
			}
		}
	}
	return faults
}
