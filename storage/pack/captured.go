package pack

import (
	"shadercache/capture"
	"shadercache/translator/contract"
)

// A captured object has no instruction set. In its place a member has this bit and the object's kind.
const capturedBit contract.ISA = 0x80

// CapturedMember returns the member for an object of a capture.
func CapturedMember(id contract.ID, kind capture.Kind) Member {
	return Member{ID: id, ISA: capturedBit | contract.ISA(kind)}
}

// Captured returns the kind of a captured object, or 0 for a guest shader.
func (m *Member) Captured() capture.Kind {
	if m.ISA&capturedBit == 0 {
		return 0
	}
	return capture.Kind(m.ISA &^ capturedBit)
}

// IsShader reports whether the member is code: a guest shader, or a captured module.
func (m *Member) IsShader() bool { return m.Captured() == 0 || m.Captured() == capture.ModuleKind }

// Home returns the kind of pack that takes the member's bytes.
func (m *Member) Home() Kind {
	if m.IsShader() {
		return Sources
	}
	return States
}
