package capture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"shadercache/capture/schema"
)

// A structure is stored as a mask of the members that are not zero, and then those members. Bit 0
// is the chain. Only sTypes and the order of members go into this, and Vulkan never changes either.

var (
	errMalformed    = errors.New("the object is malformed")
	errNotCanonical = errors.New("the object is not in canonical form")
)

// Encode puts a create-info into canonical form, in place, checks it, and returns its object.
func (i *Info) Encode() (Object, error) {
	kind := createInfos[i.Type]
	if kind == 0 {
		return nil, fmt.Errorf("a %s makes no object", i.Type.Name)
	}
	canonicalize(i)
	if err := check(i); err != nil {
		return nil, err
	}
	o := append(make(Object, 0, 512), formatVersion, byte(kind))
	o = appendTyped(o, i)
	if len(o) > MaxObjectSize {
		return nil, limitError("bytes", uint64(len(o)), MaxObjectSize)
	}
	return o, nil
}

func appendTyped(b []byte, i *Info) []byte {
	return appendInfo(binary.AppendUvarint(b, uint64(i.Type.SType)), i)
}

func appendInfo(b []byte, i *Info) []byte {
	present := uint64(min(len(i.Chain), 1))
	for n := range i.Values {
		if !i.Values[n].isZero() {
			present |= 2 << n
		}
	}
	b = binary.AppendUvarint(b, present)
	if len(i.Chain) > 0 {
		b = binary.AppendUvarint(b, uint64(len(i.Chain)))
	}
	for _, next := range i.Chain {
		b = appendTyped(b, next)
	}
	for n := range i.Values {
		switch v := &i.Values[n]; {
		case v.Number != 0:
			b = binary.AppendUvarint(b, v.Number)
		case len(v.Data) > 0:
			b = appendBytes(b, v.Data)
		case len(v.Structs) > 0:
			b = binary.AppendUvarint(b, uint64(len(v.Structs)))
			for _, inner := range v.Structs {
				b = appendInfo(b, inner)
			}
		}
	}
	return b
}

func appendBytes(b, data []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(data))), data...)
}

// Decode returns the create-info of an object that is neither a module nor a variant, after every
// check that needs no other object. The result shares no memory with o.
func (o Object) Decode() (*Info, error) {
	kind := o.Kind()
	if kind == 0 || len(o) > MaxObjectSize {
		return nil, errMalformed
	}
	d := decoder{rest: bytes.Clone(o[2:])}
	sType := d.number()
	for t, made := range createInfos {
		if made == kind && uint64(t.SType) == sType {
			return d.createInfo(t, o)
		}
	}
	return nil, fmt.Errorf("the %v has no create-info", kind)
}

// After an error a decoder reads zeros, so that its loops end.
type decoder struct {
	rest       []byte
	structures int
	err        error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err, d.rest = err, nil
	}
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.fail(errMalformed)
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// count reads a number of things that each take a byte or more.
func (d *decoder) count() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.fail(errMalformed)
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.count()
	data := d.rest[:n:n]
	d.rest = d.rest[n:]
	return data
}

func (d *decoder) createInfo(t *schema.Struct, whole Object) (*Info, error) {
	info := d.info(t)
	if d.err != nil {
		return nil, d.err
	}
	again, err := info.Encode()
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(again, whole) {
		return nil, errNotCanonical
	}
	return info, nil
}

func (d *decoder) info(t *schema.Struct) *Info {
	d.structures++
	if d.structures > MaxStructures {
		d.fail(errTooManyStructures)
	}
	info := &Info{Type: t, Values: make([]Value, len(t.Members))}
	present := d.number()
	if bits.Len64(present) > len(t.Members)+1 {
		d.fail(errMalformed)
	}
	if present&1 != 0 {
		info.Chain = d.chain(t)
	}
	for n := range t.Members {
		if present&(2<<n) != 0 {
			info.Values[n] = d.value(&t.Members[n])
		}
	}
	return info
}

func (d *decoder) chain(base *schema.Struct) (chain []*Info) {
	for range d.count() {
		sType := uint32(d.number())
		t := base.Extension(sType)
		if t == nil {
			d.fail(&UnknownError{base, sType})
			break
		}
		chain = append(chain, d.info(t))
	}
	return chain
}

func (d *decoder) value(m *schema.Member) (v Value) {
	switch {
	case m.Type == schema.Structure:
		for n := d.count(); n > 0 && d.err == nil; n-- {
			v.Structs = append(v.Structs, d.info(m.Struct))
		}
	case m.Shape == schema.Single && m.Type != schema.Reference:
		v.Number = d.number()
	default:
		v.Data = d.bytes()
	}
	return v
}
