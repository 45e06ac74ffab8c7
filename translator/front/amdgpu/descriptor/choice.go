package descriptor

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// A T# or an S# that cannot be traced may still be one of a few that can, between which a branch or
// an s_cselect chooses by what only the GPU knows. That is what a compiler leaves when it merges the
// ends of two arms. The client binds them all, and the module sees which one the registers hold.
//
// The search goes back from the use, always through the latest choice first. The definitions of all
// the words dominate the place that it has come to, so none of the others can have run again since.

// maxCandidates is how many pairs of a T# and an S# the GPU may choose between.
const maxCandidates = 16

// pairWords are those of a T#, and then from firstSamplerWord on those of an S#. The two are searched
// together, since one branch often chooses both.
type pairWords [firstSamplerWord + 4]Expr

const firstSamplerWord = 8

// A candidate is what a pair is on some paths. Each word is either traced or still open.
type candidate struct {
	words pairWords
	open  [len(pairWords{})]program.ValueID // NoValue once the word is traced, or if it is not looked for
}

func newCandidate() (c candidate) {
	for i := range c.open {
		c.open[i] = program.NoValue
	}
	return c
}

// candidates returns each pair that a start with open words can be, or nil if they are not known.
func (t *Table) candidates(start candidate) (found []pairWords) {
	const maxSteps = 256
	seen := []candidate{start}
	for i := 0; i < len(seen); i++ {
		c := seen[i]
		if t.isLeftOver(&c) {
			continue
		}
		latest := t.traceOpenWords(&c)
		if latest == nil {
			if !slices.Contains(found, c.words) {
				found = append(found, c.words)
			}
			continue
		}
		sides := t.sidesOf(latest, c)
		for _, side := range sides {
			if !slices.Contains(seen, side) {
				seen = append(seen, side)
			}
		}
		if sides == nil || len(seen) > maxSteps {
			return nil
		}
	}
	if len(found) > maxCandidates {
		return nil
	}
	return found
}

// isLeftOver reports whether a candidate is only what lay in the registers, on a path that loads no
// descriptor and so cannot be one that uses it. No T# or S# can do without its first three words.
func (t *Table) isLeftOver(c *candidate) bool {
	const maxDepth = 4
	isRubbish := func(id program.ValueID) bool {
		return id != program.NoValue && (t.isUndefined(t.program.Root(id)) || t.isWholeMask(id, maxDepth))
	}
	return slices.ContainsFunc(c.open[:3], isRubbish) || slices.ContainsFunc(c.open[firstSamplerWord:][:3], isRubbish)
}

// isWholeMask reports whether every bit of a value stands for a lane. Logic with a number may give a field of a descriptor.
func (t *Table) isWholeMask(id program.ValueID, depth int) bool {
	p := t.program
	switch v := p.Root(id); {
	case v.Facts&program.Mask == 0 || depth == 0:
		return false
	case v.Kind == program.Balloted || v.Reg == isa.Exec || v.Reg == isa.Exec+1:
		return true
	case v.Kind != program.LaneWise || t.isSelected(v):
		return false
	default:
		in := p.Maker(v)
		return !slices.ContainsFunc(in.Src[:2], func(o isa.Operand) bool {
			return o != isa.None && (!o.IsScalar() || !t.isWholeMask(p.Used(in, o+isa.Operand(v.Part)), depth-1))
		})
	}
}

// traceOpenWords returns the one that was defined last of those that stay open, or nil.
func (t *Table) traceOpenWords(c *candidate) (latest *program.Value) {
	for i, id := range c.open {
		if id == program.NoValue {
			continue
		}
		if e, traced := t.Value(id); traced {
			c.words[i], c.open[i] = e, program.NoValue
		} else if v := t.program.Root(id); latest == nil || t.rank(v) > t.rank(latest) {
			latest = v
		}
	}
	return latest
}

// rank orders values by their blocks, and puts a block's phis before its instructions.
func (t *Table) rank(v *program.Value) int32 {
	switch v.Kind {
	case program.AtEntry:
		return -1
	case program.Phi:
		return 2 * t.program.Rank[v.Block()]
	}
	return 2*t.program.Rank[t.program.Maker(v).Block] + 1
}

func (t *Table) isSelected(v *program.Value) bool {
	if v.Kind != program.Integer && v.Kind != program.LaneWise {
		return false
	}
	in := t.program.Maker(v)
	return in.IsScalarALU() && (in.Op.Does == isa.Select || in.Op.Does == isa.MoveIf)
}

// sidesOf returns what a candidate is on each side of the choice that makes a value, or nil if none does.
func (t *Table) sidesOf(chosen *program.Value, c candidate) (sides []candidate) {
	p := t.program
	switch {
	case chosen.Kind == program.Phi:
		for edge := range p.Args(chosen) {
			sides = append(sides, t.onEdge(c, chosen.Block(), edge))
		}
	case t.isSelected(chosen):
		for source := range 2 {
			side, ok := t.fromSource(c, p.Used(p.Maker(chosen), program.SCC), source)
			if !ok {
				return nil
			}
			sides = append(sides, side)
		}
	case t.firstLaneRead(chosen.Root) != nil:
		return t.sidesInLanes(p.Maker(chosen), c)
	}
	return sides
}

func (t *Table) onEdge(c candidate, block cfg.Node, edge int) candidate {
	for i, id := range c.open {
		if id == program.NoValue {
			continue
		}
		if v := t.program.Root(id); v.Kind == program.Phi && v.Block() == block {
			c.open[i] = t.program.Args(v)[edge]
		}
	}
	return c
}

// fromSource takes the same source of each s_cselect that goes by one SCC.
func (t *Table) fromSource(c candidate, scc program.ValueID, source int) (side candidate, ok bool) {
	p := t.program
	for i, id := range c.open {
		if id == program.NoValue || !t.isSelected(p.Root(id)) {
			continue
		}
		in, part := p.Maker(p.Root(id)), int(p.Root(id).Part)
		switch o := in.Src[source]; {
		case p.Used(in, program.SCC) != scc:
		case o.IsScalar():
			c.open[i] = p.Used(in, o+isa.Operand(part))
		default:
			c.open[i] = program.NoValue
			if c.words[i], ok = t.Operand(in, o, in.SourceType(source), part); !ok {
				return c, false
			}
		}
	}
	return c, true
}
