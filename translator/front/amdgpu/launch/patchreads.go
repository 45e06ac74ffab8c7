package launch

import (
	"cmp"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// The PS5 merges a domain and a geometry shader into one program, but Vulkan's geometry stage cannot
// read a patch. So the domain module runs the program for its vertex as far as the last read of the
// patch, and hands on what each read gave. The geometry module runs all of it, and takes those words
// for the same instructions. Neither needs to know how the program lays out its patch or its LDS.

// PatchReads is how a merged program's reads of its patch pass from one module to the other.
type PatchReads struct {
	Place map[*program.Inst]uint32 // of each read's first word, among those of a vertex
	Words uint32                   // of all the reads

	last  *program.Inst // nil if there are none
	steps []cfg.Step    // as far as its block
}

// FirstPatchWord is the place of the first read. The VGPRs that a vertex starts with come before it.
const FirstPatchWord = 4

// offChipSGPR has a PS5 primitive shader's offset into the ring of patches.
const offChipSGPR = 4

// followsTessellation reports whether a buffer's offset surely comes from offChipSGPR. Without a
// tessellator that holds nothing, though it may still meet a real value where branches join.
func (l *Launch) followsTessellation() bool {
	p := l.program
	fromRing := func(u program.Use) bool { return p.Values[u.Value].Entries>>offChipSGPR&1 != 0 }
	return p.Any(func(in *program.Inst) bool {
		const maxSums = 8
		if !hasScalarOffset(in) {
			return false
		}
		id := p.Used(in, in.SOffset)
		for range maxSums {
			v := &p.Values[id]
			if v.Kind == program.AtEntry || v.Kind == program.Phi {
				break
			}
			uses := p.Uses(p.Maker(v))
			if i := slices.IndexFunc(uses, fromRing); i >= 0 {
				id = uses[i].Value
			}
		}
		return id == offChipSGPR
	})
}

// findPatchReads gives both modules the same places, whether or not they have the back half.
func (l *Launch) findPatchReads() error {
	p, r := l.program, &l.PatchReads
	l.SGPRs[offChipSGPR] = offsetIn(OffChipRing)
	var reads []*program.Inst
	var shares bool // memory or LDS, which the domain module cannot do for its one vertex
	for i, step := range p.Steps {
		if step.Kind != cfg.Code {
			continue
		}
		body := p.Body(step.Node)
		for k := range body {
			in := &body[k]
			switch _, named := l.RingOf(in); {
			case !named:
				shares = shares || in.ChangesMemory() && !in.AccessesDS() || in.AccessesDS() && in.Dst != isa.None
			case in.Dst == isa.None || in.ChangesMemory():
				return in.Refuse(contract.Unsupported, "a domain shader's patch is translated only as it is read")
			case p.LoopOf[step.Node] != cfg.NoLoop || in.InBackHalf:
				return in.Refuse(contract.Unsupported, "before a geometry shader, the patch cannot be read in a loop or in a back half")
			case shares:
				return in.Refuse(contract.Unsupported, "before a geometry shader, the patch cannot be read once LDS has been read or memory written")
			default:
				reads, r.last, r.steps = append(reads, in), in, p.Steps[:i+1]
			}
		}
	}
	if len(reads) > 0 && !l.followsTessellation() {
		return reads[0].Refuse(contract.Unsupported, "before a geometry shader, the offset into the patch's ring must come straight from s%d", offChipSGPR)
	}
	slices.SortStableFunc(reads, func(a, b *program.Inst) int { return cmp.Compare(a.Site, b.Site) })
	r.Place = map[*program.Inst]uint32{}
	for _, in := range reads {
		r.Place[in] = FirstPatchWord + r.Words
		r.Words += uint32(in.Channels())
		if FirstPatchWord+r.Words > VertexWords {
			return in.Refuse(contract.TooLarge, "before a geometry shader, a vertex may read %d words of its patch", VertexWords-FirstPatchWord)
		}
	}
	return nil
}

// Steps returns those of the program's steps that a module runs in series.
func (l *Launch) Steps() []cfg.Step {
	if l.Role == Feeder {
		return l.PatchReads.steps
	}
	return l.program.Steps
}

// Body returns what such a module runs of a block, and whether it stops there.
func (l *Launch) Body(n cfg.Node) (body []program.Inst, stops bool) {
	body = l.program.Body(n)
	if last := l.PatchReads.last; l.Role == Feeder && last.Block == n {
		return body[:last.Index-body[0].Index+1], true
	}
	return body, false
}
