package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// An Input is an Element that the first stage reads.
type Input struct {
	Element
	PerInstance bool `json:"per_instance,omitzero"`
}

// Attributes lays out the inputs of the first stage: for a vertex shader as it declares
// them, and for a later stage as helper.Vertex takes them.
func (d *Draw) Attributes(front *contract.Reflection) ([]vulkan.Attribute, error) {
	registers, err := d.inputRegisters()
	if err != nil {
		return nil, err
	}
	blank := vulkan.Attribute{Data: make([]byte, vectorBytes*d.rowsRead(false))}
	var attributes []vulkan.Attribute
	add := func(a *vulkan.Attribute, location int, number contract.Number) {
		attribute := *cmp.Or(a, &blank)
		attribute.Location, attribute.Format = uint32(location), vulkan.VectorFormat(number)
		attributes = append(attributes, attribute)
	}

	if front.Stage != contract.Vertex {
		position, err := d.positions(front, registers)
		if err != nil {
			return nil, err
		}
		add(position, 0, contract.Uint)
	} else if len(d.Positions) > 0 {
		return nil, errors.New(`a case with a vertex shader has no "positions"`)
	}
	for _, location := range helper.LinkOf(front.Inputs).Locations {
		v := front.Inputs[slices.IndexFunc(front.Inputs, func(v contract.Variable) bool { return v.Location == int32(location) })]
		if front.Stage == contract.Vertex {
			add(registers[v.Register], int(location), v.Type)
		} else {
			add(registers[v.Register], len(attributes), contract.Uint)
		}
	}
	return attributes, nil
}

// positions returns "positions", or else the input that the first stage reads as its position.
func (d *Draw) positions(front *contract.Reflection, registers map[int32]*vulkan.Attribute) (*vulkan.Attribute, error) {
	if len(d.Positions) > 0 || front.Stage == contract.Pixel {
		a := new(vulkan.Attribute)
		return a, d.fill(a, &Element{Register: "positions", Components: "xyzw", Type: contract.Float, Values: d.Positions})
	}
	if i := slices.IndexFunc(front.Inputs, func(v contract.Variable) bool { return v.Builtin == contract.Position }); i >= 0 {
		return registers[front.Inputs[i].Register], nil
	}
	return nil, nil
}

func (d *Draw) inputRegisters() (map[int32]*vulkan.Attribute, error) {
	registers := map[int32]*vulkan.Attribute{}
	for _, input := range d.Inputs {
		n, ok := registerNumber(input.Register, "v")
		if !ok {
			return nil, fmt.Errorf("%q is not an input register", input.Register)
		}
		a := cmp.Or(registers[int32(n)], &vulkan.Attribute{PerInstance: input.PerInstance})
		if a.PerInstance != input.PerInstance {
			return nil, fmt.Errorf("%s is both per vertex and per instance", input.Register)
		}
		if err := d.fill(a, &input.Element); err != nil {
			return nil, err
		}
		registers[int32(n)] = a
	}
	return registers, nil
}

// fill writes an element's components into an attribute.
func (d *Draw) fill(a *vulkan.Attribute, e *Element) error {
	components, err := e.components()
	if err != nil {
		return err
	}
	if need := d.rowsRead(a.PerInstance); len(e.Values) < need {
		return fmt.Errorf("%s has %d rows, but the draw reads %d", e.Register, len(e.Values), need)
	}
	a.Data = extend(a.Data, vectorBytes*len(e.Values))
	for i, row := range e.Values {
		for j, value := range row {
			copy(a.Data[vectorBytes*i+4*components[j]:], Words(value.bits(e.Type)))
		}
	}
	return nil
}
