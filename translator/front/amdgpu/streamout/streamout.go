// Package streamout finds how a PS5 primitive shader lays out its stream-out.
//
// No register describes that. A group adds the size of its primitives to a counter in GDS for each
// buffer, in the order that ds_ordered_count keeps, and stores its vertices at what the counters held.
// So each address is a multiple of a counter, plus a multiple of the buffer's stride, plus a constant.
// Find writes addresses and amounts as such sums, by symbolic evaluation, and reads the layout off
// their factors. It refuses a program that writes memory in any way that it cannot account for.
package streamout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
)

// MaxBuffers is how many a program may fill.
const MaxBuffers = launch.StreamOutBuffers

// A Layout is a program's stream-out.
type Layout struct {
	Buffers  []*Buffer // in the order of their counters
	Streams  uint32
	BufferOf map[*program.Inst]*Buffer // by store
}

// A Buffer is a V# that gets a record for each vertex of a stream's primitives.
type Buffer struct {
	contract.CaptureTarget
	Stride      uint32   // of a record, in bytes
	Words       []uint32 // those of a record that are written, in order
	IndexStride uint32   // the V#'s, if a store has an index
	Stream      uint32   // counted from 0, in the order of the buffers

	vsharp  *descriptor.Descriptor
	counter unknown
	stores  []store
}

// A store's place is its address, less the part that the counter gives.
type store struct {
	*program.Inst
	place sum
}

// Addend returns the operand that an instruction adds to a counter.
func Addend(in *program.Inst) isa.Operand {
	if in.Op.Does == isa.OrderedCount {
		return in.Src[0]
	}
	return in.Src[1]
}

type finder struct {
	evaluator
	Layout
	state   *gpustate.Tracker
	corners uint32
	pinned  []descriptor.Expr // those that a guard has fixed
}

// Find returns nil for a program with no stream-out of its own. An error is a *contract.Refusal.
func Find(p *program.Program, start *launch.Launch, descriptors *descriptor.Table, state *gpustate.Tracker) (*Layout, error) {
	if p.Gen != isa.RDNA2 || start.Stage != contract.Geometry || !p.Does(isa.OrderedCount) {
		return nil, nil
	}
	f := &finder{
		evaluator: evaluator{Program: p, descriptors: descriptors, results: map[result]sum{}, effort: maxEffort},
		Layout:    Layout{BufferOf: map[*program.Inst]*Buffer{}}, state: state, corners: start.Geometry.Corners(),
	}
	for in := range p.All {
		if (in.Op.Family == isa.MUBUF || in.Op.Family == isa.MTBUF) && (in.Op.Does == isa.Store || in.Op.Does == isa.StoreFormat) {
			if err := f.addStore(in); err != nil {
				return nil, err
			}
		}
	}
	for in := range p.All {
		if err := f.checkBeside(in); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(f.Buffers, func(a, b *Buffer) int { return cmp.Compare(a.Counter, b.Counter) })
	for i, b := range f.Buffers {
		if err := f.measure(b); err != nil {
			return nil, err
		}
		if err := f.joinStream(b, f.Buffers[:i], start.Geometry.Amplifies); err != nil {
			return nil, err
		}
	}
	if err := f.checkSwitches(start.Geometry.Amplifies); err != nil {
		return nil, err
	}
	if f.effort <= 0 || len(f.results) >= maxResults {
		return nil, contract.Refuse(contract.TooLarge, 0, "", "the addresses of its stream-out take too many steps to follow")
	}
	return &f.Layout, nil
}

func (f *finder) addStore(in *program.Inst) error {
	vsharp := &f.descriptors.Of(in).Main
	if f.descriptors.Of(in).InScratch {
		return nil
	}
	const swizzles = 1 << 31
	if !vsharp.Bound || f.descriptors.AddsLane(vsharp) || f.state.Read(console.KeyDescriptor, uint32(vsharp.Words[1]), swizzles, 0) != 0 {
		return in.Refuse(contract.Unsupported, "stream-out is translated only to a V# that can be traced, and is not swizzled")
	}
	at := slices.IndexFunc(f.Buffers, func(b *Buffer) bool { return b.Resource == vsharp.Resource })
	if at < 0 {
		at, f.Buffers = len(f.Buffers), append(f.Buffers, &Buffer{CaptureTarget: contract.CaptureTarget{Resource: vsharp.Resource}, vsharp: vsharp})
	}
	b := f.Buffers[at]
	place := f.address(in, b)
	var counters []unknown
	for u := range place.terms {
		if u.kind == taken {
			counters = append(counters, u)
		}
	}
	if len(counters) != 1 || place.has(perDraw) {
		return in.Refuse(contract.Unsupported, "with stream-out, a buffer's store is translated only at the place that a counter in GDS gives")
	}
	counter, unit := counters[0], place.terms[counters[0]]
	if b.stores == nil {
		b.counter, b.Counter, b.Unit = counter, counter.counter, unit
	}
	shares := slices.ContainsFunc(f.Buffers, func(other *Buffer) bool { return other != b && other.Counter == b.Counter })
	if shares || counter.maker != b.counter.maker || counter.counter != b.Counter || unit != b.Unit || at >= MaxBuffers {
		return in.Refuse(contract.Unsupported, "stream-out is translated only to %d buffers, each with a counter of its own that one instruction takes", MaxBuffers)
	}
	b.stores, f.BufferOf[in] = append(b.stores, store{in, place.plus(just(counter).times(-unit))}), b
	return nil
}

func (f *finder) address(in *program.Inst, b *Buffer) sum {
	address, next := f.operand(in, in.SOffset, anyLane).plus(constant(uint32(in.Imm))), in.Addr
	if in.Has(isa.IdxEn) {
		// A play log takes a stride only from a guard of this form.
		stride := f.state.Expr(console.Expr{Op: console.ExprShiftRight, A: b.vsharp.Words[1], B: f.state.Const(16)})
		b.IndexStride = f.state.Read(console.KeyDescriptor, uint32(stride), 1<<descriptor.StrideBits-1, f.reach(b))
		address, next = address.plus(f.operand(in, next, anyLane).times(b.IndexStride)), next+1
	}
	if in.Has(isa.OffEn) {
		address = address.plus(f.operand(in, next, anyLane))
	}
	return address
}

// reach guesses a V#'s stride, as the end of the words at constant offsets.
func (f *finder) reach(b *Buffer) (end uint32) {
	for in := range f.All {
		if vsharp := &f.descriptors.Of(in).Main; vsharp.Bound && vsharp.Resource == b.Resource {
			end = max(end, uint32(in.Imm)+4*uint32(in.Channels()))
		}
	}
	return end
}

// checkBeside allows the other writes that stream-out comes with: the additions that only keep the
// order, and those that count for a query or give back what did not fit.
func (f *finder) checkBeside(in *program.Inst) error {
	op, inGDS := in.Op, in.AccessesDS() && in.Has(isa.GDS)
	isSum := op.Does == isa.Atomic && op.Dst == isa.U32 && (op.Arg == isa.AtomicAdd || op.Arg == isa.AtomicSub)
	takes := slices.ContainsFunc(f.Buffers, func(b *Buffer) bool { return b.counter.maker == in })
	switch {
	case !in.ChangesMemory() && !inGDS || f.BufferOf[in] != nil || f.descriptors.Of(in).InScratch || op.Family == isa.SCRATCH:
	case op.Does == isa.OrderedCount && len(f.Buffers) == 0:
		return in.Refuse(contract.Unsupported, "in a draw, waves are put in order only for stream-out")
	case op.Does == isa.OrderedCount && in.Ordered().Operation == isa.OrderedAdd && (takes || f.operand(in, Addend(in), anyLane).is(0)):
	case isSum && (in.Dst == isa.None || takes && op.Arg == isa.AtomicAdd):
	default:
		return in.Refuse(contract.Unsupported, "beside stream-out, memory and GDS are translated only as they are added to")
	}
	return nil
}

// measure takes the stride from what is added to the counter. That is a number of primitives times
// their size, unless user data has the corners of a primitive, which are then a factor of their own.
func (f *finder) measure(b *Buffer) error {
	const maxStride = 4 * launch.VertexWords
	taker := b.counter.maker
	amount := f.operand(taker, Addend(taker), b.counter.lane).times(b.Unit)
	corners := f.corners
	if amount.has(scaled) {
		corners = 1
	}
	if err := f.pinCorners(amount, taker); err != nil {
		return err
	}
	size := amount.divisor()
	b.Stride = size / corners
	if amount.isConstant() || size%(4*corners) != 0 || b.Stride > maxStride {
		return taker.Refuse(contract.Unsupported, "what it adds is not a number of primitives, with vertices of up to %d bytes", maxStride)
	}
	written := map[uint32]bool{} // the bytes, from the first corner on, at which words start
	byCorner := false
	for _, s := range b.stores {
		const mostCorners = 3
		step, end := s.place.step(), uint64(s.place.constant)+4*uint64(s.Channels())
		if step != 0 && step != size && step != b.Stride || s.place.constant%4 != 0 || end > mostCorners*uint64(b.Stride) {
			return s.Refuse(contract.Unsupported, "its address does not step by the %d bytes that its counter does", size)
		}
		if err := f.pinCorners(s.place, s.Inst); err != nil {
			return err
		}
		byCorner = byCorner || step != b.Stride
		for n := range uint32(s.Channels()) {
			written[s.place.constant+4*n] = true
			b.Words = append(b.Words, (s.place.constant+4*n)%b.Stride/4)
		}
	}
	slices.Sort(b.Words)
	b.Words = slices.Compact(b.Words)
	if byCorner && len(written) < len(b.Words)*int(corners) {
		return b.stores[0].Refuse(contract.Unsupported, "the corners of a primitive do not stream out the same words")
	}
	return nil
}

// pinCorners guards that each factor from user data in a sum is the number of a primitive's corners.
// The code does not show that: it may as well be a stride.
func (f *finder) pinCorners(s sum, blamed *program.Inst) error {
	var products []unknown
	for u := range s.terms {
		if u.kind == scaled {
			products = append(products, u)
		}
	}
	slices.SortFunc(products, func(a, b unknown) int {
		return cmp.Or(cmp.Compare(a.scalar, b.scalar), cmp.Compare(a.addend, b.addend))
	})
	for _, u := range products {
		e, _ := f.descriptors.Value(u.scalar)
		isCorners := f.state.Expr(console.Expr{Op: console.ExprEqual, A: e, B: f.state.Const(f.corners - u.addend)})
		if f.state.Read(console.KeyDescriptor, uint32(isCorners), 1, 1) == 0 {
			return blamed.Refuse(contract.Unsupported, "it has a factor from user data that is not the %d corners of a primitive", f.corners)
		}
		f.pinned = append(f.pinned, e)
	}
	return nil
}

// joinStream puts buffers in one stream if their records have the same numbers. Only a GS that makes
// points may have several streams.
func (f *finder) joinStream(b *Buffer, earlier []*Buffer, hasGS bool) error {
	at := slices.IndexFunc(earlier, func(other *Buffer) bool {
		sameUnknowns := maps.EqualFunc(b.stores[0].place.terms, other.stores[0].place.terms, func(uint32, uint32) bool { return true })
		return !hasGS || f.corners > 1 || sameUnknowns
	})
	if at < 0 {
		b.Stream = f.Streams
		f.Streams++
		return nil
	}
	b.Stream = earlier[at].Stream
	isEmpty := func(b *Buffer) console.ExprID {
		return f.state.Expr(console.Expr{Op: console.ExprEqual, A: b.vsharp.Words[2], B: f.state.Const(0)})
	}
	alike := f.state.Expr(console.Expr{Op: console.ExprEqual, A: isEmpty(b), B: isEmpty(earlier[at])})
	if f.state.Read(console.KeyDescriptor, uint32(alike), 1, 1) == 0 {
		return b.stores[0].Refuse(contract.Unsupported, "only some of its stream's V#s are empty, and compilers differ on whether that stops the others")
	}
	return nil
}

// String lists the buffers.
func (l *Layout) String() string {
	var text strings.Builder
	for _, b := range l.Buffers {
		fmt.Fprintf(&text, "stream %d: resource %d at %d * gds[%#x], words %v of %d\n", b.Stream, b.Resource, b.Unit, b.Counter, b.Words, b.Stride/4)
	}
	return text.String()
}
