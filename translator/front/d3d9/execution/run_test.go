package execution

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/front/d3d9/d3d9test"
	"shadercache/translator/internal/outputtest"
)

type (
	v4     = [4]float64
	rows   = []v4
	inputs = map[string]rows
	state  = direct3d9.State
)

var (
	inf = math.Inf(1)
	nan = math.NaN()

	// notDrawn is an expected pixel that was discarded or clipped.
	notDrawn = v4{-12345}
)

// A testCase is one draw. A lone vertex shader runs once. With a pixel shader, a triangle covers
// a target of as many pixels in a row as the case wants.
type testCase struct {
	name           string
	shader, linked string

	c        rows // the float constants of the first shader, from firstC on
	firstC   int
	i        [][4]int32
	b        []uint32
	in       inputs // by semantic or register: one row for all vertices, or one for each
	textures []check.Resource
	state    state
	adjust   func(*check.Draw)

	want      rows
	of        string // the output's semantic, or oDepth; by default TEXCOORD0 or COLOR0
	tolerance float64

	notOnWebGPU bool
}

var suites = map[string]func() []testCase{
	"arithmetic": arithmeticCases, "modifiers": modifierCases, "values": valueCases, "flow": flowCases,
	"sampling": samplingCases, "addressing": addressingCases, "state": stateCases, "linking": linkingCases,
}

func allCases() (all []testCase) {
	for _, suite := range slices.Sorted(maps.Keys(suites)) {
		for _, c := range suites[suite]() {
			c.name = suite + "/" + c.name
			all = append(all, c)
		}
	}
	return all
}

// cover is a clockwise triangle whose corners are at pixel (0, 0) and, in a target of width n, (4n, 0) and (0, 4).
var cover = rows{{-1, 1, 0.5, 1}, {7, 1, 0.5, 1}, {-1, -7, 0.5, 1}}

func numbers(values rows) (list []check.Row) {
	for _, v := range values {
		list = append(list, check.Numbers(v[:]...))
	}
	return list
}

func floats(values ...v4) (data check.Hex) {
	for _, v := range values {
		data = append(data, check.Floats(float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))...)
	}
	return data
}

func element(semantic string, values []check.Row) check.Element {
	return check.Element{Semantic: semantic, Components: "xyzw", Type: contract.Float, Values: values}
}

func constantBuffer(register int, data check.Hex) check.Resource {
	return check.Resource{Register: fmt.Sprint("cb", register), Kind: check.ConstantBuffer, Hex: data}
}

func (c *testCase) build(t *testing.T) *check.Case {
	ints, err := binary.Append(nil, binary.LittleEndian, c.i)
	if err != nil {
		t.Fatal(err)
	}
	guest := &check.Direct3D9{State: c.state}
	guest.Shader.Bytes = d3d9test.MustAssemble(t, c.shader)
	if c.linked != "" {
		guest.Linked = []check.Code{{Bytes: d3d9test.MustAssemble(t, c.linked)}}
	}
	guest.Resources = append([]check.Resource{
		constantBuffer(direct3d9.FloatConstants, floats(append(make(rows, c.firstC), c.c...)...)),
		constantBuffer(direct3d9.IntConstants, ints), constantBuffer(direct3d9.BoolConstants, check.Words(c.b...)),
	}, c.textures...)

	draw, stage, output := &check.Draw{Vertices: 1}, contract.Vertex, "TEXCOORD0"
	if strings.HasPrefix(c.shader, "ps") {
		stage, draw.Positions = contract.Pixel, numbers(cover)
	}
	if stage == contract.Pixel || c.linked != "" {
		draw.Vertices, draw.Target, output = 3, [2]uint32{uint32(len(c.want)), 1}, "COLOR0"
	}
	for _, name := range slices.Sorted(maps.Keys(c.in)) {
		e := element(name, numbers(slices.Repeat(c.in[name], max(int(draw.Vertices)/len(c.in[name]), 1))))
		if strings.HasPrefix(name, "v") {
			e.Register, e.Semantic = name, ""
		}
		draw.Inputs = append(draw.Inputs, check.Input{Element: e})
	}
	if c.adjust != nil {
		c.adjust(draw)
	}
	return &check.Case{
		Name: c.name, ISA: "d3d9", Stage: stage, Guest: guest, Draw: draw,
		ExpectOutputs: []check.Output{{Element: c.expected(cmp.Or(c.of, output)), Tolerance: cmp.Or(c.tolerance, 1e-5)}},
	}
}

func (c *testCase) expected(output string) check.Element {
	e := element(output, numbers(c.want))
	for i, v := range c.want {
		if v == notDrawn {
			e.Values[i] = nil
		} else if output == "oDepth" || output == "FOG" {
			e.Components, e.Values[i] = "x", e.Values[i][:1]
		}
	}
	if output == "oDepth" {
		e.Register = output
	}
	return e
}

// inShare picks about one name in n, or all of them under `make check-all`.
func inShare(name string, n uint32) bool {
	return os.Getenv("SHADERCHECK_ALL") != "" || crc32.ChecksumIEEE([]byte(name))>>8%n == 0
}

func TestCases(t *testing.T) {
	for _, c := range allCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			checktest.Run(t, c.build(t), check.Options{})
		})
	}
}

func TestCasesWithOtherOptions(t *testing.T) {
	others := map[string]check.Options{"unoptimized": {Unoptimized: true}}
	for _, profile := range contract.BuiltinProfiles() {
		if profile.Name != contract.DefaultProfile {
			others[profile.Name] = check.Options{Profile: profile}
		}
	}
	for name, options := range others {
		for _, c := range allCases() {
			if inShare(name+c.name, 12) || strings.Contains(c.name, "software") {
				t.Run(name+"/"+c.name, func(t *testing.T) {
					t.Parallel()
					checktest.Run(t, c.build(t), options)
				})
			}
		}
	}
}

func TestCasesAsWGSL(t *testing.T) {
	host := webgputest.Start(t, webgputest.Naga)
	for _, c := range allCases() {
		if !c.notOnWebGPU && (*webgputest.All || inShare(c.name, 4) || strings.HasPrefix(c.name, "linking")) {
			t.Run(c.name, func(t *testing.T) { checktest.Require(t, check.RunWGSL(host, c.build(t), false)) })
		}
	}
}

func TestACaseSurvivesItsFile(t *testing.T) {
	for _, c := range allCases() {
		if !inShare(c.name, 30) {
			continue
		}
		folder := t.TempDir()
		if err := checktest.Run(t, c.build(t), check.Options{}).Got.Save(folder); err != nil {
			t.Fatal(err)
		}
		loaded, err := check.Load(folder, "")
		if err != nil {
			t.Fatal(err)
		}
		checktest.Run(t, loaded, check.Options{})
	}
}

func allShaders(t *testing.T) (shaders []contract.Shader) {
	for _, c := range allCases() {
		for _, source := range []string{c.shader, c.linked} {
			if source != "" {
				shaders = append(shaders, contract.Shader{ISA: contract.D3D9, Code: d3d9test.MustAssemble(t, source)})
			}
		}
	}
	return shaders
}

func TestOutputIsRecorded(t *testing.T) { outputtest.Check(t, "execution", allShaders(t)) }

func TestEveryOpcodeAndModifierHasACase(t *testing.T) {
	missing := map[string]bool{"predicated": true, "coissued": true, "texldp": true, "texldb": true, "texcrd": true, "texld": true}
	for op := range d3d9.OpcodeCount {
		for how := d3d9.Greater; how <= d3d9.LessEqual && op.String() != ""; how++ {
			missing[new(d3d9.Program).Mnemonic(&d3d9.Inst{Op: op, Control: uint8(how)})] = true
		}
	}
	for m := range d3d9.ModifierCount {
		missing[fmt.Sprint("source modifier ", m)] = true
	}
	for shift := -3; shift <= 3; shift++ {
		missing[fmt.Sprint("shift ", shift)] = true
	}
	for _, flag := range []d3d9.ResultFlags{d3d9.Saturate, d3d9.PartialPrecision, d3d9.Centroid} {
		missing[fmt.Sprint("result flag ", flag)] = true
	}

	var p d3d9.Program
	for _, s := range allShaders(t) {
		if err := p.Decode(s.Code); err != nil {
			t.Fatal(err)
		}
		for _, in := range p.Insts {
			seen := []string{p.Mnemonic(&in), fmt.Sprint("shift ", in.Dst.Shift), fmt.Sprint("result flag ", in.Dst.Flags)}
			for _, source := range in.Src[:in.Sources] {
				seen = append(seen, fmt.Sprint("source modifier ", source.Modifier))
			}
			if in.Predicated {
				seen = append(seen, "predicated")
			}
			if in.Coissued {
				seen = append(seen, "coissued")
			}
			for _, name := range seen {
				delete(missing, name)
			}
		}
	}
	if len(missing) > 0 {
		t.Errorf("no case runs %q", slices.Sorted(maps.Keys(missing)))
	}
}
