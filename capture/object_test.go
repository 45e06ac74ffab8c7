package capture_test

import (
	"bytes"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/capture/schema"
)

func TestNamesDependOnlyOnWhatADriverCompiles(t *testing.T) {
	const allowDerivatives, disableOptimization, lines = 2, 1, 1
	for name, c := range map[string]struct {
		change func(*capture.Info)
		same   bool
	}{
		"a hint":                  {func(i *capture.Info) { i.Set("flags", allowDerivatives) }, true},
		"a base pipeline's index": {func(i *capture.Info) { i.Set("basePipelineIndex", 3) }, true},
		"a viewport that is dynamic": {func(i *capture.Info) {
			i.Struct("pViewportState").SetStructs("pViewports", capture.New(schema.Viewport).SetFloat("width", 640))
		}, true},
		"tessellation state with no such stage": {func(i *capture.Info) {
			i.SetStructs("pTessellationState", capture.New(schema.PipelineTessellationStateCreateInfo).Set("patchControlPoints", 3))
		}, true},
		"a logic operation that is off and invalid": {func(i *capture.Info) { i.Struct("pColorBlendState").Set("logicOp", 99) }, true},
		"a logic operation that is only off":        {func(i *capture.Info) { i.Struct("pColorBlendState").Set("logicOp", 3) }, false},
		"a flag for the compiler":                   {func(i *capture.Info) { i.Set("flags", disableOptimization) }, false},
		"the topology":                              {func(i *capture.Info) { i.Struct("pInputAssemblyState").Set("topology", lines) }, false},
	} {
		objects := capture.Objects{}
		info := capturetest.Info(objects, 0)
		c.change(info)
		if same := capturetest.Add(objects, info) == capturetest.Pipeline(objects, 0); same != c.same {
			t.Errorf("%s: the name is the same: %v", name, same)
		}
	}
}

// FuzzObject checks that whatever is accepted is canonical, so that one content has one name.
func FuzzObject(f *testing.F) {
	objects := capture.Objects{}
	capturetest.Run(objects, capturetest.Variant("sample", "robustBufferAccess"), 1, 0, 7)
	for _, o := range objects {
		f.Add([]byte(o))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		o := capture.Object(data)
		if _, err := o.References(); err != nil || o.Kind() == capture.ModuleKind {
			return
		}
		var again capture.Object
		if variant, err := o.Variant(); err == nil {
			again = variant.Object()
		} else if info, err := o.Decode(); err == nil {
			again, _ = info.Encode() // a failure leaves it empty
			_, _ = info.Needs()
		}
		if !bytes.Equal(again, o) {
			t.Errorf("%x is encoded again as %x", o, again)
		}
		if o.Kind().IsPipeline() {
			_, _ = capture.Load(o, objects) // it may lack its references, but must not panic
		}
	})
}
