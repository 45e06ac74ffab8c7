package translator

import (
	"errors"

	"shadercache/translator/back/spirv"
	"shadercache/translator/contract"
	"shadercache/translator/front"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

// A Refusal says why a shader was not translated.
type Refusal = contract.Refusal

// A Result is a translated shader.
type Result struct {
	SPIRV      []byte
	Reflection contract.Reflection
}

// A Translator reuses its buffers from one shader to the next, so each goroutine keeps
// its own. The zero value is ready to use.
type Translator struct {
	// Unoptimized turns off folding and value numbering, to tell their faults from others.
	Unoptimized bool
	// Verify checks the IR after every step, which tests do and a build need not.
	Verify bool

	frontEnds [len(languages)]front.End // by instruction set

	// A pass reads one of these and writes the other.
	current, spare ir.Func
	live           []bool

	checker  ir.Checker
	liveness pass.Liveness
	slots    pass.OffsetMap
	offsets  pass.DynamicOffsets
	quirks   pass.Quirks
	writer   spirv.Writer
	result   Result
}

// Translate returns the module for s, which is valid until the next call. An error is a
// *Refusal, or else a bad profile or a fault of the translator.
func (t *Translator) Translate(s *contract.Shader, profile *contract.Profile) (*Result, error) {
	end, err := t.prepare(s, profile, toSPIRV)
	if err != nil {
		return nil, err
	}
	if t.result.SPIRV, err = t.writer.Write(&t.current, t.live, profile, &t.result.Reflection); err != nil {
		return nil, blame(end, err)
	}
	end.Finish(&t.result.Reflection)
	return &t.result, nil
}

// IR returns the text form of the program that Translate would write as SPIR-V.
func (t *Translator) IR(s *contract.Shader, profile *contract.Profile) (string, error) {
	if _, err := t.prepare(s, profile, toSPIRV); err != nil {
		return "", err
	}
	return t.current.Text(t.live), nil
}

// Disassemble returns the guest's own assembly for s.
func Disassemble(s *contract.Shader) (string, error) {
	end, err := new(Translator).frontEnd(s)
	if err != nil {
		return "", err
	}
	return end.Disassemble(s)
}

// A target is the language that a writer makes.
type target uint8

const (
	toSPIRV target = iota
	toWGSL
)

// prepare leaves the program for a writer in t.current, and its live part in t.live.
func (t *Translator) prepare(s *contract.Shader, profile *contract.Profile, to target) (front.End, error) {
	if err := profile.Validate(); err != nil {
		return nil, err
	}
	end, err := t.frontEnd(s)
	if err != nil {
		return nil, err
	}
	options := ir.Options{
		Optimize:    !t.Unoptimized,
		ForWebGPU:   to == toWGSL,
		TrustOthers: profile.Robust,
		// The device knows the bounds of the big buffer, not of the window into it.
		TrustStorageBuffers: profile.Robust && !profile.DynamicOffsets,
	}
	err = t.advance(end.Lift(&t.spare, s, profile, options))
	quirks := s.Quirks | languages[s.ISA].quirks.For(t.current.Info.Stage)
	if err == nil && quirks != 0 && pass.UsesSharedMemory(&t.current, t.live) {
		err = t.advance(t.quirks.Run(&t.spare, &t.current, t.live, quirks, options))
	}
	if err == nil && profile.DynamicOffsets {
		t.slots.Plan(&t.current, t.live, pass.PushRange(t.current.Info.Stage, profile.PushConstantBytes))
		err = t.advance(t.offsets.Run(&t.spare, &t.current, t.live, &t.slots, options))
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Offset == 0 {
		return end, err // unless it names the first instruction, it is about the state or the whole shader
	}
	return end, blame(end, err)
}

// advance makes the output of a step that succeeded the current program.
func (t *Translator) advance(err error) error {
	if err != nil {
		return err
	}
	t.current, t.spare = t.spare, t.current
	if t.Verify {
		if err := t.checker.Check(&t.current); err != nil {
			return err
		}
	}
	t.live = t.liveness.Run(&t.current)
	return nil
}

// blame names the instruction in a refusal from a step that knows only its offset.
func blame(end front.End, err error) error {
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Inst == "" {
		refusal.Inst = end.Mnemonic(refusal.Offset)
	}
	return err
}
