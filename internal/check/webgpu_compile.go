package check

import (
	"shadercache/internal/vulkan"
	"shadercache/internal/webgpu"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

// CompileWGSL builds a pipeline from a module, with a layout and a partner stage made from its reflection.
func CompileWGSL(device webgpu.Device, name string, m *wgsl.Module) Result {
	return Conclude(name, compileWGSL(device, m))
}

func compileWGSL(device webgpu.Device, m *wgsl.Module) error {
	reflection, shader := &m.Reflection.Reflection, webgpu.NewShader(m)
	for _, c := range m.Reflection.WebGPU.Constants {
		shader.Constants[c.Name] = 1
	}
	r := webRun{Job: webgpu.Job{Shaders: []webgpu.Shader{shader}, PipelineOnly: true, Dispatch: [3]uint32{1, 1, 1}}}
	if reflection.Stage != contract.Compute {
		r.Run = &Run{Case: &Case{Draw: &Draw{Target: [2]uint32{1, 1}}}, Modules: []Module{{Reflection: *reflection}}}
		if err := r.feed(); err != nil {
			return err
		}
		r.Draw.Target = r.Case.Draw.Target
	}
	var formats []vulkan.Format
	var err error
	switch reflection.Stage {
	case contract.Vertex:
		r.Shaders = append(r.Shaders, webgpu.Shader{Text: "@fragment fn main() {}"})
		r.Shaders[1].Reflection.WebGPU.Group = 1
	case contract.Pixel:
		if formats, err = colorFormats(reflection); err != nil {
			return err
		}
	}
	for _, format := range formats {
		r.Draw.Colors = append(r.Draw.Colors, webFormat(format))
	}
	_, err = r.do(device)
	return err
}
