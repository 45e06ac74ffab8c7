package amdgpu

type vertexStage struct{}

func (l *Lifter) fetchCode(*inst) []byte {
	l.unsupported("vertex shaders are not translated")
	return nil
}

func (l *Lifter) enterVertex() { l.unsupported("vertex shaders are not translated") }

func (l *Lifter) exportVertex(*inst) {}

func (l *Lifter) leaveVertex() {}
