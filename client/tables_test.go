package client

import (
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// pointerIn returns the first two expressions of a reflection: a pointer in user data.
func pointerIn(more ...console.Expr) []console.Expr {
	return append([]console.Expr{{Op: console.ExprUserData}, {Op: console.ExprUserData, Imm: 1}}, more...)
}

func drawWith(shader string, userData ...uint32) Query {
	return Query{Shader: idOf(shader), Live: &console.Live{UserData: userData, Read: guestMemory}}
}

func TestAStalePointerIsNoMiss(t *testing.T) {
	const mapped, unmapped = 0x1000, 61 * 4
	word, _ := guestMemory(mapped)
	followed := contract.Reflection{
		Expressions: pointerIn(
			console.Expr{Op: console.ExprLoad, A: 0, B: 1},
			console.Expr{Op: console.ExprOr, A: 2, B: 0},
			console.Expr{Op: console.ExprSelect, A: 1, B: 3, C: 0}),
		Guards: []console.Guard{{Key: console.KeyDescriptor, Index: 3, Mask: console.AllBits, Value: word | mapped}},
	}
	marked, beside := followed, followed
	marked.Guards = []console.Guard{followed.Guards[0], console.MayBeStale(0)}
	beside.Guards = []console.Guard{{Key: console.KeyDescriptor, Index: 4, Mask: 1, Value: 1}, console.MayBeStale(0)}
	r := openBoth(t, build(t, ours, sample{"always", "A", followed, nil}, sample{"maybe", "B", marked, nil}, sample{"beside", "C", beside, nil}), anyDevice)

	r.wantMiss(drawWith("always", unmapped), Unreadable, "0xf4 cannot be read")
	if entry := r.wantModule(drawWith("maybe", unmapped), "B"); entry.Values[3] != 0 {
		t.Errorf("the values are %x", entry.Values)
	}
	r.wantModule(drawWith("maybe", mapped), "B")
	r.wantMiss(drawWith("maybe", mapped+4), GuardFailed, "descriptor[3]")
	r.wantMiss(drawWith("beside", unmapped), GuardFailed, "descriptor[4]") // the choice does not take the absent word
}

func TestTablesInBothReaders(t *testing.T) {
	const address, stride, records = 0x1000, 48, 9
	var kinds uint32
	for at := uint64(address); at < address+records*stride; at += stride {
		var words [4]uint32
		whole := true
		for i := range words {
			word, mapped := guestMemory(at + 4*uint64(i))
			words[i], whole = word, whole && mapped
		}
		if class := map[uint32]uint32{4: 8, 5: 16}[words[1]>>26&15]; whole && words[3]>>28 >= 8 {
			kinds |= 1 << (class + words[3]>>28 - 8)
		}
	}
	table := contract.Reflection{
		ISA: contract.GCN,
		Expressions: pointerIn(
			console.Expr{Op: console.ExprUserData, Imm: 2},
			console.Expr{Op: console.ExprTableKinds, A: 0, B: 1, C: 2, Imm: uint32(contract.GCN)}),
		Resources: []console.Resource{{Kind: console.ImageTable, Words: [8]console.ExprID{0, 1, 2}}},
		Guards: []console.Guard{
			{Key: console.KeyClientBinds, Mask: console.BindsTables, Value: console.BindsTables},
			{Key: console.KeyDescriptor, Index: 3, Mask: ^kinds},
		},
	}
	r := openBoth(t, build(t, ours, sample{"s", "A", table, nil}), anyDevice)
	draw := func(records uint32) Query {
		q := drawWith("s", address, stride<<16, records)
		q.Live.State.Set(console.KeyClientBinds, 0, console.BindsTables)
		return q
	}
	if entry := r.wantModule(draw(records), "A"); kinds == 0 || entry.Values[3] != kinds {
		t.Errorf("the kinds are %#x, want %#x", entry.Values[3], kinds)
	}
	r.wantMiss(draw(400), GuardFailed, "descriptor[3]")
	r.wantMiss(draw(console.MaxTableRecords+1), GuardFailed, "not 0x80000000")
	r.wantMiss(drawWith("s", address, stride<<16, records), GuardFailed, "client_binds[0] & 0x1 to be 0x1, which the live state does not give")
}
