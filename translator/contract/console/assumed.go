package console

// Assumed returns the state that the guards ask for. Unlike the guards, it does not depend on
// how this module numbers its expressions, so it can be compared with any other build's.
func (p *Plan) Assumed() State {
	var s State
	names := p.expressionNames()
	for _, g := range p.Guards {
		if g.Key.OfExpression() {
			g.Index = uint32(names[g.Index])
		}
		s.SetBits(g.Key, g.Index, g.Mask, g.Value)
	}
	return s
}

// Known reports whether this release knows the key.
func (k StateKey) Known() bool { return int(k) < len(stateKeyNames) }
