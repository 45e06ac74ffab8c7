package conformance

import (
	"strings"

	"shadercache/internal/check"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

func data(text string) check.Hex { return check.Words(words(text)...) }

// counting returns n words that count up from first.
func counting(first, n uint32) (bytes check.Hex) {
	for i := range n {
		bytes = append(bytes, check.Words(first+i)...)
	}
	return bytes
}

func constantBuffer(register string, bytes check.Hex) check.Resource {
	return check.Resource{Register: register, Kind: check.ConstantBuffer, Hex: bytes}
}

func raw(register string, bytes check.Hex) check.Resource {
	return check.Resource{Register: register, Kind: check.RawBuffer, Hex: bytes}
}

func structured(register string, stride uint32, bytes check.Hex) check.Resource {
	return check.Resource{Register: register, Kind: check.StructuredBuffer, Stride: stride, Hex: bytes}
}

func counted(r check.Resource, counter uint32) check.Resource {
	r.Counter = &counter
	return r
}

func unmapped(r check.Resource) check.Resource {
	r.Unmapped = true
	return r
}

func inSpace(space uint32, r check.Resource) check.Resource {
	r.Space = space
	return r
}

func format(name string) (f vulkan.Format) {
	if err := f.UnmarshalText([]byte(name)); err != nil {
		panic(err)
	}
	return f
}

func typed(register, formatName string, bytes check.Hex) check.Resource {
	return check.Resource{Register: register, Kind: check.TypedBuffer, Format: format(formatName), Hex: bytes}
}

// extent is a width, a height, and a depth or a number of layers.
type extent = [3]uint32

func image(register string, kind check.Kind, formatName string, size extent, bytes check.Hex) check.Resource {
	return check.Resource{Register: register, Kind: kind, Format: format(formatName), Extent: size, Mips: 1, Hex: bytes}
}

func paint(r check.Resource, texel func(x, y, z, level float32) check.Hex) check.Resource {
	for mip := range r.Mips {
		depth := pick(r.Kind == check.Texture3D, max(r.Extent[2]>>mip, 1), r.Extent[2])
		for z := range depth {
			for y := range max(r.Extent[1]>>mip, 1) {
				for x := range max(r.Extent[0]>>mip, 1) {
					for sample := range max(r.Samples, 1) {
						r.Hex = append(r.Hex, texel(float32(x), float32(y), float32(z), float32(mip+sample))...)
					}
				}
			}
		}
	}
	return r
}

// labelled returns a texture whose texels hold their own x, y, slice or layer, and mip or
// sample, each counted from 1.
func labelled(register string, kind check.Kind, size extent, levels uint32) check.Resource {
	r := image(register, kind, "R32G32B32A32_FLOAT", size, nil)
	if kind == check.Texture2DMS || kind == check.Texture2DMSArray {
		r.Samples = levels
	} else {
		r.Mips = levels
	}
	return paint(r, func(x, y, z, level float32) check.Hex { return check.Floats(x+1, y+1, z+1, level+1) })
}

// depths returns a texture of 4 by 4 and one smaller mip. A texel is (x + 4y + 16 layer) / 256, or 1 in that mip.
func depths(register string, kind check.Kind, layers uint32) check.Resource {
	r := image(register, kind, "D32_FLOAT", extent{4, 4, layers}, nil)
	r.Mips = 2
	return paint(r, func(x, y, z, mip float32) check.Hex { return check.Floats(max((x+4*y+16*z)/256, mip)) })
}

func sampler(register string, s check.Sampler) check.Resource {
	return check.Resource{Register: register, Kind: check.SamplerState, Sampler: s}
}

func holds(register, text string) check.Expected {
	return check.Expected{Register: register, Hex: data(text)}
}

// rows reads values. A semicolon ends a row; a row of - is a pixel that is not drawn.
func rows(text string) (list []check.Row) {
	for line := range strings.SplitSeq(text, ";") {
		var row check.Row
		for _, field := range fields(line) {
			var value check.Value
			if field == "-" {
				break
			}
			if err := value.UnmarshalJSON([]byte(pick(field == "_", "null", field))); err != nil {
				panic(err)
			}
			row = append(row, value)
		}
		list = append(list, row)
	}
	return list
}

// element reads a name such as "o1.xy" or "v2.z u32". Without a type it holds floats.
func element(name string, values []check.Row) check.Element {
	name, number, hasType := strings.Cut(name, " ")
	e := check.Element{Type: contract.Float, Values: values}
	e.Register, e.Components, _ = strings.Cut(name, ".")
	if hasType {
		if err := e.Type.UnmarshalText([]byte(number)); err != nil {
			panic(err)
		}
	}
	return e
}

func in(name, text string) check.Input { return check.Input{Element: element(name, rows(text))} }

func out(name, text string) check.Output { return outRows(name, rows(text)) }

func outRows(name string, values []check.Row) check.Output {
	return check.Output{Element: element(name, values), Tolerance: 1e-4}
}

func system(builtin contract.Builtin, o check.Output) check.Output {
	o.System = builtin
	return o
}

// cover is a clockwise triangle over the whole target.
const cover = "-1 1 0 1; 3 1 0 1; -1 -3 0 1"

func covering(width, height uint32, inputs ...check.Input) *check.Draw {
	return &check.Draw{Vertices: 3, Positions: rows(cover), Target: [2]uint32{width, height}, Inputs: inputs}
}
