package console

import "slices"

// Games leave pointers stale that a draw's branches keep the shader from following. A GPU would
// fault on unmapped memory, so if a load under a branch cannot be read, the draw does not come to
// it, nor to any use of its word. Such a word is absent: it counts as 0, and meets every guard.

// MayBeStale returns the guard that marks the low half of a pointer which is followed only under
// branches. It asks for no bits, so a reader that does not know the mark takes it to hold.
func MayBeStale(pointer ExprID) Guard { return Guard{Key: KeyDescriptor, Index: uint32(pointer)} }

// evaluate is Evaluate, and also says which values are absent. That is nil if none is.
func (p *Plan) evaluate(values []uint32, live *Live) (_ []uint32, absent []bool, err error) {
	values = values[:0]
	for i, e := range p.Expressions {
		if absent != nil && e.needsAbsent(values, absent) {
			values, absent[i] = append(values, 0), true
			continue
		}
		v, err := e.value(values, live)
		if err != nil {
			if live.Read == nil || !slices.Contains(p.Guards, MayBeStale(e.A)) {
				return values, nil, err
			}
			if absent == nil {
				absent = make([]bool, len(p.Expressions))
			}
			absent[i] = true
		}
		values = append(values, v)
	}
	return values, absent, nil
}

func (e *Expr) needsAbsent(values []uint32, absent []bool) bool {
	switch arity := e.Op.Arity(); {
	case arity == 0:
		return false
	case e.Op == ExprSelect:
		return absent[e.A] || absent[e.Op.Apply(values[e.A], uint32(e.B), uint32(e.C))]
	default:
		return absent[e.A] || absent[e.B] || arity > 2 && absent[e.C]
	}
}
