package wgsl

import (
	"fmt"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// WebGPU's 1D textures have no levels and no layers, so a guest's are 2D and one texel high.
var (
	textureShapes = [...]string{
		contract.Dim1D: "2d", contract.Dim1DArray: "2d_array", contract.Dim2D: "2d", contract.Dim2DArray: "2d_array",
		contract.Dim2DMS: "2d", contract.Dim3D: "3d", contract.DimCube: "cube", contract.DimCubeArray: "cube_array",
	}
	storageTextureShapes = [len(textureShapes)]string{
		contract.Dim1D: "2d", contract.Dim1DArray: "2d_array", contract.Dim2D: "2d", contract.Dim2DArray: "2d_array",
		contract.Dim3D: "3d",
	}
	numberNames = [...]string{contract.Float: "float", contract.Uint: "uint", contract.Sint: "sint"}
)

func (v *variable) shape() ir.ImageShape { return ir.Shape(v.Binding.Dimension) }

func viewDimension(shape string) string { return strings.ReplaceAll(shape, "_", "-") }

func textureType(v *variable) (string, *TextureLayout) {
	shape := textureShapes[v.Binding.Dimension]
	layout := &TextureLayout{numberNames[v.Binding.Number], viewDimension(shape), v.shape().Multisampled}
	switch {
	case v.role == comparing:
		layout.SampleType = "depth"
		return "texture_depth_" + shape, layout
	case v.Binding.Number == contract.Float && !v.sampled:
		layout.SampleType = "unfilterable-float"
	}
	if layout.Multisampled {
		shape = "multisampled_" + shape
	}
	return fmt.Sprintf("texture_%s<%v>", shape, v.Binding.Number), layout
}

// storageTextureType names a format, which the guest does not: the widest that every
// device has for the access. The code holds for any format of the same number class, and
// WebGPU refuses to bind another than is named, so a port puts in its own.
func (w *writer) storageTextureType(v *variable) (string, *StorageTextureLayout) {
	shape, access, channels := storageTextureShapes[v.Binding.Dimension], "write", "rgba32"
	layout := &StorageTextureLayout{Access: "write-only", ViewDimension: viewDimension(shape)}
	switch {
	case v.read && v.written:
		access, layout.Access, channels = "read_write", "read-write", "r32"
	case !v.written:
		access, layout.Access = "read", "read-only"
	}
	if access != "write" {
		addOnce(&w.webgpu.LanguageFeatures, readWriteTextures)
	}
	layout.Format = channels + numberNames[v.Binding.Number]
	return fmt.Sprintf("texture_storage_%s<%s, %s>", shape, layout.Format, access), layout
}

// axes returns the first components of v, one for each axis, and row as a second if there is only one.
func (w *writer) axes(image *variable, v ir.Value, row string) string {
	t, n := w.f.Type(v).Scalar(), image.shape().Axes
	if n == 1 {
		return apply(typeName(t.Vec(2)), w.leading(t, v, 1), row)
	}
	return w.leading(t, v, n)
}

// texelAt returns the arguments that name a texel.
func (w *writer) texelAt(image *variable, coord ir.Value) []string {
	args := []string{image.name, w.axes(image, coord, "0u")}
	if shape := image.shape(); shape.Layered {
		args = append(args, w.scalar(ir.U32, w.part(coord, shape.Axes)))
	}
	return args
}

func dropSign(image *variable, texel string) string {
	if image.Binding.Number == contract.Sint {
		return apply("vec4u", texel)
	}
	return texel
}

func (w *writer) readTexture(in *ir.Inst, image *variable, args []ir.Value) string {
	withLast := func(text ...string) []string {
		if last := args[len(args)-1]; last != ir.None {
			return append(text, w.value(last))
		}
		return text
	}
	switch in.Op {
	case ir.OpFetch:
		return dropSign(image, apply("textureLoad", withLast(w.texelAt(image, args[1])...)...))
	case ir.OpImageLevels:
		return apply("textureNumLevels", image.name)
	case ir.OpImageSamples:
		return apply("textureNumSamples", image.name)
	case ir.OpImageSize:
		size := apply("textureDimensions", withLast(image.name)...)
		if image.shape().Axes == 1 {
			size += ".x"
		}
		if image.shape().Layered {
			return apply(typeName(in.Type), size, apply("textureNumLayers", image.name))
		}
		return size
	}
	w.lacks("counterpart of %v", in.Op)
	return ""
}

func (w *writer) writeTexture(image *variable, coord, texel ir.Value) string {
	text := w.value(texel)
	if image.Binding.Number == contract.Sint {
		text = bitcast("vec4i", text)
	}
	return apply("textureStore", append(w.texelAt(image, coord), text)...)
}
