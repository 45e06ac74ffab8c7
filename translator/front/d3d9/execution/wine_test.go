package execution

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/front/d3d9/d3d9test"
)

// Each corpus shader is drawn by Wine's Direct3D 9 and by its translation, with a partner stage made
// to fit, from the same random and finite inputs. Wine does not make zero times infinity zero, so a
// component that it gives as infinite or as NaN is not compared.

const (
	side          = 8 // of the target
	wineTolerance = 2e-3
)

// A scene is a pair of shaders and all that they read.
type scene struct {
	name          string
	vertex, pixel []byte
	constants     rows
	attributes    []attribute
	textures      []check.Resource
	firstSampler  int // as Direct3D numbers those of the stage that has the textures
	bump          direct3d9.Sampler
}

type attribute struct {
	d3d9.Semantic
	register int
	values   rows
}

// corners covers the target, with perspective.
var corners = rows{{-1, 1, 0.25, 1}, {4.5, 1.5, 0.75, 1.5}, {-1.25, -3.75, 0.5, 1.25}}

// illConditioned shaders take the fraction of a large number, to pack it or to make noise, and so
// magnify the last bit of an interpolation. They get round inputs that do not vary over the triangle.
var illConditioned = []string{
	"bgfx/ps_3_0_0773ac1936586402.bin", "bgfx/ps_3_0_28293ed0c105337e.bin", "bgfx/ps_3_0_4c69dbb38279d4c6.bin",
	"bgfx/ps_3_0_502b77f6dbebf58f.bin", "bgfx/ps_3_0_546b6aa2588209d7.bin", "nez/ps_3_0_5a1944fea37c6398.bin",
}

// varyingRows returns values for vertices or texels.
func (s *scene) varyingRows(rng *rand.Rand, n int) rows {
	if slices.Contains(illConditioned, s.name) {
		return slices.Repeat(rows{{0.375, 0.625, 0.25, 0.5}}, n)
	}
	return randomRows(rng, n)
}

func randomRows(rng *rand.Rand, n int) (list rows) {
	for range n {
		var v v4
		for c := range v {
			v[c] = float64(0.1 + 0.8*rng.Float32())
		}
		list = append(list, v)
	}
	return list
}

func newScene(t *testing.T, file testenv.File) *scene {
	var p d3d9.Program
	if err := p.Decode(file.Data); err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(file.Data)), 0))
	s := &scene{name: file.Name, constants: randomRows(rng, 256)}
	s.bump = direct3d9.Sampler{BumpMatrix: [4]float32{0.25, -0.125, 0.375, 0.5}, LuminanceScale: 0.5, LuminanceOffset: 0.25}
	if p.Stage == contract.Pixel {
		s.pixel, s.vertex = file.Data, d3d9test.MustAssemble(t, feeder(&p))
	} else {
		vertex, pixel := observer(&p)
		s.vertex, s.pixel, s.firstSampler = d3d9test.MustAssemble(t, vertex), d3d9test.MustAssemble(t, pixel), 257
	}
	s.addTextures(rng, &p)

	if err := p.Decode(s.vertex); err != nil {
		t.Fatal(err)
	}
	for _, in := range p.Insts {
		if in.Op == d3d9.OpDcl && in.Dst.File == d3d9.Input {
			a := attribute{in.Semantic(), int(in.Dst.Number), s.varyingRows(rng, 3)}
			switch {
			case a.register == cornerRegister && slices.Contains(illConditioned, s.name):
				a.values = cover
			case a.register == cornerRegister:
				a.values = corners
			case a.Usage.String() == "BLENDINDICES": // as a colour, it must not reach past the constants, where Wine has no zeros
				for i, v := range a.values {
					a.values[i] = v4{v[0] / 4, v[1] / 4, v[2] / 4, v[3] / 4}
				}
			}
			s.attributes = append(s.attributes, a)
		}
	}
	return s
}

// addTextures binds a flat texture in place of a volume, which the runner cannot make.
func (s *scene) addTextures(rng *rand.Rand, p *d3d9.Program) {
	add := func(register uint16, kind check.Kind, faces uint32) {
		texels := s.varyingRows(rng, 16*int(faces))
		for i := range texels {
			// Vulkan filters across a cube's edges, and Direct3D 9 does not.
			if x, y := i%4, i/4%4; kind == check.TextureCube && (x%3 == 0 || y%3 == 0) {
				texels[i] = all(0.5)
			}
		}
		s.textures = append(s.textures, check.Resource{
			Register: fmt.Sprint("t", register), Kind: kind, Format: rgba32, Extent: [3]uint32{4, 4, faces}, Hex: floats(texels...),
		})
	}
	for stage := range uint16(direct3d9.BumpStages) {
		if p.Stage == contract.Pixel && p.Version < d3d9.Version20 {
			add(stage, check.Texture2D, 1)
		}
	}
	for _, in := range p.Insts {
		switch {
		case in.Op != d3d9.OpDcl || in.Dst.File != d3d9.Sampler:
		case in.TextureType() == d3d9.TextureCube:
			add(in.Dst.Number, check.TextureCube, 6)
		default:
			add(in.Dst.Number, check.Texture2D, 1)
		}
	}
}

const (
	cornerRegister    = 15
	cornerDeclaration = "dcl_binormal7 v15"
)

var declaration = regexp.MustCompile(`(?m)^(dcl_[a-z]+\d+)\w* ([vo])(\d+)(\.\w+)?$`)

// feeder returns a vertex shader that passes an attribute to each of a pixel shader's inputs.
func feeder(p *d3d9.Program) string {
	if p.Version < d3d9.Version30 {
		declarations, code := "vs_2_0;"+cornerDeclaration, "; mov oPos, v15"
		for n, output := range strings.Fields("oT0 oT1 oT2 oT3 oT4 oT5 oT6 oT7 oD0 oD1") {
			declarations += fmt.Sprintf("; dcl_texcoord%d v%[1]d", n)
			code += fmt.Sprintf("; mov %s, v%d", output, n)
		}
		return declarations + code
	}
	declarations, code := "vs_3_0; dcl_position0 o11;"+cornerDeclaration, "; mov o11, v15"
	for n, input := range declaration.FindAllStringSubmatch(p.String(), -1) {
		declarations += fmt.Sprintf("; dcl_texcoord%d v%[1]d; %s o%[1]d", n, input[1])
		code += fmt.Sprintf("; mov o%d, v%[1]d", n)
	}
	return declarations + code
}

// observer returns a vertex shader with its position moved to a varying, since random constants put
// it anywhere, and a pixel shader that gives a weighted sum of all its outputs.
func observer(p *d3d9.Program) (vertex, pixel string) {
	vertex = strings.Replace(p.String(), "\n", "\n"+cornerDeclaration+"\n", 1)
	var declarations, code string
	sum := func(declaration, register, mask string) {
		declarations += fmt.Sprintf("; def c%d, %[2]v, %[2]v, %[2]v, %[2]v; %s %s%s", strings.Count(code, ";"), 1+0.125*float64(strings.Count(code, ";")), declaration, register, mask)
		code += fmt.Sprintf("; mad r0%s, %s, c%d, r0", mask, register, strings.Count(code, ";"))
	}
	if p.Version >= d3d9.Version30 {
		vertex = regexp.MustCompile(`dcl_position0 (o\d+)`).ReplaceAllString(vertex, "dcl_tangent7 $1\ndcl_position0 o11") + "mov o11, v15"
		for _, output := range declaration.FindAllStringSubmatch(vertex, -1) {
			if output[2] == "o" && output[3] != "11" && output[1] != "dcl_psize0" {
				sum(output[1], "v"+output[3], output[4])
			}
		}
		return vertex, "ps_3_0; def c31, 0, 0, 0, 0" + declarations + "; mov r0, c31" + code + "; mov oC0, r0"
	}
	spare := "r11" // if every texture coordinate is in use, the position goes unseen
	for n := range 8 {
		if name := fmt.Sprint("oT", n); !strings.Contains(vertex, name) {
			spare = name
		}
	}
	vertex = strings.ReplaceAll(vertex, "oPos", spare) + "mov oPos, v15"
	for _, name := range strings.Fields("oT0 oT1 oT2 oT3 oT4 oT5 oT6 oT7 oD0 oD1") {
		if mask := writtenMask(vertex, name); mask != "." {
			sum("dcl", strings.NewReplacer("oT", "t", "oD", "v").Replace(name), mask)
		}
	}
	return vertex, "ps_2_0; def c31, 0, 0, 0, 0" + declarations + "; mov r0, c31" + code + "; mov oC0, r0"
}

// writtenMask returns the components of a register that a listing writes. The rest differ by vendor.
func writtenMask(listing, register string) string {
	mask := "."
	for _, c := range "xyzw" {
		if regexp.MustCompile(register + `(,|\.\w*` + string(c) + `)`).MatchString(listing) {
			mask += string(c)
		}
	}
	return mask
}

// The kinds of the runner's records.
const (
	setVertexShader = iota
	setPixelShader
	setVertexFloats
	setPixelFloats
	setTexture
	setSamplerState
	setDeclaration
	drawTriangle
	setStageState
)

// job returns the scene as the runner reads it.
func (s *scene) job() (job []byte) {
	record := func(kind, a, b int, data []byte) {
		job = slices.Concat(job, check.Words(uint32(kind), uint32(a), uint32(b), uint32(len(data)/4)), data)
	}
	record(setVertexShader, 0, 0, s.vertex)
	record(setPixelShader, 0, 0, s.pixel)
	record(setVertexFloats, 0, 0, floats(s.constants...))
	record(setPixelFloats, 0, 0, floats(s.constants[:224]...))
	const magFilter, minFilter, linear = 5, 6, 2
	for _, texture := range s.textures {
		var sampler int
		if _, err := fmt.Sscanf(texture.Register, "t%d", &sampler); err != nil {
			panic(err)
		}
		sampler += s.firstSampler
		record(setTexture, sampler, int(texture.Extent[2]), append(check.Words(4, 4), texture.Hex...))
		record(setSamplerState, sampler, magFilter, check.Words(linear))
		record(setSamplerState, sampler, minFilter, check.Words(linear))
	}
	const bumpMatrix, luminanceScale, luminanceOffset = 7, 22, 23
	for stage := range direct3d9.BumpStages {
		for i, value := range s.bump.BumpMatrix {
			record(setStageState, stage, bumpMatrix+i, check.Floats(value))
		}
		record(setStageState, stage, luminanceScale, check.Floats(s.bump.LuminanceScale))
		record(setStageState, stage, luminanceOffset, check.Floats(s.bump.LuminanceOffset))
	}

	const float4, endStream, unused = 3, 0xff, 17
	var elements, vertices []byte
	for i, a := range s.attributes {
		elements = append(elements, check.Words(uint32(16*i)<<16, float4|uint32(a.Usage)<<16|uint32(a.Index)<<24)...)
	}
	for corner := range corners {
		for _, a := range s.attributes {
			vertices = append(vertices, floats(a.values[corner])...)
		}
	}
	record(setDeclaration, 0, 0, append(elements, check.Words(endStream, unused)...))
	record(drawTriangle, 0, 0, vertices)
	return job
}

// asCase expects the pixels that Wine drew.
func (s *scene) asCase(pixels []byte) *check.Case {
	guest := &check.Direct3D9{State: state{Samplers: slices.Repeat([]direct3d9.Sampler{s.bump}, direct3d9.BumpStages)}}
	guest.Shader.Bytes, guest.Linked = s.vertex, []check.Code{{Bytes: s.pixel}}
	guest.Resources = append([]check.Resource{constantBuffer(direct3d9.FloatConstants, floats(s.constants...))}, s.textures...)
	for _, texture := range s.textures {
		guest.Resources = append(guest.Resources, check.Resource{Register: "s" + texture.Register[1:], Kind: check.SamplerState, Sampler: check.Sampler{Filter: "linear"}})
	}
	draw := &check.Draw{Vertices: 3, Target: [2]uint32{side, side}}
	for _, a := range s.attributes {
		e := element("", numbers(a.values))
		e.Register = fmt.Sprint("v", a.register)
		draw.Inputs = append(draw.Inputs, check.Input{Element: e})
	}
	want := element("COLOR0", nil)
	for pixel := range slices.Chunk(pixels, 16) {
		var row check.Row
		for word := range slices.Chunk(pixel, 4) {
			if f := float64(math.Float32frombits(le.Uint32(word))); math.IsInf(f, 0) || math.IsNaN(f) {
				row = append(row, check.Value{})
			} else {
				row = append(row, check.Numbers(f)...)
			}
		}
		if slices.Equal(pixel, check.Floats(1, 0, 1, 0)) { // what the runner clears to
			row = nil
		}
		want.Values = append(want.Values, row)
	}
	return &check.Case{Name: s.name, Stage: contract.Vertex, Guest: guest, Draw: draw, ExpectOutputs: []check.Output{{Element: want, Tolerance: wineTolerance}}}
}

func drawWithWine(t *testing.T, jobs []byte) []byte {
	folder := t.TempDir()
	run := func(tool string, args ...string) {
		cmd := exec.Command(testenv.Tool(t, tool), args...)
		cmd.Dir = folder
		cmd.Env = append(os.Environ(), "WINEPREFIX="+filepath.Join(folder, "prefix"), "WINEDLLOVERRIDES=mscoree,mshtml=", "WINEDEBUG=-all")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", tool, err, out)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "jobs"), jobs, 0o600); err != nil {
		t.Fatal(err)
	}
	run("x86_64-w64-mingw32-gcc", "-O1", "-o", "run9.exe", testenv.Shared(t, "tools/d3d9/run9.c"), "-ld3d9")
	run("xvfb-run", "-a", "sh", "-c", "wine run9.exe jobs results && wineserver -w")
	results, err := os.ReadFile(filepath.Join(folder, "results"))
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestAppsAgreeWithWine(t *testing.T) {
	if os.Getenv("SHADERCHECK_ALL") == "" {
		t.Skip("it takes minutes; `make check-all` runs it")
	}
	// Each subtest adds its scene and waits, so that Wine starts once, for those that were chosen.
	var jobs []byte
	var results [][]byte
	count := 0
	for _, file := range corpus(t, "apps") {
		t.Run(file.Name, func(t *testing.T) {
			s, n := newScene(t, file), count
			jobs, count = append(jobs, s.job()...), count+1
			t.Parallel()
			if n >= len(results) || le.Uint32(results[n]) != 0 {
				t.Fatal("Wine did not draw it")
			}
			checktest.Run(t, s.asCase(results[n][4:]), check.Options{})
		})
	}
	const resultBytes = 4 + 16*side*side // a status, and the pixels
	results = slices.Collect(slices.Chunk(drawWithWine(t, jobs), resultBytes))
}
