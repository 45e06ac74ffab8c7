package ir

// AddResource declares a resource and returns its number.
func (b *Builder) AddResource(r Resource) uint32 {
	b.Resources = append(b.Resources, r)
	return uint32(len(b.Resources) - 1)
}

// AddPort declares an interface variable and returns its number.
func (b *Builder) AddPort(p Port) uint32 {
	b.Ports = append(b.Ports, p)
	return uint32(len(b.Ports) - 1)
}

// Input reads an input port, or one element of it if it is an array.
func (b *Builder) Input(port uint32, element Value) Value {
	if element == None {
		return b.numberIn(&b.inputs, OpInput, b.Ports[port].Type, port)
	}
	return b.number(element, OpInput, b.Ports[port].Type, 0, element, None, Value(port))
}

// Output writes an output port, or one element of it if it is an array.
func (b *Builder) Output(port uint32, element, v Value) { b.Emit(OpOutput, Void, 0, port, element, v) }

const partBits = 3

// OutputPart writes one component of an element of an output port, or one of its Parts.
func (b *Builder) OutputPart(port, part uint32, element, v Value) {
	b.Emit(OpOutputPart, Void, 0, port<<partBits|part, element, v)
}

// Part returns what an OpOutputPart writes.
func (in *Inst) Part() (port, part uint32) { return in.Imm() >> partBits, in.Imm() & (1<<partBits - 1) }

// Binder returns the number of the resource whose descriptor a resource uses: itself, unless it is
// a view of another.
func (f *Func) Binder(resource uint32) uint32 {
	if of := f.Resources[resource].ViewOf; of != 0 {
		return of - 1
	}
	return resource
}
