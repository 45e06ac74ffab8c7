package console

// The bits of a descriptor that a module cannot leave open until run time.
const (
	imageTypeBits    uint32 = 0xF0000000 // word 3 of a T#
	addsLaneBit      uint32 = 1 << 23    // word 3 of a V#
	unnormalisedBit  uint32 = 1 << 15    // word 0 of an S#
	decidingBits            = imageTypeBits | addsLaneBit | unnormalisedBit
	strideBits       uint32 = 0x3FFF // word 1 of a V# of stream-out, shifted down
	imageIsValidBit  uint32 = 1 << 31
	imageTypeWord           = 3
	imageFormatWord         = 1
	samplerModesWord        = 0
)

// Observe adds to s what a translation needs in order to fit a draw that this entry may have
// missed: the registers that its guards ask about, and the few bits of descriptors that decide
// what is generated. Unlike Learn it leaves formats open, and strides but for stream-out's. It never
// takes more than those bits of any word of guest memory or user data.
func (p *Plan) Observe(s *State, live *Live) {
	names := p.expressionNames()
	values, unread := make([]uint32, 0, len(names)), make([]bool, len(names))
	for i, e := range p.Expressions {
		operands := e.operands()
		for _, id := range operands[:e.Op.Arity()] {
			unread[i] = unread[i] || unread[*id]
		}
		var value uint32
		if !unread[i] {
			var err error
			value, err = e.value(values, live)
			unread[i] = err != nil
		}
		values = append(values, value)
	}
	observe := func(key StateKey, id ExprID, mask uint32) {
		if !unread[id] && p.Expressions[id].Op != ExprConst {
			s.SetBits(key, uint32(names[id]), mask, p.guardedWord(key, values[id]))
		}
	}
	for _, resource := range p.Resources {
		switch resource.Kind {
		case ImageResource:
			observe(KeyDescriptor, resource.Words[imageTypeWord], imageTypeBits)
			observe(KeyImageNumber, resource.Words[imageFormatWord], AllBits)
		case SamplerResource:
			observe(KeyDescriptor, resource.Words[samplerModesWord], unnormalisedBit)
		}
	}
	for _, g := range p.Guards {
		switch {
		case !g.Key.OfExpression():
			value, known := live.State.Get(g.Key, g.Index)
			s.SetBits(g.Key, g.Index, known&g.Mask, value)
		case g.Key == KeyImageNumber || p.Expressions[g.Index].Op == ExprTableKinds:
			observe(g.Key, ExprID(g.Index), AllBits)
		case g.Mask == imageIsValidBit: // an entry for a null T# has no resource for it
			observe(g.Key, ExprID(g.Index), imageTypeBits)
		case g.Mask&^decidingBits == 0, g.Mask == strideBits && p.Expressions[g.Index].Op == ExprShiftRight:
			observe(g.Key, ExprID(g.Index), g.Mask)
		}
	}
}
