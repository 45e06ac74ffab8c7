package amdgpu

type pixelStage struct{}

func (l *Lifter) enterPixel() { l.unsupported("pixel shaders are not translated") }

func (l *Lifter) interpolate(*inst) {}

func (l *Lifter) exportPixel(*inst) {}

func (l *Lifter) leavePixel() {}
