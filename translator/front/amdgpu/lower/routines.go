package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Some instructions become long code that is the same in every shader. That code is recorded
// once as an ir.Routine, by a second lifter that runs the usual methods on parameters.

// A routineKey has all that a routine's code depends on.
type routineKey uint64

// The kinds of routine, in the low bits of a key.
const (
	ofWords routineKey = 1 + iota
	ofVsharp
	ofAccess
	ofScalarLoad
	ofExchange
	ofPage
	kindBits = 3
)

type routine struct {
	key      routineKey
	number   uint32
	reads    uint16               // a bit for each input
	table    []contract.TableWord // its expressions are the words of a V#
	results  int
	unfences bool

	opening *routine // of an access: the routine that opens its buffer
	memos   []heldMemo
}

// maxRoutines bounds what is kept from one shader to the next. Games need a few dozen.
const maxRoutines = 512

type routines struct {
	usesRoutines bool
	byKey        map[routineKey]*routine
	recorded     []*ir.Routine
	lately       [32]*routine // spares the map
	params       *inputs      // not nil in a lifter that records
}

func (l *Lifter) resetRoutines(options ir.Options) {
	if len(l.recorded) > maxRoutines {
		l.routines = routines{}
	}
	l.usesRoutines, l.b.Routines = options.Routines, l.recorded
}

// routineFor returns a routine that has been recorded, or nil.
func (l *Lifter) routineFor(key routineKey) *routine {
	const goldenRatio = 0x9e3779b97f4a7c15
	slot := &l.lately[key*goldenRatio>>59]
	if *slot == nil || (*slot).key != key {
		*slot = l.byKey[key]
	}
	return *slot
}

// recorder returns a lifter that builds a routine, with EXEC on.
func (l *Lifter) recorder(code *ir.Routine) *Lifter {
	r := &Lifter{shader: &contract.Shader{ISA: l.shader.ISA}, profile: new(contract.Profile), gen: l.gen, robust: l.robust, stage: contract.Vertex}
	if l.numbersLanes() {
		r.stage = contract.Compute
	}
	r.b.Start(&code.Func, ir.Options{Optimize: true})
	r.b.Precise = true
	_ = r.state.Reset(nil) // no state is always valid
	r.memos.reset()
	r.declareRegisters()
	r.running, r.active = r.yes, r.yes
	return r
}

// keep completes the routine that a recorder has built.
func (l *Lifter) keep(key routineKey, recorder *Lifter, code *ir.Routine) *routine {
	if err := recorder.b.FinishRoutine(code); err != nil || recorder.refusal != nil {
		panic("amdgpu: a routine cannot be recorded")
	}
	r := &routine{
		key: key, number: uint32(len(l.recorded)), reads: uint16(code.Reads), table: recorder.state.TableWords(),
		results: len(code.Results), unfences: recorder.unfenced,
	}
	if l.byKey == nil {
		l.byKey = map[routineKey]*routine{}
	}
	l.byKey[key], l.recorded = r, append(l.recorded, code)
	l.b.Routines = l.recorded
	return r
}

// callWith calls a routine that reads all its arguments, of which a handle can only be the first.
// The key must settle their types, and the kind of that resource.
func (l *Lifter) callWith(key routineKey, args []ir.Value, body func(recorder *Lifter, params []ir.Value)) ir.Value {
	r := l.routineFor(key)
	if r == nil {
		code := new(ir.Routine)
		recorder := l.recorder(code)
		b, params := &recorder.b, make([]ir.Value, len(args))
		for i, arg := range args {
			if t := l.b.Type(arg); t == ir.Handle {
				like := *l.b.Resource(arg)
				like.Binding.Atomics = false
				params[i] = b.Handle(b.HandleParam(like), ir.None, 0)
			} else {
				params[i] = b.Param(t)
			}
		}
		body(recorder, params)
		r = l.keep(key, recorder, code)
	}
	return l.b.Call(r.number, args)
}
