package dxbc

import "fmt"

// CheckShortWay reads each instruction of a decoded program again, the long way.
func (p *Program) CheckShortWay() error {
	for i := range p.Insts {
		short, again := &p.Insts[i], Program{Major: p.Major, Minor: p.Minor, data: p.data}
		long := Inst{Offset: short.Offset, Token: short.Token}
		r := reader{p: &again, at: int(short.Offset) + 4, end: len(p.data)}
		r.instruction(&long)
		same := r.problem == "" && long.Op == short.Op && long.Words == short.Words && long.operands == short.operands
		for n, o := range p.Operands(short) {
			same = same && (o == again.operands[n] || len(again.relatives) > 0)
		}
		if !same {
			return fmt.Errorf("at %#x: %+v %+v, but the long way gives %+v %+v %s", short.Offset, short, p.Operands(short), long, again.operands, r.problem)
		}
	}
	return nil
}
