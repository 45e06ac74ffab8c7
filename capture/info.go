package capture

import (
	"math"
	"slices"

	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// An Info is a decoded Vulkan structure, such as an object's create-info.
//
// Its methods take the members' names in C, and panic on one that the structure lacks. Those that
// read take a nil Info for a structure of zeros.
type Info struct {
	Type   *schema.Struct
	Values []Value // one for each of Type.Members
	Chain  []*Info // what pNext leads to; these have no chains of their own
}

// A Value is the content of a member, in one of its fields. If all are empty, the member is zero,
// a null pointer or a null handle.
type Value struct {
	// Number holds the bits of a Single number.
	Number uint64
	// Data holds numbers as C lays them out, text without its final zero, or the IDs that
	// handles stand for. In a list, a null handle is the zero ID.
	Data []byte
	// Structs holds structures. In a union, only the member in use has one.
	Structs []*Info
}

const idSize = len(contract.ID{})

func (v *Value) isZero() bool { return v.Number == 0 && len(v.Data) == 0 && len(v.Structs) == 0 }

// Len is the number of elements in Data or Structs.
func (v *Value) Len(m *schema.Member) int {
	if m.Type == schema.Structure {
		return len(v.Structs)
	}
	return len(v.Data) / storedSize(m)
}

// storedSize is that of an element in Data.
func storedSize(m *schema.Member) int {
	if m.Type == schema.Reference {
		return idSize
	}
	return m.ElementSize()
}

// New returns a structure of zeros.
func New(t *schema.Struct) *Info {
	info := &Info{Type: t, Values: make([]Value, len(t.Members))}
	for i := range t.Members {
		if !t.Union {
			info.Values[i] = zeroValue(&t.Members[i])
		}
	}
	return info
}

// Numbers gives members by name. A float is given by its bits.
type Numbers map[string]uint32

// NewWith returns a structure that has the given numbers, and zeros besides.
func NewWith(t *schema.Struct, numbers Numbers) *Info {
	info := New(t)
	for member, n := range numbers {
		info.Set(member, uint64(n))
	}
	return info
}

func zeroValue(m *schema.Member) Value {
	switch {
	case m.Shape == schema.Array:
		return Value{Data: make([]byte, m.Len*m.ElementSize())}
	case m.Shape == schema.Single && m.Type == schema.Structure:
		return Value{Structs: []*Info{New(m.Struct)}}
	}
	return Value{}
}

// Get returns a member's value.
func (i *Info) Get(member string) Value {
	if i == nil {
		return Value{}
	}
	return i.Values[i.Type.Index(member)]
}

// Uint returns a number, or a float's bits.
func (i *Info) Uint(member string) uint64 { return i.Get(member).Number }

// Text returns a string.
func (i *Info) Text(member string) string { return string(i.Get(member).Data) }

// Structs returns the elements of a list of structures.
func (i *Info) Structs(member string) []*Info { return i.Get(member).Structs }

// Struct returns the structure that a member holds or points to, or nil.
func (i *Info) Struct(member string) *Info {
	if structs := i.Structs(member); len(structs) > 0 {
		return structs[0]
	}
	return nil
}

// Words returns the elements of a member that has 32-bit numbers.
func (i *Info) Words(member string) []uint32 {
	data := i.Get(member).Data
	words := make([]uint32, len(data)/4)
	for n := range words {
		words[n] = le.Uint32(data[4*n:])
	}
	return words
}

// IDs returns the names that a member's handles stand for.
func (i *Info) IDs(member string) (ids []contract.ID) {
	for id := range slices.Chunk(i.Get(member).Data, idSize) {
		ids = append(ids, contract.ID(id))
	}
	return ids
}

// ID returns the name that a handle stands for, or the zero ID.
func (i *Info) ID(member string) (id contract.ID) {
	copy(id[:], i.Get(member).Data)
	return id
}

// Has reports whether a number, a pointer or a handle is other than zero.
func (i *Info) Has(member string) bool {
	v := i.Get(member)
	return !v.isZero()
}

// Find returns the structure of a type in the chain, or nil.
func (i *Info) Find(t *schema.Struct) *Info {
	if i != nil {
		for _, next := range i.Chain {
			if next.Type == t {
				return next
			}
		}
	}
	return nil
}

// Set sets a number. Like the other setters, it returns i.
func (i *Info) Set(member string, n uint64) *Info { return i.put(member, Value{Number: n}) }

// SetFloat sets a float.
func (i *Info) SetFloat(member string, f float32) *Info {
	return i.Set(member, uint64(math.Float32bits(f)))
}

// SetData sets text or bytes. Like the other setters of lists, it sets their count too.
func (i *Info) SetData(member string, data []byte) *Info { return i.put(member, Value{Data: data}) }

// SetWords sets a member that has 32-bit numbers.
func (i *Info) SetWords(member string, words ...uint32) *Info {
	data := make([]byte, 0, 4*len(words))
	for _, w := range words {
		data = le.AppendUint32(data, w)
	}
	return i.SetData(member, data)
}

// SetIDs sets a handle, or a list of them.
func (i *Info) SetIDs(member string, ids ...contract.ID) *Info {
	var data []byte
	for _, id := range ids {
		data = append(data, id[:]...)
	}
	return i.SetData(member, data)
}

// SetStructs sets a structure, or a list of them.
func (i *Info) SetStructs(member string, structs ...*Info) *Info {
	return i.put(member, Value{Structs: structs})
}

func (i *Info) put(member string, v Value) *Info {
	at := i.Type.Index(member)
	i.Values[at] = v
	if m := &i.Type.Members[at]; m.Shape == schema.List && m.Per == 0 {
		i.Set(m.Count, uint64(v.Len(m)))
	}
	return i
}

// Extend adds structures to the chain.
func (i *Info) Extend(next ...*Info) *Info {
	i.Chain = append(i.Chain, next...)
	return i
}

// Clear makes members zero or null, and leaves the counts of lists. On a nil Info it does nothing.
func (i *Info) Clear(members ...string) {
	if i == nil {
		return
	}
	for _, member := range members {
		at := i.Type.Index(member)
		i.Values[at] = zeroValue(&i.Type.Members[at])
	}
}

// Remove takes the structures of a type out of the chain.
func (i *Info) Remove(t *schema.Struct) {
	i.Chain = slices.DeleteFunc(i.Chain, func(next *Info) bool { return next.Type == t })
}

// Walk visits a structure, and then all that it holds, points to or has in its chain.
func (i *Info) Walk(visit func(*Info)) {
	visit(i)
	for n := range i.Values {
		for _, inner := range i.Values[n].Structs {
			inner.Walk(visit)
		}
	}
	for _, next := range i.Chain {
		next.Walk(visit)
	}
}

// References returns each object that a structure refers to, once.
func (i *Info) References() (references []Reference) {
	seen := map[Reference]bool{}
	i.Walk(func(inner *Info) {
		for n := range inner.Type.Members {
			m := &inner.Type.Members[n]
			if m.Type != schema.Reference {
				continue
			}
			for _, id := range inner.IDs(m.Name) {
				r := Reference{KindOf(m.Handle), id}
				if id != (contract.ID{}) && !seen[r] {
					seen[r] = true
					references = append(references, r)
				}
			}
		}
	})
	return references
}
