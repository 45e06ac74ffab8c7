package client

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/storage/cachefile"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/d3d9/d3d9test"
	"shadercache/translator/front/dxbc/dxbctest"
)

func translate(tb testing.TB, source string, profile *contract.Profile) check.Module {
	tb.Helper()
	result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: dxbctest.MustAssemble(tb, source)}, profile)
	must(tb, err)
	return check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
}

// cacheOfModules files each module under its position.
func cacheOfModules(tb testing.TB, modules ...check.Module) []byte {
	w, err := cachefile.NewWriter("", ours)
	must(tb, err)
	for i, m := range modules {
		reflection, _ := m.Reflection.MarshalBinary()
		entry := cachefile.Entry{Shader: nth(i).Shader, Module: contract.Sum(m.SPIRV), Reflection: reflection}
		must(tb, errors.Join(w.AddModule(entry.Module, m.SPIRV), w.AddEntry(entry)))
	}
	return finish(tb, w)
}

func nth(i int) Query { return Query{Shader: idOf(fmt.Sprint(i))} }

// link returns the module of a stage that follows another, or nil if both readers refuse it.
func (r *readers) link(before, stage Query) (spirv []byte, changed bool) {
	r.tb.Helper()
	first, _ := r.lookup(before)
	second, _ := r.lookup(stage)
	plain, err := second.SPIRV(nil)
	must(r.tb, err)
	var want string
	if spirv, err = second.SPIRVAfter([]byte("kept"), first); err == nil {
		spirv = bytes.TrimPrefix(spirv, []byte("kept"))
		changed = !bytes.Equal(spirv, plain)
		want = fmt.Sprintf("%v %x", changed, spirv)
	}
	if got := cReader.ask(r.tb, words(askLink).query(before)); got != want {
		r.tb.Fatalf("the readers link differently:\n C: %s\nGo: %s", got, want)
	}
	return spirv, changed
}

// Each pipeline covers its one pixel. The last stage that writes o1 gives it the values 1 to 4.
const (
	vertexShader = `vs_5_0; dcl_input v0; dcl_output_siv o0, position; dcl_output o1; mov o0, v0; mov o1, l(1.0, 2.0, 3.0, 4.0); ret`
	showsV1      = `ps_5_0; dcl_input_ps constant v1; dcl_output o0; mov o0, v1; ret`
	hullStart    = `hs_5_0; hs_decls; dcl_input_control_point_count 3; dcl_output_control_point_count 3; dcl_tessellator_domain domain_tri
		dcl_tessellator_partitioning partitioning_integer; dcl_tessellator_output_primitive output_triangle_cw
		hs_control_point_phase; dcl_input vOutputControlPointID; dcl_input_siv v[3][0], position; dcl_output_siv o0, position; dcl_output o1;`
	hullEnd = `; mov o0, v[r0.x][0]; ret; hs_fork_phase; dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor; dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
		dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor; dcl_output_siv o3.x, finalTriInsideTessFactor
		mov o0.x, l(1.0); mov o1.x, l(1.0); mov o2.x, l(1.0); mov o3.x, l(1.0); ret`
	hullShader  = hullStart + `dcl_input v[3][1]; dcl_temps 1; mov r0.x, vOutputControlPointID; mov o1, v[r0.x][1]` + hullEnd
	domainStart = `ds_5_0; dcl_input_control_point_count 3; dcl_tessellator_domain domain_tri; dcl_input vDomain.xyz
		dcl_input_siv vicp[3][0], position; dcl_input vicp[3][1]; dcl_output_siv o0, position; dcl_output o1;`
	domainEnd     = `; mul r0, vicp[0][0], vDomain.x; mad r0, vicp[1][0], vDomain.y, r0; mad o0, vicp[2][0], vDomain.z, r0; ret`
	domainShader  = domainStart + `mov o1, vicp[0][1]` + domainEnd
	geometryStart = `gs_5_0; dcl_inputprimitive triangle; dcl_input_siv v[3][0], position; dcl_input v[3][1];`
)

// geometryShader runs some code before it emits each corner.
func geometryShader(vertices int, declarations, code string) string {
	return geometryStart + fmt.Sprintf(`dcl_outputtopology trianglestrip; dcl_maxout %d; dcl_output_siv o0, position; %s
		mov o0, l(-1.0, -1.0, 0, 1.0); %[3]s; emit; mov o0, l(3.0, -1.0, 0, 1.0); %[3]s; emit; mov o0, l(-1.0, 3.0, 0, 1.0); %[3]s; emit; ret`,
		vertices, declarations, code)
}

var linkCases = []struct {
	name    string
	shaders []string
	changed contract.Stage // the one that lacks an input
	want    [4]float64
}{
	{"nothing is lacking", []string{vertexShader, hullShader, domainShader, geometryShader(3, "dcl_output o1", "mov o1, v[0][1]"), showsV1}, 0, [4]float64{1, 2, 3, 4}},
	{"some components", []string{
		`vs_5_0; dcl_input v0; dcl_output_siv o0, position; dcl_output o1.yz; mov o0, v0; mov o1.yz, l(5.0); ret`, showsV1,
	}, 0, [4]float64{0, 5, 5, 0}},
	{"pixel after vertex", []string{
		vertexShader, `ps_5_0; dcl_input_ps constant v1; dcl_input_ps linear v2; dcl_output o0; mov o0.x, v1.w; mov o0.yzw, v2; ret`,
	}, contract.Pixel, [4]float64{4, 0, 0, 0}},
	{"interpolated by hand", []string{vertexShader, `ps_5_0; dcl_input_ps linear v2; dcl_input_ps linear v3; dcl_output o0
		eval_centroid o0.x, v2.x; eval_snapped o0.y, v2.y, l(1, 1, 0, 0); eval_sample_index o0.z, v3.z, l(0); add o0.w, v3.w, l(7.0); ret`,
	}, contract.Pixel, [4]float64{0, 0, 0, 7}},
	{"the position's register", []string{
		vertexShader, `ps_5_0; dcl_input_ps linear v0; dcl_output o0; mov o0, v0; ret`,
	}, contract.Pixel, [4]float64{}},
	{"system values after geometry", []string{vertexShader, geometryShader(3, "dcl_output o1", "mov o1, v[0][1]"), `ps_5_0
		dcl_input_ps_sgv constant v2.x, primitive_id; dcl_input_ps_siv constant v2.y, rendertarget_array_index
		dcl_input_ps_siv constant v2.z, viewport_array_index; dcl_input_ps_siv linear v3.x, clip_distance; dcl_output o0
		utof o0.xyz, v2; mov o0.w, v3.x; ret`,
	}, contract.Pixel, [4]float64{}},
	{"a primitive id that is generated", []string{
		vertexShader, `ps_5_0; dcl_input_ps_sgv constant v2.x, primitive_id; dcl_output o0; utof o0, v2.x; ret`,
	}, 0, [4]float64{}},
	{"geometry after vertex", []string{
		vertexShader, geometryShader(3, "dcl_input v[3][2]; dcl_output o1", "mov o1.x, v[0][1].y; mov o1.yzw, v[2][2]"), showsV1,
	}, contract.Geometry, [4]float64{2, 0, 0, 0}},
	{"a position", []string{
		`vs_5_0; dcl_input v0; dcl_output o1; mov o1, l(6.0); ret`,
		geometryShader(3, "dcl_output o1", "mov o1.x, v[0][1].x; mov o1.yzw, v[1][0]"), showsV1,
	}, contract.Geometry, [4]float64{6, 0, 0, 0}},
	{"hull after vertex", []string{
		vertexShader, hullStart + `dcl_input v[3][1]; dcl_input v[3][5]; dcl_temps 1; mov r0.x, vOutputControlPointID
		mov o1.x, v[r0.x][1].z; mov o1.yzw, v[r0.x][5]` + hullEnd, domainShader, showsV1,
	}, contract.Hull, [4]float64{3, 0, 0, 0}},
	// Patch constant 28 has location 1, as the control points' register 1 does.
	{"domain after hull", []string{vertexShader, hullShader, domainStart + `dcl_input vicp[3][2]; dcl_input vpc0.x; dcl_input vpc9
		mov o1.x, vicp[0][1].y; mov o1.y, vpc0.x; mov o1.z, vicp[1][2].x; mov o1.w, vpc9.w` + domainEnd, showsV1,
	}, contract.Domain, [4]float64{2, 1, 0, 0}},
	{"a patch constant at a control point's location", []string{
		vertexShader, hullShader, domainStart + `dcl_input vpc28; mov o1, vpc28` + domainEnd, showsV1,
	}, contract.Domain, [4]float64{}},
	{"geometry after domain", []string{
		vertexShader, hullShader, domainShader, geometryShader(3, "dcl_input v[3][2]; dcl_output o1", "add o1, v[0][1], v[0][2]"), showsV1,
	}, contract.Geometry, [4]float64{1, 2, 3, 4}},
	{"pixel after domain", []string{
		vertexShader, hullShader, domainShader, `ps_5_0; dcl_input_ps linear v4; dcl_output o0; mov o0, v4; ret`,
	}, contract.Pixel, [4]float64{}},
	{"what only an earlier stage has", []string{vertexShader, geometryShader(3, "", "nop"), showsV1}, contract.Pixel, [4]float64{}},
}

// drawOnePixel is a case for modules that bind nothing.
func drawOnePixel(want [4]float64) *check.Case {
	position := check.Element{Register: "v0", Components: "xyzw", Type: contract.Float, Values: []check.Row{
		check.Numbers(-1, -1, 0, 1), check.Numbers(3, -1, 0, 1), check.Numbers(-1, 3, 0, 1),
	}}
	color := check.Element{Register: "o0", Components: "xyzw", Type: contract.Float, Values: []check.Row{check.Numbers(want[:]...)}}
	return &check.Case{
		Stage: contract.Vertex, Guest: new(check.Direct3D), ExpectOutputs: []check.Output{{Element: color}},
		Draw: &check.Draw{Vertices: 3, Target: [2]uint32{1, 1}, Inputs: []check.Input{{Element: position}}},
	}
}

func TestAnInputThatTheStageBeforeLacksIsZero(t *testing.T) {
	for _, profile := range contract.BuiltinProfiles() {
		for _, c := range linkCases {
			t.Run(profile.Name+"/"+c.name, func(t *testing.T) {
				var modules []check.Module
				for _, source := range c.shaders {
					modules = append(modules, translate(t, source, &profile))
				}
				draw := func() {
					checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result { return r.RunModules(drawOnePixel(c.want), modules) }))
				}
				if profile.Name == contract.DefaultProfile {
					draw() // the runner links them itself
				}
				r := openBoth(t, cacheOfModules(t, modules...), anyDevice)
				for i := 1; i < len(modules); i++ {
					spirv, changed := r.link(nth(i-1), nth(i))
					if stage := modules[i].Reflection.Stage; changed != (stage == c.changed) {
						t.Errorf("the %v module was changed: %v", stage, changed)
					}
					if again, err := pipeline.LinkInputs(&modules[i-1].Reflection, spirv); err != nil || !bytes.Equal(again, spirv) {
						t.Errorf("linking twice changes it again: %v", err)
					}
					modules[i].SPIRV = spirv
				}
				draw()
			})
		}
	}
}

func TestDirect3D9StagesLinkBySemantic(t *testing.T) {
	const vertex = "vs_3_0; dcl_position0 o0; dcl_tangent0 o1; dcl_texcoord10 o2; dcl_texcoord1 o3; mov o1, c0; mov o2, c0; mov o3, c0"
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	module := func(source string) check.Module {
		result, err := new(translator.Translator).Translate(&contract.Shader{ISA: contract.D3D9, Code: d3d9test.MustAssemble(t, source)}, &profile)
		must(t, err)
		return check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
	}
	for semantic, changes := range map[string]bool{"texcoord1": false, "tangent0": false, "texcoord10": true, "normal0": true, "color0": true} {
		before, pixel := module(vertex), module("ps_3_0; dcl_"+semantic+" v0; mov oC0, v0")
		spirv, changed := openBoth(t, cacheOfModules(t, before, pixel), anyDevice).link(nth(0), nth(1))
		if changed != changes {
			t.Errorf("a module that reads %s was changed: %v", semantic, changed)
		}
		if again, err := pipeline.LinkInputs(&before.Reflection, spirv); err != nil || !bytes.Equal(again, spirv) {
			t.Errorf("linking %s twice changes it again: %v", semantic, err)
		}
	}
}

func TestAnotherTranslatorsModulesAreNotLinked(t *testing.T) {
	foreign := build(t, cachefile.Info{Translator: "other"}, sample{shader: "0", module: "four"})
	if spirv, _ := openBoth(t, foreign, Device{Translator: "other"}).link(nth(0), nth(0)); spirv != nil {
		t.Errorf("got %x", spirv)
	}
}

// FuzzLink links any bytes to a stage with random outputs. The readers must agree.
func FuzzLink(f *testing.F) {
	cReader.prepare(f)
	for i, c := range linkCases {
		f.Add(uint64(i), translate(f, c.shaders[len(c.shaders)-1-i%2], &contract.BuiltinProfiles()[0]).SPIRV)
	}
	f.Fuzz(func(t *testing.T, seed uint64, spirv []byte) {
		c := newChance(seed)
		before := contract.Reflection{Stage: pick[contract.Stage](c), Geometry: contract.GeometryInfo{SplitOutputs: c.IntN(2) == 0}}
		for range c.IntN(12) {
			v := c.variable()
			v.Location, v.Stream = c.Int32N(5)-1, uint8(c.IntN(8)/7)
			before.Outputs = append(before.Outputs, v)
		}
		cache := cacheOfModules(t, check.Module{SPIRV: []byte("unused"), Reflection: before}, check.Module{SPIRV: append(spirv, 0, 0, 1, 0)})
		openBoth(t, cache, anyDevice).link(nth(0), nth(1))
	})
}
