package pipeline

import (
	"errors"
	"strings"
)

// Numbers from the SPIR-V specification.
const (
	opExtension          = 10
	opCapability         = 17
	opName               = 5
	opExtInst            = 12
	opEntryPoint         = 15
	opTypeInt            = 21
	opTypeFloat          = 22
	opTypeVector         = 23
	opTypeArray          = 28
	opTypePointer        = 32
	opConstantNull       = 46
	opVariable           = 59
	opLoad               = 61
	opAccessChain        = 65
	opDecorate           = 71
	opCompositeConstruct = 80
	opCopyObject         = 83

	decorationBuiltIn      = 11
	decorationPatch        = 15
	decorationLocation     = 30
	decorationComponent    = 31
	decorationIndex        = 32
	decorationPerPrimitive = 5271

	capabilityMeshShading = 5283
	extensionMeshShader   = "SPV_EXT_mesh_shader\x00"

	builtInPosition      = 0
	builtInPrimitiveID   = 7
	builtInLayer         = 9
	builtInViewportIndex = 10

	classInput    = 1
	classOutput   = 3
	modelFragment = 4

	headerWords = 5
	boundWord   = 3
	maxBound    = 1 << 22
)

var errNotSPIRV = errors.New("the module is not SPIR-V")

// An instruction is its words, the first included.
type instruction []uint32

func (in instruction) opcode() uint32 { return in[0] & 0xFFFF }

// word returns 0, which is no id, past the end.
func (in instruction) word(i int) uint32 {
	if i < len(in) {
		return in[i]
	}
	return 0
}

// text returns the string that starts at a word.
func (in instruction) text(from int) string {
	text, _, _ := strings.Cut(string(appendWords(nil, in[min(from, len(in)):]...)), "\x00")
	return text
}

func parseModule(spirv []byte) (header []uint32, body []instruction, err error) {
	if len(spirv) < 4*headerWords || len(spirv)%4 != 0 {
		return nil, nil, errNotSPIRV
	}
	words := make([]uint32, len(spirv)/4)
	for i := range words {
		words[i] = le.Uint32(spirv[4*i:])
	}
	for rest := words[headerWords:]; len(rest) > 0; {
		length := int(rest[0] >> 16)
		if length == 0 || length > len(rest) {
			return nil, nil, errNotSPIRV
		}
		body = append(body, rest[:length])
		rest = rest[length:]
	}
	return words[:headerWords], body, nil
}
