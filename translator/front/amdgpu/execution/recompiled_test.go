package execution

import (
	"slices"
	"testing"

	"shadercache/internal/testsupport/radv"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu"
	"shadercache/translator/front/amdgpu/wave"
)

// Direct3D's shaders ask nothing of their wave, but a compiler may gather a wave's atomics into one.
func TestApplicationsTranslateFromMachineCode(t *testing.T) {
	t.Parallel()
	files := testenv.SharedFiles(t, "corpus/dxbc/apps", ".dxbc")
	if !onRADV(t) {
		return
	}
	var names []string
	var shaders []contract.Shader
	for _, file := range files {
		for found := range container.Find(file.Data) {
			if inShare(file.Name, 16) {
				names, shaders = append(names, file.Name), append(shaders, found.Shader)
			}
		}
	}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	var dispatches, waves int
	for _, target := range radv.Targets {
		count := 0
		err := target.Recompile(shaders, func(i int, s contract.Shader) {
			count++
			if found, err := new(amdgpu.FrontEnd).Analyze(&s, &profile); err == nil && s.Stage == contract.Compute {
				dispatches++
				waves += int(bit(found.Plan.Mode != wave.Apart))
			}
			t.Run(target.String()+"/"+names[i], func(t *testing.T) {
				m := translate(t, &s, profile)
				validate(t, m)
				if needsSubgroupSize(m) && !slices.ContainsFunc(m.Reflection.Bindings, func(b contract.Binding) bool { return b.Atomics }) {
					t.Error("it depends on the subgroup size")
				}
			})
		})
		if err != nil || count == 0 {
			t.Errorf("%v: %d shaders, %v", target, count, err)
		}
	}
	if 100*waves > 15*dispatches {
		t.Errorf("%d of %d compute shaders run as waves", waves, dispatches)
	}
}
