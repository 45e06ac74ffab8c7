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
