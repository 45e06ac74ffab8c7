package fossilize

import (
	"cmp"
	"encoding/base64"

	"shadercache/translator/contract/pipeline"
)

func count[T any](list []T) uint32 { return uint32(len(list)) }

func (w *Writer) layout(l *pipeline.Linked) hash {
	sets, push := l.Layout.Derive(l.Entries)
	o := newObject()
	o.words(count(sets))
	o.list("setLayouts", len(sets), func(i int) { o.reference("", w.add(setLayoutKind, setLayout(&sets[i]))) })
	o.words(count(push))
	o.objects("pushConstantRanges", len(push), func(i int) {
		o.word("stageFlags", push[i].Stages)
		o.word("size", push[i].Size)
		o.word("offset", push[i].Offset)
	})
	o.word("flags", 0)
	return w.add(layoutKind, o)
}

func setLayout(set *pipeline.SetLayout) *object {
	o := newObject()
	o.words(count(set.Bindings))
	o.word("flags", set.Flags)
	o.objects("bindings", len(set.Bindings), func(i int) {
		b := &set.Bindings[i]
		o.word("binding", b.Binding)
		o.word("descriptorCount", b.Count)
		o.word("descriptorType", uint32(b.Type))
		o.word("stageFlags", b.Stages)
	})
	return o
}

// renderPass has one subpass. Layouts, loads and stores do not count for which passes fit a pipeline.
func renderPass(p *pipeline.Pipeline) *object {
	const general, unused, multiview = 1, ^uint32(0), 1000053000
	var formats, places []uint32 // of the attachments; of each target among them, and then of depth
	attach := func(format uint32) {
		if format == 0 {
			places = append(places, unused)
		} else {
			formats, places = append(formats, format), append(places, count(formats))
		}
	}
	for _, t := range p.Targets {
		attach(t.Format)
	}
	attach(cmp.Or(p.Fixed.DepthFormat, p.Fixed.StencilFormat))

	o := newObject()
	o.number("flags", 0)
	o.words(count(formats), 0, 1) // no dependencies, one subpass
	o.objects("attachments", len(formats), func(i int) {
		o.word("flags", 0)
		o.word("initialLayout", general)
		o.word("finalLayout", general)
		o.word("format", formats[i])
		for _, name := range []string{"loadOp", "storeOp", "stencilLoadOp", "stencilStoreOp"} {
			o.word(name, 0)
		}
		o.word("samples", p.Fixed.Samples)
	})
	reference := func(i int) {
		o.word("attachment", places[i])
		o.word("layout", general)
	}
	o.objects("subpasses", 1, func(int) {
		o.word("flags", 0)
		o.words(count(p.Targets), 0, 0) // no inputs, and none preserved
		o.word("pipelineBindPoint", 0)
		o.objects("colorAttachments", len(p.Targets), reference)
		o.nested("depthStencilAttachment", func() { reference(len(p.Targets)) })
	})
	o.chain(extension{p.Fixed.ViewMask != 0, multiview, func() {
		o.words(1)
		o.list("viewMasks", 1, func(int) { o.word("", p.Fixed.ViewMask) })
		o.words(0, 0) // no offsets or correlations
	}})
	return o
}

func (o *object) noBase() {
	o.quoted("basePipelineHandle", hash(0).String())
	o.number("basePipelineIndex", -1)
}

func (o *object) entryPoint() {
	o.quoted("name", "main")
	o.text("main")
}

func compute(s *pipeline.Stage, layout, module hash) *object {
	o := newObject()
	o.reference("layout", layout)
	o.word("flags", 0)
	o.noBase()
	o.words(0)
	o.nested("stage", func() {
		o.reference("module", module)
		o.entryPoint()
		o.word("flags", s.Flags())
		o.word("stage", pipeline.StageBit(s.Stage))
		o.specialise(s)
	})
	return o
}

// specialise ends a stage of either kind of pipeline.
func (o *object) specialise(s *pipeline.Stage) {
	const requiredSubgroupSize = 1000225001
	if len(s.Constants) == 0 {
		o.words(0)
	} else {
		o.nested("specializationInfo", func() { o.constants(s.Constants) })
	}
	o.chain(extension{s.SubgroupSize != 0, requiredSubgroupSize, func() { o.word("requiredSubgroupSize", s.SubgroupSize) }})
}

func (o *object) constants(constants []pipeline.Constant) {
	var data []byte
	for _, c := range constants {
		data = le.AppendUint32(data, c.Value)
	}
	o.quoted("data", base64.StdEncoding.EncodeToString(data))
	o.bytes(data)
	o.word("dataSize", count(data))
	o.words(0, count(constants)) // sizes have 64 bits
	o.objects("mapEntries", len(constants), func(i int) {
		o.word("offset", uint32(4*i))
		o.word("size", 4)
		o.words(0)
		o.word("constantID", constants[i].ID)
	})
}
