package contract

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// ReflectionFormat numbers the encoding of docs/reference/reflection-format.md.
const ReflectionFormat = 1

// AppendBinary appends the binary form of r. It never fails.
func (r *Reflection) AppendBinary(dst []byte) ([]byte, error) {
	c := codec{data: append(dst, ReflectionFormat)}
	r.code(&c)
	return c.data, nil
}

// MarshalBinary returns the binary form of r. It never fails.
func (r *Reflection) MarshalBinary() ([]byte, error) { return r.AppendBinary(nil) }

var errReflection = errors.New("reflection is damaged")

// UnmarshalBinary reads the binary form, which must fill data. It overwrites and reuses
// the lists of r, and keeps no reference to data.
func (r *Reflection) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return errReflection
	}
	if data[0] != ReflectionFormat {
		return fmt.Errorf("reflection has format %d; this version reads format %d", data[0], ReflectionFormat)
	}
	c := codec{data: data[1:], reading: true}
	r.code(&c)
	if c.damaged || len(c.data) != 0 {
		return errReflection
	}
	return r.Validate()
}

// code lists the fields once, for both directions.
func (r *Reflection) code(c *codec) {
	numbers(c, &r.Contract)
	numbers(c, &r.ISA)
	numbers(c, &r.Stage)
	numbers(c, &r.Vulkan)
	c.features(&r.Features)
	for i := range length(c, &r.Expressions) {
		e := &r.Expressions[i]
		numbers(c, &e.Op)
		numbers(c, &e.A, &e.B, &e.C)
		numbers(c, &e.Imm)
	}
	for i := range length(c, &r.Guards) {
		g := &r.Guards[i]
		numbers(c, &g.Key)
		numbers(c, &g.Index, &g.Mask, &g.Value)
	}
	for i := range length(c, &r.Resources) {
		numbers(c, &r.Resources[i].Kind)
		array(c, r.Resources[i].Words[:])
	}
	for i := range length(c, &r.Table) {
		numbers(c, &r.Table[i].Source)
		numbers(c, &r.Table[i].Index)
		numbers(c, &r.Table[i].Word)
	}
	for i := range length(c, &r.Bindings) {
		r.Bindings[i].code(c)
	}
	for i := range length(c, &r.Inputs) {
		r.Inputs[i].code(c)
	}
	for i := range length(c, &r.Outputs) {
		r.Outputs[i].code(c)
	}
	numbers(c, &r.PushConstants.Offset, &r.PushConstants.Size)
	for i := range length(c, &r.SpecConstants) {
		s := &r.SpecConstants[i]
		numbers(c, &s.ID)
		numbers(c, &s.Meaning)
		numbers(c, &s.Default)
	}
	for i := range length(c, &r.Interfaces) {
		numbers(c, &r.Interfaces[i].Slot, &r.Interfaces[i].Count)
	}
	r.codeWorkgroups(c)
	r.Geometry.code(c)
	if t := &r.Tessellation; present(c, t) {
		numbers(c, &t.Domain)
		numbers(c, &t.Spacing)
		numbers(c, &t.Output)
		numbers(c, &t.InputPoints, &t.OutputPoints)
	}
}

// codeWorkgroups moves three groups, which share one number that says which of them follow.
func (r *Reflection) codeWorkgroups(c *codec) {
	compute, mesh, sizes := isSet(c, &r.Compute), isSet(c, &r.Mesh), isSet(c, &r.SubgroupSize)
	c.flags(&compute, &mesh, &sizes)
	if compute {
		array(c, r.Compute.WorkgroupSize[:])
		numbers(c, &r.Compute.SharedBytes)
	}
	if mesh {
		numbers(c, &r.Mesh.Output)
		numbers(c, &r.Mesh.MaxVertices, &r.Mesh.MaxPrimitives, &r.Mesh.PayloadBytes)
	}
	if sizes {
		numbers(c, &r.SubgroupSize.Least, &r.SubgroupSize.Most, &r.SubgroupSize.Preferred)
	}
}

func (g *GeometryInfo) code(c *codec) {
	follows, hasTargets := isSet(c, g), isSet(c, &g.CaptureTargets)
	c.flags(&follows, &g.SplitOutputs, &hasTargets)
	if follows {
		numbers(c, &g.Input, &g.Output)
		numbers(c, &g.MaxVertices, &g.Instances)
		array(c, g.CaptureStrides[:])
	}
	for i := 0; hasTargets && i < len(g.CaptureTargets); i++ {
		t := &g.CaptureTargets[i]
		numbers(c, &t.Resource, &t.Counter, &t.Unit)
	}
}

func (b *Binding) code(c *codec) {
	numbers(c, &b.Set, &b.Binding)
	numbers(c, &b.Type)
	numbers(c, &b.Count)
	numbers(c, &b.Origin)
	numbers(c, &b.Space, &b.Register)
	numbers(c, &b.Dimension)
	numbers(c, &b.Number)
	c.flags(&b.Reads, &b.Writes, &b.Atomics, &b.Compares)
	numbers(c, &b.Stride, &b.MinSize)
	numbers(c, &b.Offsets)
	numbers(c, &b.Slot)
}

func (v *Variable) code(c *codec) {
	c.text(&v.Semantic)
	numbers(c, &v.SemanticIndex)
	c.position(&v.Register)
	numbers(c, &v.Mask)
	numbers(c, &v.Type)
	c.position(&v.Location)
	numbers(c, &v.Builtin)
	numbers(c, &v.Interpolation)
	c.flags(&v.Patch)
	numbers(c, &v.Stream)
	numbers(c, &v.CaptureOffset)
}

// A codec moves fields to or from a run of unsigned LEB128 numbers. Writing never stores
// to a field, so several goroutines may write one reflection.
type codec struct {
	data    []byte // what is written so far, or is left to read
	reading bool
	damaged bool
}

type unsigned interface{ ~uint8 | ~uint32 | ~uint64 }

func numbers[T unsigned](c *codec, fields ...*T) {
	for _, field := range fields {
		if !c.reading {
			c.data = binary.AppendUvarint(c.data, uint64(*field))
			continue
		}
		v, n := binary.Uvarint(c.data)
		if n <= 0 || uint64(T(v)) != v {
			c.damaged, v, n = true, 0, len(c.data)
		}
		*field, c.data = T(v), c.data[n:]
	}
}

func array[T unsigned](c *codec, fields []T) {
	for i := range fields {
		numbers(c, &fields[i])
	}
}

// count moves the number of the things that follow. Each takes a byte at least.
func (c *codec) count(n int) int {
	v := uint32(n)
	numbers(c, &v)
	if c.reading && uint64(v) > uint64(len(c.data)) {
		c.damaged, c.data = true, nil
		return 0
	}
	return int(v)
}

// length moves the length of a list, and returns it.
func length[T any](c *codec, list *[]T) int {
	n := c.count(len(*list))
	if c.reading {
		*list = slices.Grow((*list)[:0], n)[:n]
	}
	return n
}

// present moves whether a group of fields is other than zero, and so follows.
func present[T comparable](c *codec, group *T) bool {
	follows := isSet(c, group)
	c.flags(&follows)
	return follows
}

// isSet reports whether a group is other than zero. One that is about to be read is cleared first.
func isSet[T comparable](c *codec, group *T) bool {
	var zero T
	if c.reading {
		*group = zero
	}
	return *group != zero
}

func (c *codec) flags(fields ...*bool) {
	var set uint32
	for i, field := range fields {
		if *field {
			set |= 1 << i
		}
	}
	numbers(c, &set)
	if c.reading {
		for i, field := range fields {
			*field = set>>i&1 != 0
		}
		c.damaged = c.damaged || set>>len(fields) != 0
	}
}

func (c *codec) features(field *FeatureSet) {
	if !c.reading {
		c.data = field.appendNumber(c.data)
		return
	}
	set, size := readFeatures(c.data)
	if size == 0 {
		c.damaged, size = true, len(c.data)
	}
	*field, c.data = set, c.data[size:]
}

// position moves a number that may be -1.
func (c *codec) position(field *int32) {
	v := uint32(*field) + 1
	numbers(c, &v)
	if c.reading {
		*field = int32(v - 1)
	}
}

func (c *codec) text(field *string) {
	n := c.count(len(*field))
	if !c.reading {
		c.data = append(c.data, *field...)
		return
	}
	if *field != string(c.data[:n]) {
		*field = string(c.data[:n])
	}
	c.data = c.data[n:]
}
