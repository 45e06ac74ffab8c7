package builder

import (
	"slices"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// A whole is a pipeline with all that it refers to, decoded.
type whole struct {
	object capture.Object
	root   *capture.Info

	pipelines []*capture.Info // the root, and then its libraries
	infos     []*capture.Info // of every object but the modules
	byID      map[contract.ID]*capture.Info
	stages    []stage
}

type stage struct {
	info *capture.Info
	*shader
}

func gather(object capture.Object, from capture.Source) (*whole, error) {
	w := &whole{object: object, byID: map[contract.ID]*capture.Info{}}
	var err error
	w.root, err = w.add(object, from)
	return w, err
}

// decode checks a pipeline against its render pass and its libraries too, which bounds their depth.
func decode(object capture.Object, from capture.Source) (*capture.Info, error) {
	if object.Kind().IsPipeline() {
		return capture.Load(object, from)
	}
	return object.Decode()
}

func (w *whole) add(object capture.Object, from capture.Source) (*capture.Info, error) {
	info, err := decode(object, from)
	if err != nil {
		return nil, err
	}
	w.infos = append(w.infos, info)
	if object.Kind().IsPipeline() {
		w.pipelines = append(w.pipelines, info)
		if err := w.addStages(info, from); err != nil {
			return nil, err
		}
	}
	for _, r := range info.References() {
		inner, err := capture.Fetch(from, r)
		if err == nil && r.Kind != capture.ModuleKind && w.byID[r.ID] == nil {
			w.byID[r.ID], err = w.add(inner, from)
		}
		if err != nil {
			return nil, err
		}
	}
	return info, nil
}

func (w *whole) addStages(pipeline *capture.Info, from capture.Source) error {
	member := "pStages"
	if pipeline.Type == schema.ComputePipelineCreateInfo {
		member = "stage"
	}
	for _, info := range pipeline.Structs(member) {
		code, err := capture.Fetch(from, capture.Reference{Kind: capture.ModuleKind, ID: info.ID("module")})
		if err != nil {
			return err
		}
		s, err := surveyShader(code, uint32(info.Uint("stage")), info.Text("pName"), constantsOf(info.Struct("pSpecializationInfo")))
		if err != nil {
			return err
		}
		w.stages = append(w.stages, stage{info, s})
	}
	return nil
}

// constantsOf returns the low word of each constant.
func constantsOf(specialization *capture.Info) map[uint32]uint32 {
	constants, data := map[uint32]uint32{}, specialization.Get("pData").Data
	for _, entry := range specialization.Structs("pMapEntries") {
		var word [4]byte
		copy(word[:], data[entry.Uint("offset"):][:entry.Uint("size")])
		constants[uint32(entry.Uint("constantID"))] = le.Uint32(word[:])
	}
	return constants
}

func (w *whole) isCompute() bool { return w.root.Type == schema.ComputePipelineCreateInfo }

// part returns the pipeline or library that defines a part of a graphics pipeline, or nil.
func (w *whole) part(part capture.Parts) *capture.Info {
	if i := slices.IndexFunc(w.pipelines, func(p *capture.Info) bool { return p.Parts().Has(part) }); i >= 0 {
		return w.pipelines[i]
	}
	return nil
}

// shader returns that of a stage, or nil.
func (w *whole) shader(stages uint32) *shader {
	if i := slices.IndexFunc(w.stages, func(s stage) bool { return s.stage&stages != 0 }); i >= 0 {
		return w.stages[i].shader
	}
	return nil
}

// colorFormats returns what a graphics pipeline draws to, with 0 for a gap.
func (w *whole) colorFormats(pipeline *capture.Info) []uint32 {
	pass := w.byID[pipeline.ID("renderPass")]
	if pass == nil {
		return pipeline.Find(schema.PipelineRenderingCreateInfo).Words("pColorAttachmentFormats")
	}
	var formats []uint32
	for _, reference := range pass.Structs("pSubpasses")[pipeline.Uint("subpass")].Structs("pColorAttachments") {
		formats = append(formats, uint32(attachmentOf(pass, reference).Uint("format")))
	}
	return formats
}

// attachmentOf returns nil for a reference that is absent or unused.
func attachmentOf(pass, reference *capture.Info) *capture.Info {
	attachments := pass.Structs("pAttachments")
	if reference == nil || reference.Uint("attachment") >= uint64(len(attachments)) {
		return nil
	}
	return attachments[reference.Uint("attachment")]
}
