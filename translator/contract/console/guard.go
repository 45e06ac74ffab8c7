package console

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// A Guard is an assumption that a module makes: the bits of a word of state that are in
// Mask equal Value. A module is right only while all its guards hold.
type Guard struct {
	Key   StateKey `json:"key"`
	Index uint32   `json:"index,omitzero"` // an ExprID if Key.OfExpression
	Mask  uint32   `json:"mask"`
	Value uint32   `json:"value"`
}

// A Mismatch is a guard that live state does not meet.
type Mismatch struct {
	Guard   Guard
	Live    uint32 // the masked bits of the live word
	Unknown bool   // the live state does not give them all
}

func (m *Mismatch) Error() string {
	g := m.Guard
	want := fmt.Sprintf("the module needs %v[%d] & %#x to be %#x", g.Key, g.Index, g.Mask, g.Value)
	if m.Unknown {
		return want + ", which the live state does not give"
	}
	return fmt.Sprintf("%s, not %#x", want, m.Live)
}

// Match evaluates the expressions as Evaluate does, and checks every guard. An error is a
// *Mismatch or a *ReadError; either makes the entry a miss.
func (p *Plan) Match(values []uint32, live *Live) ([]uint32, error) {
	// Registers come first: under other registers, the expressions may follow wild pointers.
	for _, g := range p.Guards {
		if g.Key.OfExpression() {
			continue
		}
		if word, known := live.State.Get(g.Key, g.Index); g.Mask&^known != 0 || word&g.Mask != g.Value {
			return values, &Mismatch{g, word & g.Mask, g.Mask&^known != 0}
		}
	}
	values, absent, err := p.evaluate(values, live)
	if err != nil {
		return values, err
	}
	for _, g := range p.Guards {
		if !g.Key.OfExpression() || absent != nil && absent[g.Index] {
			continue
		}
		if word := p.guardedWord(g.Key, values[g.Index]) & g.Mask; word != g.Value {
			return values, &Mismatch{Guard: g, Live: word}
		}
	}
	return values, nil
}

func (p *Plan) guardedWord(key StateKey, value uint32) uint32 {
	if key == KeyImageNumber {
		return uint32(ImageNumber(p.ISA, value))
	}
	return value
}

// Learn adds to s how the resources are laid out, as far as live shows it. Translating
// with s then folds that in. Addresses and sizes are left out.
func (p *Plan) Learn(s *State, live *Live) {
	names := p.expressionNames()
	values, known := p.EvaluateKnown(live)
	learn := func(key StateKey, id ExprID, mask uint32) {
		if known[id] && p.Expressions[id].Op != ExprConst {
			s.SetBits(key, uint32(names[id]), mask, p.guardedWord(key, values[id]))
		}
	}
	for _, resource := range p.Resources {
		for i, mask := range resource.Kind.layoutBits() {
			learn(KeyDescriptor, resource.Words[i], mask)
		}
		if resource.Kind == ImageResource {
			learn(KeyImageNumber, resource.Words[1], AllBits)
		}
	}
	for _, g := range p.Guards {
		if g.Key.OfExpression() {
			learn(g.Key, ExprID(g.Index), g.Mask)
		}
	}
}

// A GuardHash tells the entries of one shader and profile apart. It is 0 for no guards.
type GuardHash uint64

func (h GuardHash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// GuardHash digests the set of guards. Their order and the numbering of expressions do not count.
func (p *Plan) GuardHash() GuardHash {
	if len(p.Guards) == 0 {
		return 0
	}
	names := p.expressionNames()
	records := make([][]byte, len(p.Guards))
	for i, g := range p.Guards {
		word := uint64(g.Index)
		if g.Key.OfExpression() {
			word = names[g.Index]
		}
		record := binary.LittleEndian.AppendUint64([]byte{byte(g.Key)}, word)
		records[i] = binary.LittleEndian.AppendUint64(record, uint64(g.Mask)<<32|uint64(g.Value))
	}
	slices.SortFunc(records, bytes.Compare)
	sum := sha256.Sum256(bytes.Join(records, nil))
	return GuardHash(binary.BigEndian.Uint64(sum[:]))
}
