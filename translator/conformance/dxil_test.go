package conformance

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/translator/front/dxil"
	"shadercache/translator/front/dxil/dxiltest"
)

// The values in these cases come from DXIL.rst, LLVM's language reference, and the specifications
// of the shader models, of mesh shaders and of ray tracing.
var dxilSuites = map[string]func() []testCase{
	"dxil arithmetic": dxilArithmeticCases, "dxil flow": dxilFlowCases, "dxil resources": dxilResourceCases,
	"dxil waves": dxilWaveCases, "dxil stages": dxilStageCases, "dxil meshes": dxilMeshCases, "dxil rays": dxilRayCases,
}

func init() { maps.Copy(suites, dxilSuites) }

// isDXIL reports whether a source is of Shader Model 6.
func isDXIL(source string) bool { return strings.HasPrefix(strings.TrimSpace(source)[2:], "_6_") }

// A kernel is code in which a line may end in "->" and the words that it must give; see dxiltest's
// save. A bar parts what each lane gives, - means that the lane does not get there, and a number that
// ends in L or D is an integer or a float of two words.
type kernel struct {
	testCase
	header string // by default, that of one thread
	lanes  int    // by default one
	lane   string // gives the lane's number; by default, the thread's in its group
	code   string
}

// slotWords is how many words each lane has for its results.
const slotWords = 256

func wantedWords(text string) (list []want) {
	for _, field := range fields(text) {
		var bits uint64
		switch number := field[:len(field)-1]; field[len(field)-1] {
		case '-':
			list = append(list, exactly(uint32(untouched*0x01010101)))
			continue
		case 'D':
			f, _ := strconv.ParseFloat(number, 64)
			bits = math.Float64bits(f)
		case 'L':
			n, err := strconv.ParseInt(number, 0, 64)
			if bits = uint64(n); err != nil {
				bits, _ = strconv.ParseUint(number, 0, 64)
			}
		default:
			list = append(list, wanted(field))
			continue
		}
		list = append(list, exactly(uint32(bits)), exactly(uint32(bits>>32)))
	}
	return list
}

func (k kernel) build() testCase {
	lanes := max(k.lanes, 1)
	wants, lines := slices.Repeat([]want{anything}, lanes*slotWords), make([]string, slotWords)
	source := pick(k.header != "", k.header, fmt.Sprintf("cs_6_8\nthreads %d 1 1", lanes)) + fmt.Sprintf(`
		%%out = resource u7 raw_buffer
		%%zero = extract (CBufferLoadLegacy (resource cb13 constant_buffer bytes=16) 0) 0
		%%lane = %s
		%%slot = mul %%lane %d
	`, pick(k.lane != "", k.lane, "FlattenedThreadIdInGroup"), 4*slotWords)
	used := 0
	for line := range strings.Lines(k.code) {
		code, results, isProbe := strings.Cut(line, "->")
		if !isProbe {
			source += line
			continue
		}
		source += fmt.Sprintf("save %%out (add %%slot %d) %s\n", 4*used, pick(len(fields(code)) == 1 && strings.Contains(code, "%"), code, "("+code+")"))
		byLane, count := strings.Split(results, "|"), 0
		for lane := range lanes {
			count = max(count, copy(wants[lane*slotWords+used:], wantedWords(byLane[lane%len(byLane)])))
		}
		for range count {
			lines[used] = strings.TrimSpace(code)
			used++
		}
	}
	c := k.testCase
	c.shaders = append([]string{source}, c.shaders...)
	c.resources = append(slices.Clone(c.resources), constantBuffer("cb13", check.Words(0)))
	c.results = &results{wants: wants, describe: func(i int) string {
		return fmt.Sprintf("%s: word %d of lane %d", lines[i%slotWords], i%slotWords, i/slotWords)
	}}
	return c
}

// kernels runs each with its literals hidden, and, if it has such, with them in plain sight.
func kernels(list ...kernel) (cases []testCase) {
	for _, k := range list {
		cases = append(cases, k.build())
		if strings.Contains(k.code, "?") {
			k.name, k.code = k.name+" of constants", strings.ReplaceAll(k.code, "?", "")
			cases = append(cases, k.build())
		}
	}
	return cases
}

// unrunOperations gives the reason for each operation that no case runs.
var unrunOperations = map[dxil.Opcode]string{
	dxil.OpAttributeAtVertex: "lavapipe has no barycentrics",
	dxil.OpInnerCoverage:     "lavapipe cannot say what is fully covered",
}

func decodeDXIL(t *testing.T, source string) *dxil.Module {
	t.Helper()
	var m dxil.Module
	if err := m.Decode(dxiltest.MustAssemble(t, source)); err != nil {
		t.Fatal(err)
	}
	return &m
}

func TestEveryDXILOperationRuns(t *testing.T) {
	var used [dxil.OpcodeCount]bool
	for _, suite := range dxilSuites {
		for _, c := range suite() {
			for _, source := range c.shaders {
				m := decodeDXIL(t, source)
				for i := range m.Insts {
					if op, ok := m.Opcode(&m.Insts[i]); ok {
						used[op] = true
					}
				}
			}
		}
	}
	for op := range dxil.OpcodeCount {
		switch reason, excused := unrunOperations[op]; {
		case used[op] && excused:
			t.Errorf("%v runs, but is listed as if it did not", op)
		case excused:
			t.Logf("no case runs %v: %s", op, reason)
		case !used[op] && op.Info().Name != "" && op.Info().Part == dxil.Shaders:
			t.Errorf("no case runs %v", op)
		}
	}
}
