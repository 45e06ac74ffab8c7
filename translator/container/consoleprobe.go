package container

import "shadercache/translator/contract"

// A damaged console container is found as a shader with no stage whose code is the start
// of the container, so that Diagnose can say what is wrong with it.

func (p *program) foundAt(offset uint64, resume int) (Found, int) {
	return Found{Shader: p.shader(), Offset: int64(offset)}, resume
}

// damagedAt keeps what the parser looked at. Whole containers may follow a cut one, so the
// search skips only as far as the container's own program, which would be found again.
func (s *search) damagedAt(isa contract.ISA, f *fields, at int, program uint64) (Found, int) {
	position, resume := s.base+int64(at), at+1
	if f.has(program, programMagic) {
		resume += int(program)
	}
	if position < s.nextDamaged {
		return Found{}, resume
	}
	size := int(min(f.reach, uint64(len(f.data)), MaxShaderSize))
	s.nextDamaged = position + int64(size)/damagedOverlap
	return Found{Shader: contract.Shader{ISA: isa, Code: f.data[:size:size]}, Offset: int64(at)}, resume
}

// damagedOverlap bounds how many damaged containers can hold one byte, which keeps the
// output linear in the input.
const damagedOverlap = 16

func (s *search) sb(data []byte, at int) (Found, int) {
	f := &fields{data: data[at:]}
	if !isSB(f) {
		return Found{}, at + 1
	}
	p, refusal := parseSB(f)
	if refusal != nil {
		return s.damagedAt(contract.GCN, f, at, sbProgramAt(f))
	}
	return p.foundAt(uint64(at)+sbProgramAt(f), at+int(p.end))
}

func (s *search) ps4Program(data []byte, at int) (Found, int) {
	f := &fields{data: data[at:]}
	footer, linked := linkedFooter(f, 0)
	if !linked {
		return Found{}, at + 1
	}
	p, refusal := parsePS4Program(f, 0, footer)
	if refusal != nil {
		return s.damagedAt(contract.GCN, f, at, 0)
	}
	return p.foundAt(uint64(at), at+int(p.end))
}

func (s *search) agc(data []byte, at int) (Found, int) {
	f := &fields{data: data[at:]}
	if !isAMDELF(f) {
		return Found{}, at + 1
	}
	p, text, refusal := parseAGC(f)
	switch {
	case refusal != nil:
		return s.damagedAt(contract.RDNA2, f, at, 0)
	case p.code == nil:
		return Found{}, at + 1
	}
	return p.foundAt(uint64(at)+text, at+int(text)+len(p.code))
}

func (s *search) fpDump(data []byte, at int) (Found, int) {
	f := &fields{data: data}
	if s.base+int64(at) != 0 || !isFPDump(f) {
		return Found{}, at + 1
	}
	p, draw, refusal := parseFPDump(f)
	if refusal != nil {
		f.reach = uint64(len(data)) // where the dump ends is part of the damage
		return s.damagedAt(contract.GCN, f, 0, 4)
	}
	found, resume := p.foundAt(4, int(p.end))
	found.Draw = draw
	return found, resume
}

// Diagnose returns the refusal for a shader that lacks its instruction set or, on a console,
// its stage. For any other it returns nil.
func Diagnose(s *contract.Shader) *contract.Refusal {
	console := s.ISA.IsConsole()
	if s.ISA != contract.ISAUnknown && (!console || s.Stage != contract.StageUnknown) {
		return nil
	}
	if refusal := Damage(s.Code); refusal != nil {
		return refusal
	}
	const isa, stage = "--isa gcn (PS4) or --isa rdna2 (PS5)", "--stage vertex, hull, domain, geometry, pixel or compute"
	what, flags := "stage", stage
	if !console && s.Stage == contract.StageUnknown {
		what, flags = "generation and stage", isa+", and "+stage
	} else if !console {
		what, flags = "generation", isa
	}
	return contract.Refuse(contract.Unsupported, 0, "", "the %s of this raw code cannot be told: give %s, or a state file", what, flags)
}

// Damage says what is wrong if data starts with a damaged console container.
func Damage(data []byte) (refusal *contract.Refusal) {
	f := &fields{data: data}
	footer, linked := linkedFooter(f, 0)
	switch {
	case f.has(0, sbMagic):
		_, refusal = parseSB(f)
	case f.has(0, elfMagic):
		_, _, refusal = parseAGC(f)
	case isFPDump(f):
		_, _, refusal = parseFPDump(f)
	case linked:
		_, refusal = parsePS4Program(f, 0, footer)
	}
	return refusal
}
