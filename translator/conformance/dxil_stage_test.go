package conformance

import (
	"fmt"

	"shadercache/internal/check"
	"shadercache/internal/vulkan"
)

func dxilStageCases() []testCase {
	views := covering(1, 1)
	views.Layers, views.Multiview = 2, true
	return []testCase{{
		name: "vertex ids and where a draw starts",
		shaders: []string{`vs_6_8
			input SV_VertexID 0.x u32 system=vertex_id
			input ROWS 1.xy f32 rows=2
			output IDS 0.xyz u32
			output HALF 1.y f16
			StoreOutput 0 0 0 (LoadInput 0 0 0)
			StoreOutput 0 0 1 (StartVertexLocation)
			StoreOutput 0 0 2 (StartInstanceLocation)
			StoreOutput 1 0 0 (fptrunc.f16 (LoadInput.f32 1 (LoadInput 0 0 0) 1))`},
		draw: &check.Draw{Vertices: 2, FirstVertex: 1, FirstInstance: 5, Inputs: []check.Input{
			in("v1.xy", "0 0; 1 2; 3 4"), in("v2.xy", "0 0; 5 6; 7 8"),
		}},
		outputs: []check.Output{out("o0.xyz u32", "0 1 5; 1 1 5"), out("o1.y", "2; 8")},
	}, {
		name: "views",
		shaders: []string{`ps_6_1
			output SV_Target 0.x u32 system=target
			StoreOutput 0 0 0 (add (ViewID) 7)`},
		draw: views, outputs: []check.Output{out("o0.x u32", "7; 8")},
	}, {
		name: "samples",
		shaders: []string{`ps_6_0
			input X 1.x f32 mode=2
			output SV_Target0 0.xyzw f32 system=target
			output SV_Target1 1.xyz u32 system=target
			%sample = SampleIndex
			StoreOutput 0 0 0 (EvalSampleIndex.f32 0 0 0 %sample)
			StoreOutput 0 0 1 (EvalSnapped.f32 0 0 0 4 0)
			StoreOutput 0 0 2 (EvalCentroid.f32 0 0 0)
			StoreOutput 0 0 3 (extract (RenderTargetGetSamplePosition %sample) 0)
			StoreOutput 1 0 0 (RenderTargetGetSampleCount)
			StoreOutput 1 0 1 (and (lshr (Coverage) %sample) 1)
			StoreOutput 1 0 2 %sample`},
		draw: multisampled(covering(1, 1, in("v1.x", "0; 2; 0"))),
		outputs: []check.Output{
			out("o0.xyzw", "0.375 0.75 _ -0.125; 0.875 0.75 _ 0.375; 0.125 0.75 _ -0.375; 0.625 0.75 _ 0.125"),
			out("o1.xyz u32", "4 1 0; 4 1 1; 4 1 2; 4 1 3"),
		},
	}, {
		name: "geometry",
		shaders: []string{`gs_6_0
			geometry 1 5 1 3 2
			input N 1.x u32
			output N 0.xy u32
			StoreOutput 0 0 0 (add (LoadInput 0 0 0 0) (GSInstanceID))
			StoreOutput 0 0 1 0
			EmitStream 0
			CutStream 0
			StoreOutput 0 0 0 (add (LoadInput 0 0 0 0) (GSInstanceID))
			StoreOutput 0 0 1 1
			EmitStream 0
			StoreOutput 0 0 0 (PrimitiveID)
			StoreOutput 0 0 1 2
			EmitThenCutStream 0
			EmitStream 0`},
		draw:    &check.Draw{Vertices: 1, Inputs: []check.Input{in("v1.x u32", "10")}},
		outputs: []check.Output{out("o0.xy u32", "10 1; 0 2; 11 1; 0 2")},
	}, {
		name: "tessellation",
		shaders: []string{`hs_6_0
			hull 2 2 1 1 2
			input X 1.x f32
			output X 0.x f32
			patch SV_TessFactor 0.w f32 system=tess_factor rows=2
			patch SUM 0.x f32
			%factors = static f32[2] {1.0;2.0} // one line of two segments
			store (gep %factors 1) 1.0         // which the other function does not see
			StoreOutput 0 0 0 (fmul (LoadInput.f32 0 0 0 (OutputControlPointID)) 2.0)
			patch_function
			StorePatchConstant 0 0 0 (load (gep %factors 0))
			StorePatchConstant 0 1 0 (load (gep %factors 1))
			StorePatchConstant 1 0 0 (fadd (LoadOutputControlPoint.f32 0 0 0 0) (LoadOutputControlPoint.f32 0 0 0 1))`, `ds_6_0
			domain 1 2
			input X 0.x f32
			patch SV_TessFactor 0.w f32 system=tess_factor rows=2
			patch SUM 0.x f32
			output X 0.xyz f32
			StoreOutput 0 0 0 (DomainLocation.f32 0)
			StoreOutput 0 0 1 (LoadInput.f32 0 0 0 1)
			StoreOutput 0 0 2 (LoadPatchConstant.f32 1 0 0)`},
		draw:    &check.Draw{Vertices: 2, Order: check.DistinctVertices, Inputs: []check.Input{in("v1.x", "1; 3")}},
		outputs: []check.Output{out("o0.xyz", "0 6 8; 0.5 6 8; 1 6 8")},
	}}
}

// halves is a mesh shader whose thread n makes vertex n and, if there is one, triangle n. The first
// covers the left pixel of two, and the second the right.
const halves = `ms_6_5
	threads 6 1 1
	mesh 6 2 2 %d
	output SV_Position 0.xyzw f32 system=position
	output COLOUR 1.xy f32
	output Other 1.z f32
	patch TAG 0.y u32
	patch SV_PrimitiveID 1.x u32 system=primitive_id
	patch SV_CullPrimitive -1.x i1 system=cull_primitive
	%%n = FlattenedThreadIdInGroup
	%s
	SetMeshOutputCounts 6 2
	StoreVertexOutput 0 0 0 (load (gep (constant f32[6] {-1.0;0.0;-0.5;0.0;1.0;0.5}) %%n)) %%n
	StoreVertexOutput 0 0 1 (select (icmp_eq (urem %%n 3) 2) -1.0 1.0) %%n
	StoreVertexOutput 0 0 2 0.0 %%n
	StoreVertexOutput 0 0 3 1.0 %%n
	StoreVertexOutput 1 0 0 (uitofp.f32 (udiv %%n 3)) %%n
	StoreVertexOutput 1 0 1 2.0 %%n
	StoreVertexOutput 2 0 0 3.0 %%n
	br (icmp_ult %%n 2) primitive done
	primitive:
	%%first = mul %%n 3
	EmitIndices %%n %%first (add %%first 1) (add %%first 2)
	StorePrimitiveOutput 0 0 0 (add %%tag %%n) %%n
	StorePrimitiveOutput 1 0 0 (add %%n 20) %%n
	StorePrimitiveOutput 2 0 0 (icmp_eq %%n %%culled) %%n
	br done
	done:`

// afterHalves has its inputs in other registers and components, and one that the mesh lacks.
const afterHalves = `ps_6_5
	input OTHER 0.x f32 mode=2
	input Colour 0.yz f32 mode=2
	input ABSENT 0.w f32 mode=2
	input TAG 1.z u32 mode=1
	input SV_PrimitiveID 2.x u32 system=primitive_id mode=1
	output SV_Target0 0.xyzw f32 system=target
	output SV_Target1 1.xy u32 system=target
	StoreOutput 0 0 0 (LoadInput.f32 1 0 0)
	StoreOutput 0 0 1 (LoadInput.f32 1 0 1)
	StoreOutput 0 0 2 (LoadInput.f32 0 0 0)
	StoreOutput 0 0 3 (LoadInput.f32 2 0 0)
	StoreOutput 1 0 0 (LoadInput 3 0 0)
	StoreOutput 1 0 1 (LoadInput 4 0 0)`

func dxilMeshCases() []testCase {
	draw := &check.Draw{Groups: [3]uint32{1, 1, 1}, Target: [2]uint32{2, 1}}
	return []testCase{{
		name:    "outputs meet inputs by semantic",
		shaders: []string{fmt.Sprintf(halves, 0, "%tag = add 10 0\n%culled = add 9 0"), afterHalves},
		draw:    draw, outputs: []check.Output{out("o0.xyzw", "0 2 3 0; 1 2 3 0"), out("o1.xy u32", "10 20; 11 21")},
	}, {
		name: "a payload, and a culled primitive",
		shaders: []string{`as_6_5
			threads 2 1 1
			amplification 12
			%payload = shared {i32;i32[2]}
			%n = FlattenedThreadIdInGroup
			store (gep %payload 0) 0
			store (gep %payload 1 %n) (mul %n 40)
			DispatchMesh 1 1 1 %payload`, fmt.Sprintf(halves, 12, `
			%payload = GetMeshPayload.{i32;i32[2]}*
			%tag = load (gep %payload 1 1)
			%culled = load (gep %payload 0)`), afterHalves},
		draw: draw, outputs: []check.Output{out("o1.xy u32", "-; 41 21")},
	}, {
		name: "lines, rows, a layer and a clip distance",
		shaders: []string{`ms_6_5
			threads 2 1 1
			mesh 2 1 1 0
			output SV_Position 0.xyzw f32 system=position
			output ROW 1.x f32 rows=2
			output SV_ClipDistance 3.x f32 system=clip_distance
			patch SV_RenderTargetArrayIndex 0.x u32 system=render_target_array_index
			%n = FlattenedThreadIdInGroup
			%side = fsub (uitofp.f32 (shl %n 1)) 1.0
			SetMeshOutputCounts 2 1
			StoreVertexOutput 0 0 0 %side %n
			StoreVertexOutput 0 0 1 0.0 %n
			StoreVertexOutput 0 0 2 0.0 %n
			StoreVertexOutput 0 0 3 1.0 %n
			StoreVertexOutput 1 %n 0 (uitofp.f32 (add %n 5)) 0
			StoreVertexOutput 1 %n 0 (uitofp.f32 (add %n 5)) 1
			StoreVertexOutput 2 0 0 %side %n
			StorePrimitiveOutput 0 0 0 1 0
			EmitIndices 0 0 1`, `ps_6_5
			input ROW1 0.x f32 mode=2
			input SV_RenderTargetArrayIndex 1.x u32 system=render_target_array_index mode=1
			output SV_Target 0.xy f32 system=target
			StoreOutput 0 0 0 (LoadInput.f32 0 0 0)
			StoreOutput 0 0 1 (uitofp.f32 (LoadInput 1 0 0))`},
		draw:    &check.Draw{Groups: [3]uint32{1, 1, 1}, Target: [2]uint32{2, 1}, Layers: 2},
		outputs: []check.Output{out("o0.xy", "-; -; -; 6 1")},
	}, {
		name: "groups from a private payload",
		shaders: []string{`as_6_5
			threads 1 1 1
			amplification 4
			%payload = alloca.{i32}
			store (gep %payload 0) (add (GroupId 0) 1)
			DispatchMesh 3 1 1 %payload`, `ms_6_5
			threads 1 1 1
			mesh 2 1 1 4
			output SV_Position 0.xyzw f32 system=position
			AtomicBinOp (resource u0 raw_buffer) 0 (shl (GroupId 0) 2) _ _ (load (gep (GetMeshPayload.{i32}*) 0))
			SetMeshOutputCounts 0 0`},
		draw:      &check.Draw{Groups: [3]uint32{2, 1, 1}},
		resources: []check.Resource{raw("u0", data("0 0 0 0"))}, memory: []check.Expected{holds("u0", "3 3 3 0")},
	}}
}

// The scene has an opaque triangle at z = 10, a clear one at z = 4 in an instance that is moved and
// stretched, and a box from z = 6 to 8. Each has a bit of the mask. Rays go along z.
func dxilRayCases() []testCase {
	identity := [3][4]float32{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}
	at := func(x, z float32) [3][3]float32 { return [3][3]float32{{x, 0, z}, {x, 4, z}, {x + 4, 0, z}} }
	scene := check.Resource{Register: "t0", Kind: check.Scene, Instances: []vulkan.SceneInstance{
		{Transform: identity, Mask: 1, Geometries: []vulkan.Geometry{{Triangles: [][3][3]float32{at(0, 10)}, Opaque: true}}},
		{Transform: [3][4]float32{{1, 0, 0, -1}, {0, 1, 0, 0}, {0, 0, 2, 0}}, ID: 77, Mask: 2, Contribution: 5, Geometries: []vulkan.Geometry{
			{Triangles: [][3][3]float32{at(50, 2)}}, {Triangles: [][3][3]float32{at(60, 2), at(70, 2), at(1, 2)}},
		}},
		{Transform: identity, Mask: 4, Geometries: []vulkan.Geometry{{Boxes: [][2][3]float32{{{0, 0, 6}, {4, 4, 8}}}}}},
	}}
	traced := func(name string, flags, mask int, code string) kernel {
		return kernel{testCase: testCase{name: name, resources: []check.Resource{scene}}, code: fmt.Sprintf(`
			%%scene = resource t0 acceleration_structure
			%%q = AllocateRayQuery %d
			RayQuery_TraceRayInline %%q %%scene 0 %d 1.0 2.0 0.0 0.5 0.0 0.0 1.0 100.0
		`, flags, mask) + code}
	}
	hit := func(kind string) (code string) {
		for _, question := range []string{
			"InstanceIndex %q -> 1", "InstanceID %q -> 77", "InstanceContributionToHitGroupIndex %q -> 5",
			"GeometryIndex %q -> 1", "PrimitiveIndex %q -> 2", "TriangleFrontFace.i1 %q -> 1",
			"TriangleBarycentrics.f32 %q 0 -> ~0.5", "TriangleBarycentrics.f32 %q 1 -> ~0.25",
			"ObjectRayOrigin.f32 %q 0 -> 2.0", "ObjectRayDirection.f32 %q 2 -> 0.5",
			"ObjectToWorld3x4.f32 %q 0 3 -> -1.0", "ObjectToWorld3x4.f32 %q 2 2 -> 2.0", "WorldToObject3x4.f32 %q 0 3 -> 1.0",
		} {
			code += "RayQuery_" + kind + question + "\n"
		}
		return code
	}
	return kernels(traced("a clear triangle", 0, 2, `
		RayQuery_Proceed.i1 %q                 -> 1
		RayQuery_CandidateType %q              -> 0
		RayQuery_CandidateTriangleRayT.f32 %q  -> ~4.0
		`+hit("Candidate")+`
		RayQuery_CommitNonOpaqueTriangleHit %q
		RayQuery_Proceed.i1 %q                 -> 0
		RayQuery_CommittedStatus %q            -> 1
		RayQuery_CommittedRayT.f32 %q          -> ~4.0
		`+hit("Committed"),
	), traced("a box", 0, 4, `
		RayQuery_Proceed.i1 %q                                -> 1
		RayQuery_CandidateType %q                             -> 1
		RayQuery_CandidateProceduralPrimitiveNonOpaque.i1 %q  -> 1
		RayQuery_CommitProceduralPrimitiveHit %q 7.0
		RayQuery_Abort %q
		RayQuery_Proceed.i1 %q                                -> 0
		RayQuery_CommittedStatus %q                           -> 2
		RayQuery_CommittedRayT.f32 %q                         -> 7.0
	`), traced("two queries, of which one culls what is clear", 0x80, 7, `
		%miss = AllocateRayQuery 0
		RayQuery_TraceRayInline %miss %scene 0 8 1.0 2.0 0.0 0.5 0.0 0.0 1.0 100.0
		RayQuery_Proceed.i1 %q                -> 0
		RayQuery_Proceed.i1 %miss             -> 0
		RayQuery_CommittedStatus %miss        -> 0
		RayQuery_CommittedRayT.f32 %q         -> ~10.0
		RayQuery_RayFlags %q                  -> 0x80
		RayQuery_RayTMin.f32 %q               -> 0.5
		RayQuery_WorldRayOrigin.f32 %q 1      -> 2.0
		RayQuery_WorldRayDirection.f32 %q 2   -> 1.0
	`))
}
