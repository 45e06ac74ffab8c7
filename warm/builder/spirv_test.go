package builder

import (
	"math"
	"slices"
	"testing"

	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/translator/contract/pipeline"
)

func FuzzSurveyShader(f *testing.F) {
	for stage, s := range pipelinetest.Shaders(f) {
		f.Add(s.SPIRV, pipeline.StageBit(stage))
	}
	f.Fuzz(func(t *testing.T, code []byte, stage uint32) {
		s, err := surveyShader(code, stage, "main", map[uint32]uint32{0: math.MaxUint32})
		if err != nil {
			return
		}
		for _, p := range slices.Concat(s.inputs, s.outputs) {
			if p.location+p.locations < p.location || p.locations > math.MaxUint32 {
				t.Errorf("a port overflows, and would pass the limits: %+v", p)
			}
		}
	})
}
