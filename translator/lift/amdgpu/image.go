package amdgpu

func (l *Lifter) image(*inst) { l.unsupported("the instruction is not translated") }
