package execution

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/fnv"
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
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// The corpus's PS4 files carry the GLSL that they were compiled from, and tables that give
// each name's place. Both versions get the same inputs by name, and must agree.

// A compiled is what a .sb file says of its interface.
type compiled struct {
	glsl                     string
	uniforms                 map[string]int // byte offsets
	textures, inputs, params map[string]int
	slots                    []ct.Slot
	constants                int // from the start of the code
}

func readCompiled(file []byte, codeAt int) compiled {
	u32 := func(at int) int { return int(binary.LittleEndian.Uint32(file[at:])) }
	name := func(at int) string {
		text, _, _ := bytes.Cut(file[at+u32(at):], []byte{0})
		return string(text)
	}
	c := compiled{
		glsl: string(file[16:][:u32(12)]), uniforms: map[string]int{},
		textures: map[string]int{}, inputs: map[string]int{}, params: map[string]int{},
	}
	footer := bytes.Index(file, []byte("OrbShdr"))
	c.slots, c.constants = make([]ct.Slot, file[footer+13]), footer+28-codeAt
	_, _ = binary.Decode(file[footer-4*int(file[footer+12])-4*len(c.slots):], binary.LittleEndian, c.slots)

	start := 20 + u32(12)
	header := start + 36 + u32(start+16)
	at := header + 28
	for range u32(header) {
		c.textures[name(at+20)], at = u32(at), at+24
	}
	at += 32 * u32(header+4)
	for range u32(header + 8) {
		c.uniforms[name(at+28)], at = u32(at+4), at+36
	}
	for i, attributes := range []map[string]int{c.inputs, c.params} {
		for n := range int(file[header+16+i]) {
			if isPixel := file[start+12] == 1; !isPixel {
				n = int(file[at+3])
			}
			attributes[name(at+8)], at = n, at+16
		}
	}
	return c
}

// valuesFor returns numbers that depend on a name, and suit what it suggests.
func valuesFor(name string, n int) (values []float32) {
	hash := fnv.New64()
	hash.Write([]byte(name))
	random := rand.New(rand.NewPCG(hash.Sum64(), 0))
	for range n {
		v := 0.1 + 0.8*random.Float32()
		if strings.Contains(strings.ToLower(name), "size") {
			v = 6 + 9*v
		}
		if strings.HasPrefix(name, "Output") || strings.HasSuffix(name, "_scale") {
			v = 1 + 3*v // these shaders enlarge
		}
		values = append(values, v)
	}
	return values
}

const textureSide = 8

// texelsFor makes floats, since filtering bytes would round, and magnify a last bit of a coordinate.
func texelsFor(name string) []byte {
	return check.Floats(valuesFor(name, 4*textureSide*textureSide)...)
}

// A pairing is one shader in both forms.
type pairing struct {
	compiled
	stage     contract.Stage
	reference contract.Reflection
	samplers  []string // by binding
	constants []byte
	draw      *check.Draw
	outputs   []check.Output
}

var (
	declaration = regexp.MustCompile(`\b(uniform|attribute|varying)\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s+([^;]+);`)
	declarator  = regexp.MustCompile(`(\w+)\s*(?:\[\s*(\d+)\s*\])?`)
	directive   = regexp.MustCompile(`(?m)^\s*#.*$|\bprecision\s+\w+\s+\w+\s*;|\b(lowp|mediump|highp)\b`)
)

func shape(glslType string) (columns, rows int) {
	n := int(glslType[len(glslType)-1] - '0')
	switch {
	case strings.HasPrefix(glslType, "mat"):
		return n, n
	case n >= 2 && n <= 4:
		return 1, n
	}
	return 1, 1
}

// uniform declares a constant, and puts the same numbers in the guest's constant buffer.
func (p *pairing) uniform(glslType, name string, length int) string {
	columns, rows := shape(glslType)
	offset, used := p.uniforms[name]
	var elements []string
	for element := range max(length, 1) {
		var numbers []string
		for i, v := range valuesFor(fmt.Sprint(name, element), columns*rows) {
			bits, text := math.Float32bits(v), fmt.Sprintf("%.9e", v)
			if glslType == "int" || glslType == "bool" {
				bits, text = 1, "1"
			}
			if numbers = append(numbers, text); used {
				binary.LittleEndian.PutUint32(p.constants[offset+16*(element*columns+i/rows)+4*(i%rows):], bits)
			}
		}
		elements = append(elements, glslType+"("+strings.Join(numbers, ", ")+")")
	}
	if length > 0 {
		return fmt.Sprintf("%s %s[] = %[1]s[](%[3]s);", glslType, name, strings.Join(elements, ", "))
	}
	return fmt.Sprintf("%s %s = %s;", glslType, name, elements[0])
}

// port declares an input or an output at the place that the console's compiler chose.
func (p *pairing) port(glslType, name string, isInput bool) string {
	_, rows := shape(glslType)
	place, used := map[bool]map[string]int{true: p.inputs, false: p.params}[isInput][name]
	if !used {
		return fmt.Sprintf("%s %s;", glslType, name)
	}
	v := contract.Variable{Register: int32(place), Location: int32(place), Mask: 15, Type: contract.Float}
	element := check.Element{Register: fmt.Sprint("v", place), Components: "xyzw", Type: contract.Float}
	if !isInput {
		element.Register, element.Components = fmt.Sprint("o", place), "xyzw"[:rows]
		p.reference.Outputs, p.outputs = append(p.reference.Outputs, v), append(p.outputs, check.Output{Element: element})
		return fmt.Sprintf("layout(location = %d) out vec4 out%[1]d;\n#define %s out%[1]d.%[3]s\n", place, name, element.Components)
	}
	for vertex := range slices.Chunk(floatWords(valuesFor(name, 12)...), 4) {
		element.Values = append(element.Values, check.Bits(vertex...))
	}
	p.reference.Inputs, p.draw.Inputs = append(p.reference.Inputs, v), append(p.draw.Inputs, check.Input{Element: element})
	return fmt.Sprintf("layout(location = %d) in vec4 in%[1]d; %s %s = in%[1]d.%[4]s;", place, glslType, name, "xyzw"[:rows])
}

func (p *pairing) declare(text string) (declarations string) {
	parts := declaration.FindStringSubmatch(text)
	for _, d := range declarator.FindAllStringSubmatch(parts[3], -1) {
		var length int
		_, _ = fmt.Sscan(d[2], &length) // none unless it is an array
		switch {
		case parts[2] == "sampler2D":
			binding := uint32(len(p.samplers))
			p.samplers = append(p.samplers, d[1])
			p.reference.Bindings = append(p.reference.Bindings, contract.Binding{Binding: binding, Type: contract.CombinedImageSampler, Count: 1})
			declarations += fmt.Sprintf("layout(binding = %d) uniform sampler2D %s;", binding, d[1])
		case parts[1] == "uniform":
			declarations += p.uniform(parts[2], d[1], length)
		default:
			declarations += p.port(parts[2], d[1], parts[1] == "attribute" || p.stage == contract.Pixel)
		}
	}
	return declarations
}

func glslang(t *testing.T, stage contract.Stage, source string, args ...string) string {
	t.Helper()
	compiler := exec.Command(testenv.Tool(t, "glslangValidator"), append(args, "--stdin", "-S", map[bool]string{true: "frag", false: "vert"}[stage == contract.Pixel])...)
	compiler.Stdin = strings.NewReader(source)
	output, err := compiler.Output()
	if err != nil {
		t.Fatalf("glslang: %v\n%s", err, output)
	}
	return string(output)
}

// The reference's position is captured as one more parameter.
const positionLocation = 24

// unwrittenMark shows the components that the source leaves undefined.
const unwrittenMark = -12345

// compileReference changes the source's declarations into Vulkan's, and nothing else.
func (p *pairing) compileReference(t *testing.T) check.Module {
	body := directive.ReplaceAllString(glslang(t, p.stage, strings.TrimRight(p.glsl, "\x00"), "-E"), "")
	body = regexp.MustCompile(`\b(texture|sample|filter|input|output|texture2D|gl_FragColor|gl_Position)\b`).ReplaceAllStringFunc(declaration.ReplaceAllStringFunc(body, p.declare),
		func(word string) string { return cmp.Or(map[string]string{"texture2D": "texture"}[word], "own_"+word) })
	var unwritten string
	for _, v := range p.reference.Outputs {
		unwritten += fmt.Sprintf("out%d = vec4(%d);", v.Location, unwrittenMark)
	}
	body = regexp.MustCompile(`void\s+main\s*\([^)]*\)\s*\{`).ReplaceAllString(body, "${0}"+unwritten)
	result, place := "own_gl_Position", int32(positionLocation)
	if p.stage == contract.Pixel {
		result, place = "own_gl_FragColor", 0
	}
	body = fmt.Sprintf("layout(location = %d) out vec4 %s;\n%s", place, result, body)
	p.outputs = append(p.outputs, check.Output{Element: check.Element{Register: fmt.Sprint("o", place), Components: "xyzw", Type: contract.Float}})
	p.reference.Outputs = append(p.reference.Outputs, contract.Variable{Register: place, Location: place, Mask: 15, Type: contract.Float})
	out := filepath.Join(t.TempDir(), "reference.spv")
	glslang(t, p.stage, "#version 450\n"+body, "--target-env", "vulkan1.1", "-o", out)
	code, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return check.Module{SPIRV: code, Reflection: p.reference}
}

// A referenceGuest binds the reference's textures.
type referenceGuest struct {
	check.Console
	samplers []string
}

func (g *referenceGuest) Bind(r *check.Run) (check.Inspection, error) {
	for _, b := range r.Bindings {
		image := r.NewTexture(vulkan.ImageInfo{Dimension: contract.Dim2D, Format: vulkan.RGBA32Float, Extent: [3]uint32{textureSide, textureSide, 1}, Usage: vulkan.Sampled},
			texelsFor(g.samplers[b.Binding]))
		r.Bind(b, vulkan.Combine(image.View(contract.Dim2D, vulkan.Color), r.Batch.NewSampler(vulkan.SamplerInfo{Filter: 1})))
	}
	return func() check.Guest { return g }, nil
}

// guest lays out the same inputs as the console's system would, by the usage slots.
func (p *pairing) guest(file []byte) *check.Console {
	const codeAddress, extendedAddress = 0x20_0000_0000, workAddress
	g := &check.Console{ConsoleShader: check.ConsoleShader{Bytes: file}}
	g.CodeAddress = codeAddress
	user, vertexBuffers := make([]uint32, 64), make([]uint32, 64)
	for name, slot := range p.inputs {
		address := uint64(outAddress + 0x100*slot)
		g.Memory = append(g.Memory, region(name, address, check.Floats(valuesFor(name, 12)...)))
		copy(vertexBuffers[4*slot:], formattedBuffer(ct.PS4, address, formats()[76], [4]int{4, 5, 6, 7}, 3))
	}
	for _, slot := range p.slots {
		var words []uint32
		switch address := textureAddress + 0x1000*uint64(slot.APISlot); slot.Usage {
		case 0x00:
			words = texture{image2D, textureSide, textureSide, 1, 1, rgba32Float, identity, 0}.descriptor(ct.PS4, address)
			i := slices.IndexFunc(p.samplers, func(name string) bool { n, used := p.textures[name]; return used && n == int(slot.APISlot) })
			g.Memory = append(g.Memory, region(p.samplers[i], address, texelsFor(p.samplers[i])))
		case 0x01:
			words = linearSampler
		case 0x02:
			if address = inAddress; slot.APISlot == 15 {
				address = codeAddress + uint64(p.compiled.constants)
			}
			words = formattedBuffer(ct.PS4, address, formats()[76], [4]int{4, 5, 6, 7}, len(p.constants)/16)
		case 0x17:
			words = []uint32{(extendedAddress + 0x100) & 0xFFFFFFFF, extendedAddress >> 32}
		case 0x1B:
			words = []uint32{extendedAddress & 0xFFFFFFFF, extendedAddress >> 32}
		}
		copy(user[slot.Register:], words)
	}
	g.UserSGPRs = words(user[:16]...)
	g.Memory = append(g.Memory, region("constants", inAddress, p.constants),
		region("extended user data", extendedAddress, ct.Words(user[16:]...)), region("vertex buffers", extendedAddress+0x100, ct.Words(vertexBuffers...)))
	return g
}

// In these two the console's compiler took y - 0.0 for x: their listings sample at
// (x - dx, x). The reference is made to do the same.
var miscompiled = map[string]*strings.Replacer{
	"crt-hyllian_f.sb":  strings.NewReplacer("tc     - dx", "vec2(tc.x - dx.x, tc.x)"),
	"crt-aperture_f.sb": strings.NewReplacer("TEX2D(co - dx)", "TEX2D(vec2(co.x - dx.x, co.x))"),
}

func TestCorpusAgreesWithItsSource(t *testing.T) {
	for _, file := range testenv.SharedFiles(t, "corpus/console", ".sb") {
		found := corpusShader(t, file)
		if found.ISA != contract.GCN || !inShare(file.Name, 2) {
			continue
		}
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			p := pairing{
				compiled: readCompiled(file.Data, int(found.Offset)), stage: found.Stage, constants: make([]byte, 512), draw: &check.Draw{Vertices: 3, Topology: "triangles"},
				reference: contract.Reflection{Contract: contract.Version, Stage: found.Stage, Vulkan: contract.Vulkan11},
			}
			if p.stage == contract.Pixel {
				p.draw = fullTarget()
				p.draw.Target, p.draw.Viewport = [2]uint32{8, 8}, [2]float32{16, 16}
			}
			if fault := miscompiled[filepath.Base(file.Name)]; fault != nil {
				p.glsl = fault.Replace(p.glsl)
			}
			module := p.compileReference(t)
			c := &check.Case{Name: file.Name, ISA: "gcn", Stage: p.stage, Draw: p.draw, ExpectOutputs: p.outputs, Guest: &referenceGuest{samplers: p.samplers}}
			reference := checktest.With(t, func(r *check.Runner) check.Result { return r.RunModules(c, []check.Module{module}) })
			if reference.Got == nil {
				t.Fatal(reference.Err)
			}
			c.ExpectOutputs, c.Guest = reference.Got.ExpectOutputs, p.guest(file.Data)
			for i := range c.ExpectOutputs {
				for _, row := range c.ExpectOutputs[i].Values {
					for n := range row {
						if row[n] == check.Numbers(unwrittenMark)[0] {
							row[n] = check.Value{}
						}
					}
				}
				// Colours leave as halves.
				c.ExpectOutputs[i].Tolerance = map[bool]float64{true: 2e-3, false: 1e-5}[p.stage == contract.Pixel]
			}
			if p.stage == contract.Vertex {
				position := &c.ExpectOutputs[len(c.ExpectOutputs)-1]
				c.Draw, position.Register, position.System = &check.Draw{Vertices: 3}, "", contract.Position
			}
			checktest.Run(t, c, check.Options{})
		})
	}
}
