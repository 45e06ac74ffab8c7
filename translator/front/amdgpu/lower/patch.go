package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// A hull shader leaves its patch in memory, where the domain shader finds it. The layout is the
// compiler's own, and on the PS4 it is worked out from constants at run time, so neither module
// assumes one. The hull module hands on every row of 16 bytes that it wrote, with a directory, and the
// domain module looks each address up there.
//
// The directory has a word for every 16 rows of the memory: a bit for each that was written, and above
// those how many were written before them. The written rows follow it in order. All of that is cut
// into rows, and row n goes to location n/32 of control point n%32.

const (
	carrierPoints = 32
	rowsPerEntry  = 16
	// hullLocations is how many every device has, for the control points and the patch together.
	hullLocations       = 30
	maxCarrierLocations = hullLocations - 1
)

// A carrier says how many locations the directory and the rows take.
type carrier struct {
	entries         uint32
	directory, data uint32
}

func (l *thread) carrierFor(p *launch.Patch) carrier {
	const entryBytes, entriesPerLocation = 16 * rowsPerEntry, 4 * carrierPoints
	c := carrier{entries: (p.Bytes + entryBytes - 1) / entryBytes, data: (p.Rows + carrierPoints - 1) / carrierPoints}
	c.directory = (c.entries + entriesPerLocation - 1) / entriesPerLocation
	if c.locations() > maxCarrierLocations {
		l.refuse(contract.TooLarge, "ls_hs_config puts so few patches in a group that one may have %d bytes, but only %d can reach the domain shader",
			16*p.Rows, 16*carrierPoints*(maxCarrierLocations-c.directory))
		c.data = 1
	}
	return c
}

func (c carrier) locations() uint32 { return c.directory + c.data }

// A patchWriter is the hull module's side.
type patchWriter struct {
	*module
	carrier
	memory ir.Value // which the guest writes
	packed ir.Value // the directory and the rows
}

func (l *thread) newPatchWriter(memory ir.Value) *patchWriter {
	w := &patchWriter{module: l.module, carrier: l.carrierFor(&l.launch.Patch), memory: memory}
	w.packed = l.privateWords(new(declared), 4*carrierPoints*w.locations())
	return w
}

func (w *patchWriter) clearDirectory() {
	b := w.b
	b.repeat(b.u32(w.entries), func(n ir.Value) { b.Store(w.packed, n, b.zero, ir.Unchecked) })
}

// noteWrite is told of each word of private memory that is written. It does nothing on nil.
func (w *patchWriter) noteWrite(memory, word ir.Value) {
	if w == nil || memory != w.memory {
		return
	}
	b := w.b
	row := b.shr(word, 2)
	entry := b.BinaryImm(ir.OpDivU, row, rowsPerEntry)
	bit := b.orZero(b.BinaryImm(ir.OpLtU, entry, w.entries), b.Binary(ir.OpShl, b.u32(1), b.andImm(row, rowsPerEntry-1)))
	b.Atomic(ir.OpAtomicOr, w.packed, b.BinaryImm(ir.OpMinU, entry, w.entries-1), bit, ir.None, ir.Unchecked)
}

// pack completes the directory, and copies the rows after it.
func (w *patchWriter) pack() {
	b := w.b
	count := b.NewVars(1)
	b.repeat(b.u32(w.entries), func(entry ir.Value) {
		written := b.Load(w.packed, entry, 1, ir.Unchecked)
		b.Store(w.packed, entry, b.or(written, b.shl(b.Get(count), rowsPerEntry)), ir.Unchecked)
		b.forEachBit(pair{written, b.zero}, func(bit ir.Value) {
			from := b.shl(b.add(b.mul(entry, b.u32(rowsPerEntry)), bit), 2)
			to := b.shl(b.addImm(b.Get(count), carrierPoints*w.directory), 2)
			b.Store(w.packed, to, b.Load(w.memory, from, 4, ir.CheckEach), ir.CheckWhole)
			b.Set(count, b.addImm(b.Get(count), 1))
		}, count)
	}, count)
}

// handOver is for every invocation. Only the first has the rows, and each may write only its own
// control point, so they pass through outputs of the patch, in the locations that are left.
func (w *patchWriter) handOver(invocation ir.Value) {
	spare := hullLocations - w.locations()
	for first := uint32(0); first < w.locations(); first += spare {
		w.relay(invocation, first, min(first+spare, w.locations()))
	}
}

// relay hands over a range of locations, one control point at a time.
func (w *patchWriter) relay(invocation ir.Value, first, end uint32) {
	b := w.b
	through := func(location uint32) uint32 {
		return w.rowPort(ir.Port{Output: true, Patch: true, Location: w.locations() + location - first})
	}
	b.repeat(b.u32(carrierPoints), func(point ir.Value) {
		b.If(b.equals(invocation, 0))
		for location := first; location < end; location++ {
			b.Output(through(location), ir.None, b.rowOf(w.packed, b.shl(b.addImm(point, carrierPoints*location), 2)))
		}
		b.EndIf()
		b.barrier(0)
		b.If(b.Binary(ir.OpEq, invocation, point))
		for location := first; location < end; location++ {
			port := w.rowPort(ir.Port{Output: true, Location: location, Length: carrierPoints})
			b.Output(port, invocation, b.Emit(ir.OpReadOutput, ir.F32.Vec(4), 0, through(location), ir.None))
		}
		b.EndIf()
		b.barrier(0)
	})
}

// A patchReader is the domain module's side.
type patchReader struct {
	*module
	carrier
}

// load returns the word at a byte address. One that was not written is some other word.
func (r *patchReader) load(address ir.Value) ir.Value {
	b := r.b
	row := b.shr(address, 4)
	entry := b.BinaryImm(ir.OpDivU, row, rowsPerEntry)
	word := r.carried(0, r.directory, b.shr(entry, 2), b.andImm(entry, 3))
	earlier := b.sub(b.Binary(ir.OpShl, b.u32(1), b.andImm(row, rowsPerEntry-1)), b.u32(1))
	rank := b.add(b.shr(word, rowsPerEntry), b.Unary(ir.OpBitCount, b.and(word, earlier)))
	return r.carried(r.directory, r.data, rank, b.field(address, 2, 2))
}

// carried returns a word of a row, counted from the first of some locations.
func (r *patchReader) carried(first, locations uint32, row, word ir.Value) ir.Value {
	b := r.b
	var choices []ir.Value
	for location := range locations {
		words := r.inputRow(first+location, b.andImm(row, carrierPoints-1), carrierPoints)
		choices = append(choices, b.among(words[:], word))
	}
	return b.among(choices, b.BinaryImm(ir.OpDivU, row, carrierPoints))
}
