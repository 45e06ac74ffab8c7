package amdgpu

func (l *Lifter) formatted(*inst, *bufferAddress) { l.unsupported("the instruction is not translated") }
