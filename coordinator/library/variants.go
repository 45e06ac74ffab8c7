package library

import (
	"slices"

	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A variant is one shader's code as a dump or a play log described it. Console code does not say
// which instruction set, stage and state it is for, so one shader can have several.
type variant struct {
	pack.Member
	result, module index.Place // as in a finding
}

func (v *variant) fromDump() bool { return len(v.Name) > 0 }

// A claim is what a variant says that its code is.
type claim struct {
	isa   contract.ISA
	stage contract.Stage
}

// claim leaves out the stage for our own modules, whose readers choose by it. There, one program
// may rightly serve two stages.
func (v *variant) claim(foreign bool) claim {
	if foreign {
		return claim{v.ISA, v.Stage}
	}
	return claim{isa: v.ISA}
}

// allows reports whether other says the same, or only adds what c does not know.
func (c claim) allows(other claim) bool {
	return (c.isa == contract.ISAUnknown || c.isa == other.isa) && (c.stage == contract.StageUnknown || c.stage == other.stage)
}

// exportable returns those of one shader's variants that go into an export, in order of rank.
//
// Dumps are the host's word and logs are any player's. So a dump's variants come first, and a
// log's is left out if it contradicts the dumps. With no dump, and logs that contradict each
// other, another translator's shader is left out: its reader could not tell which module is right.
func exportable(variants []variant, foreign bool) []*variant {
	var dumped, logged []*variant
	var claims []claim // of the dumps
	for i := range variants {
		v := &variants[i]
		if v.fromDump() && !slices.Contains(claims, v.claim(foreign)) {
			claims = append(claims, v.claim(foreign))
		}
		switch {
		case v.module.Pack == nil:
		case v.fromDump():
			dumped = append(dumped, v)
		default:
			logged = append(logged, v)
		}
	}
	if len(claims) == 0 {
		disagrees := func(v *variant) bool { return v.claim(foreign) != logged[0].claim(foreign) }
		if foreign && slices.ContainsFunc(logged, disagrees) {
			return nil
		}
		return logged
	}
	contradicts := func(v *variant) bool {
		return !slices.ContainsFunc(claims, func(c claim) bool { return c.allows(v.claim(foreign)) })
	}
	return append(dumped, slices.DeleteFunc(logged, contradicts)...)
}
