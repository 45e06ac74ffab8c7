package conformance

import (
	"shadercache/internal/check"
	"shadercache/translator/contract"
)

func dxilResourceCases() []testCase {
	with := func(name string, lanes int, resources []check.Resource, code string, memory ...check.Expected) kernel {
		return kernel{testCase: testCase{name: name, resources: resources, memory: memory}, lanes: lanes, code: code}
	}
	inHeap := func(r check.Resource) check.Resource { return inSpace(contract.HeapSpace, r) }
	point, less := sampler("s0", check.Sampler{Address: "clamp"}), sampler("s1", check.Sampler{Address: "clamp", Comparison: "less"})
	textures := []check.Resource{labelled("t0", check.Texture2D, extent{4, 4, 1}, 3), depths("t1", check.Texture2D, 1), point, less}
	const declareTextures = `
		%t = resource t0 texture2d type=f32
		%d = resource t1 texture2d type=f32
		%s = resource s0 sampler
		%c = resource s1 sampler
	`
	derivatives := inPixelsOf("samples with derivatives", covering(2, 2), declareTextures+`
		%u = fmul (LoadInput.f32 0 0 0) 0.5
		Sample.f32 %t %s %u 0.1 _ _ 0 0               -> 1.0 1.0 1.0 2.0 | 2.0 1.0 1.0 2.0
		SampleBias.f32 %t %s %u 0.1 _ _ 0 0 _ 1.0     -> 1.0 1.0 1.0 3.0
		CalculateLOD %t %s %u 0.1 _ 1                 -> ~1.0
		extract (SampleCmp.f32 %d %c %u 0.1 _ _ 0 0 _ 0.5) 0          -> 1.0
		extract (SampleCmpBias.f32 %d %c %u 0.1 _ _ 0 0 _ 0.5 -1.0) 0 -> 0.0
	`)
	derivatives.resources = textures
	return kernels(derivatives, with("samples", 1, textures, declareTextures+`
		SampleLevel.f32 %t %s 0.3 0.6 _ _ 1 0 _ 0.0                    -> 3.0 3.0 1.0 1.0
		SampleGrad.f32 %t %s 0.3 0.6 _ _ 0 0 _ 0.5 0.0 _ 0.0 0.5       -> 1.0 2.0 1.0 2.0
		TextureLoad.f32 %t 1 1 0 _ 0 1                                 -> 2.0 2.0 1.0 2.0
		TextureLoad.f32 %t 0 ?4 0                                      -> 0.0 0.0 0.0 0.0
		TextureGather.f32 %t %s 0.5 0.5 _ _ 0 0 1                      -> 3.0 3.0 2.0 2.0
		TextureGatherCmp.f32 %d %c 0.5 0.5 _ _ 0 0 0 0.03              -> 1.0 1.0 0.0 0.0
		extract (SampleCmpLevelZero.f32 %d %c 0.1 0.1 _ _ 0 0 _ 0.5) 0 -> 0.0
		extract (SampleCmpLevel.f32 %d %c 0.1 0.1 _ _ 0 0 _ 0.5 1.0) 0 -> 1.0
		extract (SampleCmpGrad.f32 %d %c 0.1 0.1 _ _ 0 0 _ 0.5 0.5 0.0 _ 0.0 0.5) 0 -> 1.0
		GetDimensions %t 1                                             -> 2 2 _ 3
	`), with("raw gathers", 1, []check.Resource{
		image("t0", check.Texture2D, "R32_UINT", extent{2, 2, 1}, data("1 2 3 4")),
		image("t1", check.Texture2D, "R32G32_UINT", extent{2, 2, 1}, data("1 5 2 6 3 7 4 8")), point,
	}, `
		%s = resource s0 sampler
		TextureGatherRaw.i32 (resource t0 texture2d type=u32) %s 0.5 0.5 _ _ 0 0 -> 3 4 2 1
		TextureGatherRaw.i64 (resource t1 texture2d type=u64) %s 0.5 0.5 _ _ 0 0 -> 3 7 4 8 2 6 1 5
	`), with("multisampled textures", 1, []check.Resource{
		labelled("t0", check.Texture2DMS, extent{2, 2, 1}, 4), labelled("u0", check.Texture2DMS, extent{2, 2, 1}, 4),
	}, `
		%u = resource u0 texture2dms type=f32
		Texture2DMSGetSamplePosition (resource t0 texture2dms type=f32) 1 -> 0.375 -0.125
		TextureStoreSample %u 1 0 _ 5.0 6.0 7.0 8.0 15 2
		BarrierByMemoryHandle %u 4
		TextureLoad.f32 %u 2 1 0 -> 5.0 6.0 7.0 8.0
		TextureLoad.f32 %u 3 1 0 -> 2.0 1.0 1.0 4.0
	`), with("what is mapped", 1, []check.Resource{textures[0], unmapped(labelled("t1", check.Texture2D, extent{4, 4, 1}, 1))}, `
		CheckAccessFullyMapped (extract (TextureLoad.f32 (resource t0 texture2d type=f32) 0 0 0) 4) -> 1
		CheckAccessFullyMapped (extract (TextureLoad.f32 (resource t1 texture2d type=f32) 0 0 0) 4) -> 0
	`), with("buffers", 1, []check.Resource{
		constantBuffer("cb0", counting(0, 8)), raw("t0", counting(10, 4)), counted(structured("u0", 8, counting(20, 4)), 5),
		typed("u1", "R32_UINT", data("1 2")), image("u2", check.Texture2D, "R32_SINT", extent{2, 1, 1}, data("1 2")),
	}, `
		%cb = resource cb0 constant_buffer bytes=32
		%raw = resource t0 raw_buffer
		%pairs = resource u0 structured_buffer bytes=8
		%typed = resource u1 buffer type=u32
		%image = resource u2 texture2d type=i32
		CBufferLoadLegacy %cb ?1               -> 4 5 6 7
		CBufferLoad %cb ?24 4                  -> 6
		RawBufferLoad %raw ?4 _ 7 4            -> 11 12 13 _
		RawBufferLoad %raw ?16 _ 1 4           -> 0 _ _ _
		extract (BufferLoad %pairs ?1 4) 0     -> 23
		extract (GetDimensions %pairs) 0       -> 2
		BufferUpdateCounter %pairs 1           -> 5
		BufferUpdateCounter %pairs -1          -> 5
		RawBufferStore %pairs 1 0 7 8 _ _ 3 4
		RawBufferStore %pairs ?2 0 9 9 _ _ 3 4
		AtomicBinOp %typed 0 1 _ _ 5           -> 2
		AtomicCompareExchange %typed 0 _ _ 1 9 -> 1
		TextureStore %image 0 0 _ 4 4 4 4 15
		AtomicBinOp %image 4 1 0 _ -3          -> 2
	`, holds("u0", "20 21 7 8"), holds("u1", "9 7"), holds("u2", "4 -3")), with("16 bits in buffers", 2, []check.Resource{
		constantBuffer("cb0", data("0x40003c00 0 0 0x00080007")), raw("t0", data("0x00020001 0x00040003")),
		structured("u0", 6, data("-1 -1 -1")), labelled("t1", check.Texture2D, extent{2, 2, 1}, 1),
	}, `
		flags 0x800020
		%cb = resource cb0 constant_buffer bytes=16
		extract (CBufferLoadLegacy.f16 %cb 0) 1 -> 2.0
		extract (CBufferLoadLegacy.i16 %cb 0) 7 -> 8
		RawBufferLoad.i16 (resource t0 raw_buffer) (shl %lane 1) _ 7 2 -> 1 2 3 _ | 2 3 4 _
		TextureLoad.f16 (resource t1 texture2d type=f16) 0 1 0         -> 2.0 1.0 1.0 1.0
		RawBufferStore.i16 (resource u0 structured_buffer bytes=6) %lane 2 5 6 _ _ 3 2
	`, holds("u0", "0x0005ffff 0xffff0006 0x00060005")), with("minimum precision in buffers", 1, []check.Resource{
		constantBuffer("cb0", data("1.5 -2 0 0")), structured("u0", 8, data("0 0 -3 0.25")), typed("u1", "R32_SINT", data("0")),
	}, `
		flags 0x20
		%cb = resource cb0 constant_buffer bytes=16
		%u = resource u0 structured_buffer bytes=8
		%half = extract (CBufferLoadLegacy.f16 %cb 0) 0
		%short = extract (CBufferLoadLegacy.i16 %cb 0) 1
		sext.i32 %short                          -> -2
		sext.i32 (extract (BufferLoad.i16 %u 1 0) 0) -> -3
		extract (BufferLoad.f16 %u 1 4) 0        -> 0.25
		BufferStore %u 0 4 %half _ _ _ 1
		BufferStore (resource u1 buffer type=i16) 0 _ %short %short %short %short 15
	`, holds("u0", "0 1.5 -3 0.25"), holds("u1", "-2")), with("64 bits in buffers", 1, []check.Resource{
		constantBuffer("cb0", data("1 2 0 0x40000000")), raw("u0", data("-1 0 3 4 0 0")),
	}, `
		%cb = resource cb0 constant_buffer bytes=16
		%u = resource u0 raw_buffer
		extract (CBufferLoadLegacy.i64 %cb 0) 0      -> 0x200000001L
		extract (CBufferLoadLegacy.f64 %cb 0) 1      -> 2.0D
		extract (RawBufferLoad.i64 %u ?8 _ 1 8) 0    -> 0x400000003L
		AtomicBinOp.i64 %u 0 0 _ _ 1                 -> 0xffffffffL
		AtomicCompareExchange.i64 %u 8 _ _ 0x400000003 -2 -> 0x400000003L
		RawBufferStore.f64 %u 16 _ 2.0 _ _ _ 1 8
	`, holds("u0", "0 1 -2 -1 0 0x40000000")), with("atomics on wide and float texels", 1, []check.Resource{
		image("u0", check.Texture2D, "R32G32_UINT", extent{1, 1, 1}, data("-1 0")), image("u1", check.Texture2D, "R32_FLOAT", extent{1, 1, 1}, data("1.5")),
	}, `
		AtomicBinOp.i64 (resource u0 texture2d type=u64) 0 0 0 _ 2                            -> 0xffffffffL
		AtomicCompareExchange (resource u1 texture2d type=f32) 0 0 _ 0x3fc00000 0x40000000    -> 1.5
	`, holds("u0", "1 1"), holds("u1", "2.0")), with("an array, by an index that differs between lanes", 4, []check.Resource{
		inSpace(2, raw("t3", data("30"))), inSpace(2, raw("t4", data("40"))),
	}, `
		range t3 raw_buffer space=2 count=-1
		%index = add (and %lane 1) 3
		extract (BufferLoad (CreateHandle 0 0 %index 1) 0) 0 -> 30 | 40
		extract (BufferLoad (AnnotateHandle (CreateHandleFromBinding {3;-1;2;0} %index 1) {11;0}) 0) 0 -> 30 | 40
	`), with("heaps", 2, []check.Resource{
		inHeap(raw("t1", data("10"))), inHeap(raw("t2", data("20"))), inHeap(labelled("t3", check.Texture2D, extent{2, 2, 1}, 1)),
		inHeap(constantBuffer("cb4", data("1 2 3 4"))), inHeap(raw("u5", data("0 0"))), inHeap(sampler("s1", check.Sampler{})),
	}, `
		extract (BufferLoad (AnnotateHandle (CreateHandleFromHeap (add %lane 1) 0 1) {11;0}) 0) 0 -> 10 | 20
		%t = AnnotateHandle (CreateHandleFromHeap 3 0 0) {2;0x409}
		%s = AnnotateHandle (CreateHandleFromHeap 1 1 0) {14;0}
		SampleLevel.f32 %t %s 1.75 0.25 _ _ 0 0 _ 0.0                           -> 2.0 1.0 1.0 1.0
		CBufferLoadLegacy (AnnotateHandle (CreateHandleFromHeap ?4 0 0) {13;16}) 0 -> 1 2 3 4
		RawBufferStore (AnnotateHandle (CreateHandleFromHeap 5 0 0) {0x100b;0}) (shl %lane 2) _ (add %lane 8) _ _ _ 1 4
	`, check.Expected{Register: "u5", Space: contract.HeapSpace, Hex: data("8 9")}), with("handles through phis and selects", 4, []check.Resource{
		raw("t0", data("10")), raw("t1", data("20")), raw("t4", data("40")), raw("t5", data("50")),
	}, `
		%a = resource t0 raw_buffer
		%b = resource t1 raw_buffer
		range t4 raw_buffer count=2
		extract (BufferLoad (select (trunc.i1 %lane) %a %b) 0) 0 -> 20 | 10
		br loop
		loop:
		%h = phi.handle %a entry %other loop
		%i = phi 0 entry %next loop
		%next = add %i 1
		%other = CreateHandle 0 2 (add (and %i 1) 4) 1
		br (icmp_ult %i %lane) loop done
		done:
		extract (BufferLoad %h 0) 0 -> 10 | 40 | 50 | 40
	`))
}
