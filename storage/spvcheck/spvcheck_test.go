package spvcheck

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

const (
	preamble = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
`
	mode  = "OpExecutionMode %main LocalSize 1 1 1\n"
	types = `%void = OpTypeVoid
%signature = OpTypeFunction %void
`
)

func function(name, body string) string {
	return "%" + name + " = OpFunction %void None %signature\n%" + name + "_start = OpLabel\n" + body + "OpReturn\nOpFunctionEnd\n"
}

// In each, something other than the first entry point is all that shows a cut after main.
var sources = map[string]string{
	"one function": preamble + mode + types + function("main", ""),
	"a callee last": preamble + mode + types + function("main", "%call = OpFunctionCall %void %callee\n") +
		function("callee", ""),
	"two entry points": preamble + "OpEntryPoint Vertex %second \"second\"\n" + mode + types + function("main", "") +
		function("second", ""),
	"a named function that nothing calls": preamble + mode + "%file = OpString \"a.comp\"\nOpName %file \"file\"\nOpName %unused \"unused\"\n" +
		types + function("main", "") + function("unused", ""),
	"a decoration in a function that nothing calls": preamble + mode + "OpDecorate %sum RelaxedPrecision\n" + types +
		"%float = OpTypeFloat 32\n%half = OpConstant %float 0.5\n" + function("main", "") +
		function("unused", "%sum = OpFAdd %float %half %half\n"),
}

func assemble(t *testing.T, source, target string) []byte {
	t.Helper()
	assembler := exec.Command(testenv.Tool(t, "spirv-as"), "--target-env", target, "-o", "-", "-")
	assembler.Stdin = strings.NewReader(source)
	module, err := assembler.Output()
	if err != nil {
		t.Fatal(err)
	}
	validator := exec.Command(testenv.Tool(t, "spirv-val"), "--target-env", target, "-")
	validator.Stdin = bytes.NewReader(module)
	if output, err := validator.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return module
}

func wantOnlyTheWhole(t *testing.T, module []byte) {
	t.Helper()
	if err := Check(module); err != nil {
		t.Fatal(err)
	}
	for size := range module {
		if Check(module[:size]) == nil {
			t.Errorf("a cut at %d of %d bytes passed", size, len(module))
		}
		// A file that was given its length before its content ends in zeros.
		zeroed := append(slices.Clone(module[:size]), make([]byte, len(module)-size)...)
		if !bytes.Equal(zeroed, module) && Check(zeroed) == nil {
			t.Errorf("zeros from %d of %d bytes passed", size, len(module))
		}
	}
}

func TestEveryCutIsCaught(t *testing.T) {
	for name, source := range sources {
		for _, target := range []string{"vulkan1.0", "vulkan1.3"} {
			t.Run(name+" for "+target, func(t *testing.T) { wantOnlyTheWhole(t, assemble(t, source, target)) })
		}
	}
}

// encode makes a module of SPIR-V 1.9 from instructions that are each an opcode and operands.
func encode(instructions ...[]uint32) []byte {
	words := []uint32{magic, 0x10900, 0, 100, 0}
	for _, inst := range instructions {
		words = append(words, uint32(len(inst))<<16|inst[0])
		words = append(words, inst[1:]...)
	}
	module, _ := binary.Append(nil, le, words)
	return module
}

var (
	memoryModel = []uint32{opMemoryModel, 0, 1}
	entryPoint  = []uint32{opEntryPoint, 5, 10, 'm'}
	start       = []uint32{opFunction, 1, 10, 0, 2}
	end         = []uint32{opFunctionEnd}
)

func TestExtensions(t *testing.T) {
	const unknown = 60000
	callback := []uint32{opFunction, 1, 20, 0, 2}
	for name, module := range map[string][]byte{
		"unknown opcodes": encode(memoryModel, entryPoint, []uint32{opName, 7, 'x'}, []uint32{unknown, 7}, start, []uint32{unknown}, end),
		"a graph alone":   encode(memoryModel, []uint32{opGraphEntryPointARM, 10, 'g'}, []uint32{opGraphARM, 1, 10}, []uint32{opGraphEndARM}),
		"a reduction":     encode(memoryModel, entryPoint, start, []uint32{opCooperativeMatrixReduceNV, 3, 11, 4, 1, 20}, end, callback, end),
		"a mapping":       encode(memoryModel, entryPoint, start, []uint32{opCooperativeMatrixPerElementOpNV, 3, 11, 4, 20}, end, callback, end),
	} {
		t.Run(name, func(t *testing.T) { wantOnlyTheWhole(t, module) })
	}
}

func TestErrors(t *testing.T) {
	for want, module := range map[string][]byte{
		"does not start as SPIR-V": []byte("DXBC and twenty more...."),
		"inside its header":        encode()[:4],
		"no memory model":          encode(entryPoint, start, end),
		"no entry point":           encode(memoryModel, start, end),
		"lacks the function %10":   encode(memoryModel, entryPoint),
		"starts inside another":    encode(memoryModel, entryPoint, start, start, end),
		"never started":            encode(memoryModel, entryPoint, start, end, end),
	} {
		if err := Check(module); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(encode(memoryModel, entryPoint, []uint32{opName, 10, 'm'}, start, []uint32{opFunctionCall, 1, 11, 10}, end))
	f.Fuzz(func(t *testing.T, module []byte) {
		if Check(module) != nil {
			return
		}
		if Check(module[:len(module)-1]) == nil || Check(slices.Concat(module, encode(start)[headerSize:])) == nil {
			t.Error("it also passes with a byte less, or with an open function more")
		}
	})
}
