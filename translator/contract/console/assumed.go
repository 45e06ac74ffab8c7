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

// Guesses returns the guarded bits that the state of the translation did not give, in order of key.
// Their indices are as a State has them.
func (p *Plan) Guesses(given *State) (guesses []Guard) {
	assumed := p.Assumed()
	for _, f := range assumed.Facts() {
		_, known := given.Get(f.Key, f.Index)
		if open := f.Mask &^ known; open != 0 && f.Key != KeyClientBinds { // which is a demand
			guesses = append(guesses, Guard{f.Key, f.Index, open, f.Value & open})
		}
	}
	return guesses
}

// Known reports whether this release knows the key.
func (k StateKey) Known() bool { return int(k) < len(stateKeyNames) }
