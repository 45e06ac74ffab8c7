package gpustate

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

const tableAddress = 0x12_0000_1000

// sampleDraw has a V# and then a T# in a table that user data 2 and 3 point at.
func sampleDraw(table ...uint32) *console.Live {
	live := &console.Live{UserData: []uint32{0, 0, 0x1000, 0xFFFF_0012}}
	live.Read = func(address uint64) (uint32, bool) {
		if i := (address - tableAddress) / 4; i < uint64(len(table)) {
			return table[i], true
		}
		return 0, false
	}
	return live
}

func tableWord(t *Tracker, i uint32) console.ExprID {
	low, high := t.Expr(console.Expr{Op: console.ExprUserData, Imm: 2}), t.Expr(console.Expr{Op: console.ExprUserData, Imm: 3})
	return t.Expr(console.Expr{Op: console.ExprLoad, A: low, B: high, Imm: 4 * i})
}

func newTracker(t *testing.T, state *console.State) *Tracker {
	tracker := new(Tracker)
	if err := tracker.Reset(state.Bytes()); err != nil {
		t.Fatal(err)
	}
	return tracker
}

func TestExpressions(t *testing.T) {
	const minus8 = 0xFFFFFFF8
	for _, c := range []struct {
		op         console.ExprOp
		a, b, want uint32
	}{
		{console.ExprAdd, minus8, 9, 1}, {console.ExprSub, 1, 9, minus8}, {console.ExprMul, minus8, minus8, 64},
		{console.ExprMulHigh, minus8, 16, 15}, {console.ExprAnd, 12, 10, 8}, {console.ExprOr, 12, 10, 14}, {console.ExprXor, 12, 10, 6},
		{console.ExprShiftLeft, 3, 33, 6}, {console.ExprShiftRight, minus8, 60, 15}, {console.ExprShiftRightSigned, minus8, 35, console.AllBits},
		{console.ExprEqual, 4, 4, 1}, {console.ExprEqual, 4, 5, 0}, {console.ExprLess, minus8, 1, 0}, {console.ExprLess, 1, minus8, 1},
		{console.ExprLessSigned, minus8, 1, 1}, {console.ExprSelect, 2, 7, 7}, {console.ExprSelect, 0, 7, 0},
		{console.ExprLoad, 0, 0xFFFF0000, 0}, {console.ExprLoad, 0x1007, 0x12, 55},
	} {
		r := contract.Reflection{Expressions: []console.Expr{{Op: console.ExprUserData}, {Op: console.ExprUserData, Imm: 1}, {Op: c.op, B: 1}}}
		live := sampleDraw(44, 55)
		live.UserData = []uint32{c.a, c.b}
		if values, err := r.Evaluate(nil, live); err != nil || values[2] != c.want {
			t.Errorf("%v(%#x, %#x) gave %#x, %v; want %#x", c.op, c.a, c.b, values, err, c.want)
		}
		if tracker := newTracker(t, &console.State{}); c.op != console.ExprLoad {
			id := tracker.Expr(console.Expr{Op: c.op, A: tracker.Const(c.a), B: tracker.Const(c.b)})
			if got, ok := tracker.Constant(id); !ok || got != c.want {
				t.Errorf("%v(%#x, %#x) folded to %#x, %v; want %#x", c.op, c.a, c.b, got, ok, c.want)
			}
		}
	}
}

func TestUnreadableMemoryIsAMiss(t *testing.T) {
	tracker, r := newTracker(t, &console.State{}), new(contract.Reflection)
	tracker.TableValue(tableWord(tracker, 2))
	tracker.Finish(r)
	_, err := r.Match(nil, sampleDraw(1, 2))
	if failed, ok := errors.AsType[*console.ReadError](err); !ok || failed.Address != tableAddress+8 {
		t.Errorf("got %v", err)
	}
}

func TestEveryKeyIsGuarded(t *testing.T) {
	for key := console.StateKey(0); key.Known(); key++ {
		tracker, r := newTracker(t, &console.State{}), &contract.Reflection{ISA: contract.GCN}
		draw := func(word uint32) *console.Live {
			live := sampleDraw(word)
			live.State.Set(key, 1, word)
			return live
		}
		good, bad := uint32(0xF5), uint32(0xF7)
		switch key {
		case console.KeyImageNumber:
			good, bad = 7<<26, 4<<26
			tracker.ImageNumber(contract.GCN, tableWord(tracker, 0), contract.Float)
		case console.KeyDescriptor:
			tracker.Read(key, uint32(tableWord(tracker, 0)), 0xF, 5)
		default:
			tracker.Read(key, 1, 0xF, 5)
		}
		tracker.Finish(r)
		if _, err := r.Match(nil, draw(good)); err != nil {
			t.Errorf("%v: %v", key, err)
		}
		_, err := r.Match(nil, draw(bad))
		if m, ok := errors.AsType[*console.Mismatch](err); !ok || m.Guard.Key != key {
			t.Errorf("%v: other state gave %v", key, err)
		}
		if _, err := r.Match(nil, sampleDraw()); err == nil {
			t.Errorf("%v: matched state that does not give the word", key)
		}
	}
}

func TestTrackerKeepsToItsFirstAnswer(t *testing.T) {
	var state console.State
	state.SetBits(console.KeyRsrc1, 0, 0x0F, 0x03)
	tracker, r := newTracker(t, &state), new(contract.Reflection)
	if got := tracker.Read(console.KeyRsrc1, 0, 0xFF, 0x5C); got != 0x53 {
		t.Errorf("supplied and guessed bits gave %#x", got)
	}
	if got := tracker.Read(console.KeyRsrc1, 0, 0xFF0, 0xAAA); got != 0xA50 {
		t.Errorf("a second guess gave %#x", got)
	}
	tracker.Finish(r)
	if want := []console.Guard{{Key: console.KeyRsrc1, Index: 0, Mask: 0xFFF, Value: 0xA53}}; !slices.Equal(r.Guards, want) {
		t.Errorf("guards are %v", r.Guards)
	}
}

// translateBuffer stands for a front end: it binds the V# in the table and asks for its stride.
func translateBuffer(t *testing.T, state *console.State, unused int) (r *contract.Reflection, stride uint32, folded bool) {
	tracker := newTracker(t, state)
	for i := range unused {
		tracker.Resource(console.Resource{Words: [8]console.ExprID{tableWord(tracker, uint32(100+i))}})
	}
	var buffer console.Resource
	for i := range uint32(4) {
		buffer.Words[i] = tableWord(tracker, i)
	}
	number := tracker.Resource(buffer)
	stride, folded = tracker.Folded(buffer.Words[1], 0x3FFF<<16)
	tracker.AddTableWord(console.TableWord{Source: console.FromBufferOffset, Index: number})
	tracker.TableValue(buffer.Words[2])
	r = &contract.Reflection{ISA: contract.GCN, Bindings: []contract.Binding{{Origin: contract.GuestBuffer, Register: number}}}
	tracker.Finish(r)
	return r, stride >> 16, folded
}

func TestLearnedLayoutFoldsAndHoldsNoAddress(t *testing.T) {
	open, _, folded := translateBuffer(t, &console.State{}, 0)
	if folded || open.Plan().GuardHash() != 0 {
		t.Fatalf("with no state, the guards are %v", open.Guards)
	}
	var first, moved, partial console.State
	open.Plan().Learn(&first, sampleDraw(0x4000, 12<<16|1, 10, 0x27FAC))
	open.Plan().Learn(&moved, sampleDraw(0x9000, 12<<16|7, 99, 0x27FAC))
	open.Plan().Learn(&partial, sampleDraw(0x4000))
	if !bytes.Equal(first.Bytes(), moved.Bytes()) || partial.Bytes() != nil {
		t.Errorf("learned %v, then %v, and from a cut table %v", first, moved, partial)
	}
	fixed, stride, _ := translateBuffer(t, &first, 0)
	renumbered, _, _ := translateBuffer(t, &first, 3)
	if stride != 12 || fixed.Plan().GuardHash() == 0 || !reflect.DeepEqual(fixed, renumbered) {
		t.Errorf("stride %d in %+v; with unused resources %+v", stride, fixed, renumbered)
	}
	if _, err := fixed.Match(nil, sampleDraw(0x4000, 16<<16|1, 10, 0x27FAC)); err == nil {
		t.Error("another stride matched")
	}
	values, err := fixed.Match(nil, sampleDraw(0x9000, 12<<16|7, 99, 0x27FAC))
	if err != nil {
		t.Fatal(err)
	}
	want := []byte{24, 0, 0, 0, 99, 0, 0, 0, 15: 0}
	if table := fixed.AppendTable(nil, values, []uint32{24}); !bytes.Equal(table, want) {
		t.Errorf("the table is %v", table)
	}
	d := fixed.Resources[0].Descriptor(values)
	if address, size := d.BufferRange(contract.GCN); address != 0x7_0000_9000 || size != 12*99 {
		t.Errorf("the buffer has %d bytes at %#x", size, address)
	}
}

func TestImageNumber(t *testing.T) {
	for format, want := range map[uint32]contract.Number{
		0: contract.Float, 1: contract.Float, 5: contract.Uint, 6: contract.Sint, 20: contract.Uint, 21: contract.Sint, 22: contract.Float, 56: contract.Float, 60: contract.Uint,
		63: contract.Sint, 64: contract.Float, 71: contract.Float, 75: contract.Uint, 76: contract.Sint, 77: contract.Float, 130: contract.Float, 133: contract.Float, 169: contract.Float,
	} {
		if got := console.ImageNumber(contract.RDNA2, format<<20|1<<31); got != want {
			t.Errorf("RDNA format %d is %v, want %v", format, got, want)
		}
	}
	for number, want := range []contract.Number{contract.Float, contract.Float, contract.Float, contract.Float, contract.Uint, contract.Sint, contract.Float, contract.Float, contract.Float, contract.Float} {
		if got := console.ImageNumber(contract.GCN, uint32(number)<<26|10<<20); got != want {
			t.Errorf("GCN number format %d is %v, want %v", number, got, want)
		}
	}
}

func TestPageMap(t *testing.T) {
	var m console.PageMap
	m.Map(0xFFFF_8123_4567_89AB, 0x1_0000_0040)
	w := m.Words()
	leaf := w[w[0x812]+0x1A2]
	if low, high := w[leaf+2*0x59E], w[leaf+2*0x59E+1]; low != 0x40 || high != 1 || w[0] != 0 {
		t.Errorf("the entry is %#x:%#x", high, low)
	}
}

func TestStateFileRoundTrips(t *testing.T) {
	live := sampleDraw(0x4000, 12<<16|1, 10, 0x27FAC, 5)
	for key := console.KeyWaveSize; key <= console.KeyStepRate; key++ {
		live.State.Set(key, 0, 32+uint32(key))
	}
	live.State.Set(console.KeyPSInputCntl, 5, 0x405)
	live.State.Set(console.KeyColorNumber, 1, uint32(contract.Sint))
	live.State.Set(console.KeyHostSubgroupSize, 0, 8)
	live.State.SetFetchLayout([]console.FetchAttribute{{VGPR: 4, Components: 3, Slot: 2, IndexVGPR: 3, TableSGPR: 2}})
	entry, _, _ := translateBuffer(t, &console.State{}, 0)
	data, err := json.Marshal(statefile.New(contract.GCN, contract.Vertex, live, entry))
	if err != nil {
		t.Fatal(err)
	}
	var file statefile.StateFile
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	back, err := file.Live()
	if err != nil {
		t.Fatal(err)
	}
	want, _ := entry.Evaluate(nil, live)
	got, err := entry.Evaluate(nil, back)
	if err != nil || !slices.Equal(got, want) || !bytes.Equal(back.State.Bytes(), live.State.Bytes()) {
		t.Errorf("%s gave %v, %v, %v", data, back.State, got, err)
	}
	if _, leaked := back.Read(tableAddress + 16); leaked {
		t.Error("the file holds memory that no expression reads")
	}
}

func FuzzState(f *testing.F) {
	var seed console.State
	seed.Set(console.KeyRsrc1, 0, 7)
	seed.SetBits(console.KeyDescriptor, 99, 0xF0, 0x90)
	f.Add(seed.Bytes())
	f.Add([]byte{0, 3, 0x84, 0xC0, 0, 0x20, 0x0C, 0xE0, 0, 4, 2, 0x80, 0, 0x20, 0x80, 0xBE})
	f.Fuzz(func(t *testing.T, data []byte) {
		var s console.State
		if s.UnmarshalBinary(data) == nil && !bytes.Equal(s.Bytes(), data) {
			t.Errorf("%x and %x are the same state", data, s.Bytes())
		}
		s.Reset()
		if s.SetFetchCode(data) {
			if code := newTracker(t, &s).AppendFetchCode(nil); len(code) == 0 || !bytes.HasPrefix(data, code) {
				t.Errorf("the fetch shader %x became %x", data, code)
			}
		}
	})
}
