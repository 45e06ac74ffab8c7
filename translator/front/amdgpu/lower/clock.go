package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A host's clock runs at another rate than the console's, and not every device has one. So each
// wave has a clock of its own, which moves on whenever it is read: time never stands or goes back,
// and a loop that waits for it ends.

const ticksPerReading = 1024

func (l *memory) declareClock() {
	if l.program.Does(isa.ReadClock) {
		l.clock = l.b.NewVars(1)
		l.alwaysCarried = append(l.alwaysCarried, ir.Carried{Var: l.clock, Type: ir.U32})
	}
}

func (l *memory) readClock(in *inst) {
	b := l.b
	readings := b.addImm(b.Get(l.clock), 1)
	l.set(l.clock, readings)
	time := b.product(readings, b.u32(ticksPerReading), false)
	for id := range l.program.Defs(in).All {
		l.setNumber(id, time.word(int(l.program.Values[id].Part)))
	}
}
