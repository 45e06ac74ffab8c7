package translator_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
	"shadercache/translator/ir"
)

// lacksFeature reports whether err refuses a shader for a feature that the profile lacks.
func lacksFeature(err error, profile *contract.Profile) bool {
	refusal, ok := errors.AsType[*translator.Refusal](err)
	return ok && refusal.Kind == contract.Unsupported && slices.ContainsFunc(
		contract.EveryFeature().Without(profile.Features).Names(), func(name string) bool { return strings.Contains(refusal.Reason, name) })
}

func validateAll(t *testing.T, tr *translator.Translator, files []testenv.File, profile *contract.Profile) {
	validator := testenv.NewValidator(t, profile.Vulkan)
	for _, file := range files {
		result, err := tr.Translate(dxbcShader(file.Data), profile)
		switch {
		case err == nil:
			validator.Add(file.Name, result.SPIRV)
			if !profile.Features.Has(result.Reflection.Features) {
				t.Errorf("%s uses features beyond the profile: %v", file.Name, result.Reflection.Features)
			}
		case profile.Vulkan != contract.Vulkan11 || !lacksFeature(err, profile):
			t.Errorf("%s: %v", file.Name, err)
		}
	}
	if err := validator.Run(); err != nil {
		t.Error(err)
	}
}

func TestDXBCTranslatesToValidSPIRV(t *testing.T) {
	onDXBCSets(t, func(t *testing.T, files []testenv.File) {
		for _, profile := range everyProfile() {
			t.Run(profile.Name, func(t *testing.T) { validateAll(t, &translator.Translator{Verify: true}, files, &profile) })
		}
		t.Run("unoptimized", func(t *testing.T) {
			validateAll(t, &translator.Translator{Verify: true, Unoptimized: true}, files, defaultProfile())
		})
		t.Run("every feature on Vulkan 1.1", func(t *testing.T) {
			profile := &contract.Profile{Vulkan: contract.Vulkan11, Features: contract.EveryFeature(), PushConstantBytes: 128}
			validateAll(t, &translator.Translator{Verify: true}, files, profile)
		})
	})
}

func TestValidatorRejectsABrokenModule(t *testing.T) {
	module := translateAssembly(t, "cs_5_0; dcl_thread_group 1,1,1; ret", defaultProfile()).SPIRV
	validator := testenv.NewValidator(t, contract.Vulkan13)
	validator.Add("no return", slices.Delete(module, len(module)-8, len(module)-4))
	if validator.Run() == nil {
		t.Fatal("a block with no end passed")
	}
}

func TestOutputDoesNotDependOnEarlierShaders(t *testing.T) {
	onDXBCSets(t, func(t *testing.T, files []testenv.File) {
		var reused translator.Translator
		profile := defaultProfile()
		profile.DynamicOffsets = true
		halfDone := dxbctest.MustAssemble(t, "ps_5_0; dcl_output o0; loop; if_nz r0.x; mov o0, cb7[0]; endif; endloop; ret")
		for _, file := range files {
			if _, err := reused.Translate(dxbcShader(halfDone), profile); err == nil {
				t.Fatal("an undeclared buffer was accepted")
			}
			warm, warmErr := reused.Translate(dxbcShader(file.Data), profile)
			fresh, freshErr := new(translator.Translator).Translate(dxbcShader(file.Data), profile)
			if err := errors.Join(warmErr, freshErr); err != nil {
				t.Fatal(file.Name, err)
			}
			if !bytes.Equal(encode(t, warm), encode(t, fresh)) {
				t.Errorf("%s: a reused translator gives other output", file.Name)
			}
		}
	})
}

func TestAWarmTranslatorDoesNotAllocate(t *testing.T) {
	onDXBCSets(t, func(t *testing.T, files []testenv.File) {
		var tr translator.Translator
		profile, shader := defaultProfile(), dxbcShader(nil)
		all := func() {
			for _, file := range files {
				shader.Code = file.Data
				if _, err := tr.Translate(shader, profile); err != nil {
					t.Fatal(err)
				}
			}
		}
		all() // two buffers take turns, so each needs a round to grow
		all()
		if each := testing.AllocsPerRun(1, all) / float64(len(files)); each > 0.05 {
			t.Errorf("%.2f allocations a shader", each)
		}
	})
}

func TestIRTextReadsBack(t *testing.T) {
	onDXBCSets(t, func(t *testing.T, files []testenv.File) {
		var tr translator.Translator
		for _, file := range files {
			text, err := tr.IR(dxbcShader(file.Data), defaultProfile())
			if err != nil {
				t.Fatal(file.Name, err)
			}
			if f, err := ir.Parse(text); err != nil {
				t.Errorf("%s: %v", file.Name, err)
			} else if f.String() != text {
				t.Errorf("%s prints differently once parsed", file.Name)
			}
		}
	})
}

func TestEquivalentShadersShareAModule(t *testing.T) {
	const head = "ps_5_0; dcl_globalFlags refactoringAllowed; dcl_input_ps linear v0; dcl_output o0; "
	const plain = "dcl_constantbuffer cb0[1], immediateIndexed; " +
		"mul r0, v0, cb0[0]; mov r1, v0; if_nz v0.x; add r0, r0, v0; sqrt r1, r0; endif; add o0, r0, r1; ret"
	want := bytes.Clone(translateAssembly(t, head+plain, defaultProfile()).SPIRV)
	for name, source := range map[string]string{
		"other temporaries":      strings.NewReplacer("r0", "r9", "r1", "r2").Replace(plain),
		"another slot":           strings.ReplaceAll(plain, "cb0", "cb5"),
		"a repeated declaration": "dcl_constantbuffer cb0[1], immediateIndexed; " + plain,
		"dead arithmetic":        strings.Replace(plain, "endif", "exp r7, r0; endif; log r8, r7", 1),
		"a dead branch":          strings.Replace(plain, "add o0", "if_z v0.y; mov r5, l(3.0); endif; add o0", 1),
		"a dead texture": "dcl_sampler s0, mode_default; dcl_resource_texture2d (float,float,float,float) t0; " +
			strings.Replace(plain, "add o0", "sample r4, r0, t0, s0; add o0", 1),
	} {
		if !bytes.Equal(translateAssembly(t, head+source, defaultProfile()).SPIRV, want) {
			t.Errorf("%s gives another module", name)
		}
	}
	if bytes.Equal(translateAssembly(t, head+strings.Replace(plain, "sqrt", "rsq", 1), defaultProfile()).SPIRV, want) {
		t.Error("different arithmetic gives the same module")
	}
}

func TestReflectionListsWhatIsUsed(t *testing.T) {
	profile := defaultProfile()
	profile.DynamicOffsets = true
	r := translateAssembly(t, `ps_5_0
		dcl_constantbuffer cb3[5], immediateIndexed
		dcl_resource_texture3d (float,float,float,float) t1
		dcl_resource_structured t7, 12
		dcl_uav_typed_texture2darray (sint,sint,sint,sint) u2
		dcl_input_ps constant v1.yz {uint}
		dcl_output o2 {uint}
		atomic_iadd u2, v1.yzyy, cb3[4].x
		bufinfo o2, t7
		ret`, profile).Reflection

	wantBindings := []contract.Binding{
		{Set: 1, Binding: 0, Type: contract.UniformBuffer, Count: 1, Origin: contract.ConstantBuffer, Register: 3, Reads: true, MinSize: 80},
		// Only its size is asked, which the client must still put in its slot.
		{Set: 1, Binding: 1, Type: contract.StorageBuffer, Count: 1, Origin: contract.ShaderResource, Register: 7, Stride: 12, MinSize: 4, Offsets: contract.OffsetsInBlock},
		{
			Set: 1, Binding: 2, Type: contract.StorageImage, Count: 1, Origin: contract.UnorderedAccess, Register: 2,
			Dimension: contract.Dim2DArray, Number: contract.Sint, Reads: true, Writes: true, Atomics: true,
		},
	}
	if !slices.Equal(r.Bindings, wantBindings) {
		t.Errorf("bindings:\n got %+v\nwant %+v", r.Bindings, wantBindings)
	}
	if want := (contract.PushConstants{Offset: 64, Size: 16}); r.PushConstants != want {
		t.Errorf("push constants %+v, want %+v", r.PushConstants, want)
	}
	if len(r.Inputs) != 1 || r.Inputs[0].Location != 1 || r.Inputs[0].Mask != 0b0110 || r.Inputs[0].Interpolation != contract.Flat {
		t.Errorf("inputs %+v", r.Inputs)
	}
	if len(r.Outputs) != 1 || r.Outputs[0].Location != 2 || r.Outputs[0].Type != contract.Uint {
		t.Errorf("outputs %+v", r.Outputs)
	}
	if !r.Features.Has(contract.FragmentStoresAndAtomics) {
		t.Errorf("features %v", r.Features)
	}
}

func TestAConstantBufferIsPaddedOnlyAsFarAsItIsRead(t *testing.T) {
	for read, want := range map[string]uint32{
		"mov o0, cb0[1]": 32,
		"mov o0, cb0[4]": 80,
		"and r0.x, v0.x, l(7); mov o0, cb0[r0.x + 1]": 144,
		"mov o0, cb0[v0.x]":                           65536,
	} {
		source := "vs_5_0; dcl_constantbuffer cb0[2], dynamicIndexed; dcl_input v0.x {uint}; dcl_output o0;" + read + "; ret"
		if b := translateAssembly(t, source, defaultProfile()).Reflection.Bindings[0]; b.Type != contract.UniformBuffer || b.MinSize != want {
			t.Errorf("%s: a %v of %d bytes, want %d", read, b.Type, b.MinSize, want)
		}
	}
}

// Vulkan 1.3 has these by format, and Intel's GPUs before Arc have them only so.
func TestTypedUAVsNeedNoFeatureOnVulkan13(t *testing.T) {
	const source = `cs_5_0; dcl_uav_typed_texture2d (float) u0; dcl_uav_typed_buffer (uint) u1; dcl_thread_group 1,1,1
		ld_uav_typed r0, l(0), u0; ld_uav_typed r1, l(0), u1; store_uav_typed u0.xyzw, l(1), r1; store_uav_typed u1.xyzw, l(1), r0; ret`
	const both = contract.ShaderStorageImageReadWithoutFormat | contract.ShaderStorageImageWriteWithoutFormat
	for version, want := range map[contract.VulkanVersion]contract.Features{contract.Vulkan11: both, contract.Vulkan12: both, contract.Vulkan13: 0} {
		profile := defaultProfile()
		profile.Vulkan = version
		if got := translateAssembly(t, source, profile).Reflection.Features.First & both; got != want {
			t.Errorf("Vulkan %v: needs %q, want %q", version, got, want)
		}
	}
}
