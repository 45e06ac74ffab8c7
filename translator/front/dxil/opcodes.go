package dxil

import "strconv"

// An Opcode is the first argument of a call to a dx.op function, and says what the call does.
type Opcode uint32

// The operations that a shader outside a library can have, up to Shader Model 6.8.
const (
	OpLoadInput                        Opcode = 4
	OpStoreOutput                      Opcode = 5
	OpFAbs                             Opcode = 6
	OpSaturate                         Opcode = 7
	OpIsNaN                            Opcode = 8
	OpIsInf                            Opcode = 9
	OpIsFinite                         Opcode = 10
	OpIsNormal                         Opcode = 11
	OpCos                              Opcode = 12
	OpSin                              Opcode = 13
	OpTan                              Opcode = 14
	OpAcos                             Opcode = 15
	OpAsin                             Opcode = 16
	OpAtan                             Opcode = 17
	OpHcos                             Opcode = 18
	OpHsin                             Opcode = 19
	OpHtan                             Opcode = 20
	OpExp                              Opcode = 21
	OpFrc                              Opcode = 22
	OpLog                              Opcode = 23
	OpSqrt                             Opcode = 24
	OpRsqrt                            Opcode = 25
	OpRoundEven                        Opcode = 26
	OpRoundDown                        Opcode = 27
	OpRoundUp                          Opcode = 28
	OpRoundToZero                      Opcode = 29
	OpBfrev                            Opcode = 30
	OpCountbits                        Opcode = 31
	OpFirstbitLo                       Opcode = 32
	OpFirstbitHi                       Opcode = 33
	OpFirstbitSHi                      Opcode = 34
	OpFMax                             Opcode = 35
	OpFMin                             Opcode = 36
	OpIMax                             Opcode = 37
	OpIMin                             Opcode = 38
	OpUMax                             Opcode = 39
	OpUMin                             Opcode = 40
	OpIMul                             Opcode = 41
	OpUMul                             Opcode = 42
	OpUDiv                             Opcode = 43
	OpUAddc                            Opcode = 44
	OpUSubb                            Opcode = 45
	OpFMad                             Opcode = 46
	OpFma                              Opcode = 47
	OpIMad                             Opcode = 48
	OpUMad                             Opcode = 49
	OpMsad                             Opcode = 50
	OpIbfe                             Opcode = 51
	OpUbfe                             Opcode = 52
	OpBfi                              Opcode = 53
	OpDot2                             Opcode = 54
	OpDot3                             Opcode = 55
	OpDot4                             Opcode = 56
	OpCreateHandle                     Opcode = 57
	OpCBufferLoad                      Opcode = 58
	OpCBufferLoadLegacy                Opcode = 59
	OpSample                           Opcode = 60
	OpSampleBias                       Opcode = 61
	OpSampleLevel                      Opcode = 62
	OpSampleGrad                       Opcode = 63
	OpSampleCmp                        Opcode = 64
	OpSampleCmpLevelZero               Opcode = 65
	OpTextureLoad                      Opcode = 66
	OpTextureStore                     Opcode = 67
	OpBufferLoad                       Opcode = 68
	OpBufferStore                      Opcode = 69
	OpBufferUpdateCounter              Opcode = 70
	OpCheckAccessFullyMapped           Opcode = 71
	OpGetDimensions                    Opcode = 72
	OpTextureGather                    Opcode = 73
	OpTextureGatherCmp                 Opcode = 74
	OpTexture2DMSGetSamplePosition     Opcode = 75
	OpRenderTargetGetSamplePosition    Opcode = 76
	OpRenderTargetGetSampleCount       Opcode = 77
	OpAtomicBinOp                      Opcode = 78
	OpAtomicCompareExchange            Opcode = 79
	OpBarrier                          Opcode = 80
	OpCalculateLOD                     Opcode = 81
	OpDiscard                          Opcode = 82
	OpDerivCoarseX                     Opcode = 83
	OpDerivCoarseY                     Opcode = 84
	OpDerivFineX                       Opcode = 85
	OpDerivFineY                       Opcode = 86
	OpEvalSnapped                      Opcode = 87
	OpEvalSampleIndex                  Opcode = 88
	OpEvalCentroid                     Opcode = 89
	OpSampleIndex                      Opcode = 90
	OpCoverage                         Opcode = 91
	OpInnerCoverage                    Opcode = 92
	OpThreadID                         Opcode = 93
	OpGroupID                          Opcode = 94
	OpThreadIDInGroup                  Opcode = 95
	OpFlattenedThreadIDInGroup         Opcode = 96
	OpEmitStream                       Opcode = 97
	OpCutStream                        Opcode = 98
	OpEmitThenCutStream                Opcode = 99
	OpGSInstanceID                     Opcode = 100
	OpMakeDouble                       Opcode = 101
	OpSplitDouble                      Opcode = 102
	OpLoadOutputControlPoint           Opcode = 103
	OpLoadPatchConstant                Opcode = 104
	OpDomainLocation                   Opcode = 105
	OpStorePatchConstant               Opcode = 106
	OpOutputControlPointID             Opcode = 107
	OpPrimitiveID                      Opcode = 108
	OpWaveIsFirstLane                  Opcode = 110
	OpWaveGetLaneIndex                 Opcode = 111
	OpWaveGetLaneCount                 Opcode = 112
	OpWaveAnyTrue                      Opcode = 113
	OpWaveAllTrue                      Opcode = 114
	OpWaveActiveAllEqual               Opcode = 115
	OpWaveActiveBallot                 Opcode = 116
	OpWaveReadLaneAt                   Opcode = 117
	OpWaveReadLaneFirst                Opcode = 118
	OpWaveActiveOp                     Opcode = 119
	OpWaveActiveBit                    Opcode = 120
	OpWavePrefixOp                     Opcode = 121
	OpQuadReadLaneAt                   Opcode = 122
	OpQuadOp                           Opcode = 123
	OpBitcastI16toF16                  Opcode = 124
	OpBitcastF16toI16                  Opcode = 125
	OpBitcastI32toF32                  Opcode = 126
	OpBitcastF32toI32                  Opcode = 127
	OpBitcastI64toF64                  Opcode = 128
	OpBitcastF64toI64                  Opcode = 129
	OpLegacyF32ToF16                   Opcode = 130
	OpLegacyF16ToF32                   Opcode = 131
	OpLegacyDoubleToFloat              Opcode = 132
	OpLegacyDoubleToSInt32             Opcode = 133
	OpLegacyDoubleToUInt32             Opcode = 134
	OpWaveAllBitCount                  Opcode = 135
	OpWavePrefixBitCount               Opcode = 136
	OpAttributeAtVertex                Opcode = 137
	OpViewID                           Opcode = 138
	OpRawBufferLoad                    Opcode = 139
	OpRawBufferStore                   Opcode = 140
	OpDot2AddHalf                      Opcode = 162
	OpDot4AddI8Packed                  Opcode = 163
	OpDot4AddU8Packed                  Opcode = 164
	OpWaveMatch                        Opcode = 165
	OpWaveMultiPrefixOp                Opcode = 166
	OpWaveMultiPrefixBitCount          Opcode = 167
	OpSetMeshOutputCounts              Opcode = 168
	OpEmitIndices                      Opcode = 169
	OpGetMeshPayload                   Opcode = 170
	OpStoreVertexOutput                Opcode = 171
	OpStorePrimitiveOutput             Opcode = 172
	OpDispatchMesh                     Opcode = 173
	OpAllocateRayQuery                 Opcode = 178
	OpRayTraceRayInline                Opcode = 179
	OpRayProceed                       Opcode = 180
	OpRayAbort                         Opcode = 181
	OpRayCommitNonOpaqueTriangleHit    Opcode = 182
	OpRayCommitProceduralPrimitiveHit  Opcode = 183
	OpRayCommittedStatus               Opcode = 184
	OpRayCandidateType                 Opcode = 185
	OpRayCandidateObjectToWorld3x4     Opcode = 186
	OpRayCandidateWorldToObject3x4     Opcode = 187
	OpRayCommittedObjectToWorld3x4     Opcode = 188
	OpRayCommittedWorldToObject3x4     Opcode = 189
	OpRayCandidateNonOpaque            Opcode = 190
	OpRayCandidateTriangleFrontFace    Opcode = 191
	OpRayCommittedTriangleFrontFace    Opcode = 192
	OpRayCandidateTriangleBarycentrics Opcode = 193
	OpRayCommittedTriangleBarycentrics Opcode = 194
	OpRayQueryFlags                    Opcode = 195
	OpRayWorldRayOrigin                Opcode = 196
	OpRayWorldRayDirection             Opcode = 197
	OpRayQueryTMin                     Opcode = 198
	OpRayCandidateTriangleRayT         Opcode = 199
	OpRayCommittedRayT                 Opcode = 200
	OpRayCandidateInstanceIndex        Opcode = 201
	OpRayCandidateInstanceID           Opcode = 202
	OpRayCandidateGeometryIndex        Opcode = 203
	OpRayCandidatePrimitiveIndex       Opcode = 204
	OpRayCandidateObjectRayOrigin      Opcode = 205
	OpRayCandidateObjectRayDirection   Opcode = 206
	OpRayCommittedInstanceIndex        Opcode = 207
	OpRayCommittedInstanceID           Opcode = 208
	OpRayCommittedGeometryIndex        Opcode = 209
	OpRayCommittedPrimitiveIndex       Opcode = 210
	OpRayCommittedObjectRayOrigin      Opcode = 211
	OpRayCommittedObjectRayDirection   Opcode = 212
	OpRayCandidateHitGroup             Opcode = 214
	OpRayCommittedHitGroup             Opcode = 215
	OpAnnotateHandle                   Opcode = 216
	OpCreateHandleFromBinding          Opcode = 217
	OpCreateHandleFromHeap             Opcode = 218
	OpUnpack4x8                        Opcode = 219
	OpPack4x8                          Opcode = 220
	OpIsHelperLane                     Opcode = 221
	OpQuadVote                         Opcode = 222
	OpTextureGatherRaw                 Opcode = 223
	OpSampleCmpLevel                   Opcode = 224
	OpTextureStoreSample               Opcode = 225
	OpBarrierByMemoryType              Opcode = 244
	OpBarrierByMemoryHandle            Opcode = 245
	OpSampleCmpGrad                    Opcode = 254
	OpSampleCmpBias                    Opcode = 255
	OpStartVertexLocation              Opcode = 256
	OpStartInstanceLocation            Opcode = 257

	// OpcodeCount is one more than the last.
	OpcodeCount = OpStartInstanceLocation + 1
)

// A Part is the part of Direct3D that an operation belongs to.
type Part uint8

// The values of Part.
const (
	Shaders  Part = iota
	Internal      // for debugging drivers, and for tools' intermediate forms
	RayPipelines
	SamplerFeedback
	WorkGraphs
)

// OpcodeInfo describes an operation. Only those of [Shaders] have their types, a letter for each:
//
//	c b w i l   i1, i8, i16, i32, i64
//	h f d       half, float, double
//	o           the overload: a type that the call chooses
//	r n p       a handle, a binding, a resource's properties
//
// A result may also be:
//
//	v           none
//	T           four of the overload, then a status
//	R           16 bytes of the overload
//	V           four of the overload
//	2 4         so many i32
//	P C         two floats; an i32 and an i1
type OpcodeInfo struct {
	Name       string
	Part       Part
	Result     byte
	Parameters string // after the opcode
}

func op(name string, result byte, parameters string) OpcodeInfo {
	return OpcodeInfo{Name: name, Result: result, Parameters: parameters}
}

// Info returns an operation's description, which has no name if there is no such operation.
func (op Opcode) Info() *OpcodeInfo { return &opcodes[min(op, OpcodeCount)] }

func (op Opcode) String() string {
	if name := op.Info().Name; name != "" {
		return name
	}
	return "dx.op." + strconv.Itoa(int(op))
}

var opcodes = [OpcodeCount + 1]OpcodeInfo{
	0:                                  {Name: "TempRegLoad", Part: Internal},
	1:                                  {Name: "TempRegStore", Part: Internal},
	2:                                  {Name: "MinPrecXRegLoad", Part: Internal},
	3:                                  {Name: "MinPrecXRegStore", Part: Internal},
	OpLoadInput:                        op("LoadInput", 'o', "iibi"),
	OpStoreOutput:                      op("StoreOutput", 'v', "iibo"),
	OpFAbs:                             op("FAbs", 'o', "o"),
	OpSaturate:                         op("Saturate", 'o', "o"),
	OpIsNaN:                            op("IsNaN", 'c', "o"),
	OpIsInf:                            op("IsInf", 'c', "o"),
	OpIsFinite:                         op("IsFinite", 'c', "o"),
	OpIsNormal:                         op("IsNormal", 'c', "o"),
	OpCos:                              op("Cos", 'o', "o"),
	OpSin:                              op("Sin", 'o', "o"),
	OpTan:                              op("Tan", 'o', "o"),
	OpAcos:                             op("Acos", 'o', "o"),
	OpAsin:                             op("Asin", 'o', "o"),
	OpAtan:                             op("Atan", 'o', "o"),
	OpHcos:                             op("Hcos", 'o', "o"),
	OpHsin:                             op("Hsin", 'o', "o"),
	OpHtan:                             op("Htan", 'o', "o"),
	OpExp:                              op("Exp", 'o', "o"),
	OpFrc:                              op("Frc", 'o', "o"),
	OpLog:                              op("Log", 'o', "o"),
	OpSqrt:                             op("Sqrt", 'o', "o"),
	OpRsqrt:                            op("Rsqrt", 'o', "o"),
	OpRoundEven:                        op("Round_ne", 'o', "o"),
	OpRoundDown:                        op("Round_ni", 'o', "o"),
	OpRoundUp:                          op("Round_pi", 'o', "o"),
	OpRoundToZero:                      op("Round_z", 'o', "o"),
	OpBfrev:                            op("Bfrev", 'o', "o"),
	OpCountbits:                        op("Countbits", 'i', "o"),
	OpFirstbitLo:                       op("FirstbitLo", 'i', "o"),
	OpFirstbitHi:                       op("FirstbitHi", 'i', "o"),
	OpFirstbitSHi:                      op("FirstbitSHi", 'i', "o"),
	OpFMax:                             op("FMax", 'o', "oo"),
	OpFMin:                             op("FMin", 'o', "oo"),
	OpIMax:                             op("IMax", 'o', "oo"),
	OpIMin:                             op("IMin", 'o', "oo"),
	OpUMax:                             op("UMax", 'o', "oo"),
	OpUMin:                             op("UMin", 'o', "oo"),
	OpIMul:                             op("IMul", '2', "oo"),
	OpUMul:                             op("UMul", '2', "oo"),
	OpUDiv:                             op("UDiv", '2', "oo"),
	OpUAddc:                            op("UAddc", 'C', "oo"),
	OpUSubb:                            op("USubb", 'C', "oo"),
	OpFMad:                             op("FMad", 'o', "ooo"),
	OpFma:                              op("Fma", 'o', "ooo"),
	OpIMad:                             op("IMad", 'o', "ooo"),
	OpUMad:                             op("UMad", 'o', "ooo"),
	OpMsad:                             op("Msad", 'o', "ooo"),
	OpIbfe:                             op("Ibfe", 'o', "ooo"),
	OpUbfe:                             op("Ubfe", 'o', "ooo"),
	OpBfi:                              op("Bfi", 'o', "oooo"),
	OpDot2:                             op("Dot2", 'o', "oooo"),
	OpDot3:                             op("Dot3", 'o', "oooooo"),
	OpDot4:                             op("Dot4", 'o', "oooooooo"),
	OpCreateHandle:                     op("CreateHandle", 'r', "biic"),
	OpCBufferLoad:                      op("CBufferLoad", 'o', "rii"),
	OpCBufferLoadLegacy:                op("CBufferLoadLegacy", 'R', "ri"),
	OpSample:                           op("Sample", 'T', "rrffffiiif"),
	OpSampleBias:                       op("SampleBias", 'T', "rrffffiiiff"),
	OpSampleLevel:                      op("SampleLevel", 'T', "rrffffiiif"),
	OpSampleGrad:                       op("SampleGrad", 'T', "rrffffiiifffffff"),
	OpSampleCmp:                        op("SampleCmp", 'T', "rrffffiiiff"),
	OpSampleCmpLevelZero:               op("SampleCmpLevelZero", 'T', "rrffffiiif"),
	OpTextureLoad:                      op("TextureLoad", 'T', "riiiiiii"),
	OpTextureStore:                     op("TextureStore", 'v', "riiioooob"),
	OpBufferLoad:                       op("BufferLoad", 'T', "rii"),
	OpBufferStore:                      op("BufferStore", 'v', "riioooob"),
	OpBufferUpdateCounter:              op("BufferUpdateCounter", 'i', "rb"),
	OpCheckAccessFullyMapped:           op("CheckAccessFullyMapped", 'c', "o"),
	OpGetDimensions:                    op("GetDimensions", '4', "ri"),
	OpTextureGather:                    op("TextureGather", 'T', "rrffffiii"),
	OpTextureGatherCmp:                 op("TextureGatherCmp", 'T', "rrffffiiif"),
	OpTexture2DMSGetSamplePosition:     op("Texture2DMSGetSamplePosition", 'P', "ri"),
	OpRenderTargetGetSamplePosition:    op("RenderTargetGetSamplePosition", 'P', "i"),
	OpRenderTargetGetSampleCount:       op("RenderTargetGetSampleCount", 'i', ""),
	OpAtomicBinOp:                      op("AtomicBinOp", 'o', "riiiio"),
	OpAtomicCompareExchange:            op("AtomicCompareExchange", 'o', "riiioo"),
	OpBarrier:                          op("Barrier", 'v', "i"),
	OpCalculateLOD:                     op("CalculateLOD", 'f', "rroooc"),
	OpDiscard:                          op("Discard", 'v', "c"),
	OpDerivCoarseX:                     op("DerivCoarseX", 'o', "o"),
	OpDerivCoarseY:                     op("DerivCoarseY", 'o', "o"),
	OpDerivFineX:                       op("DerivFineX", 'o', "o"),
	OpDerivFineY:                       op("DerivFineY", 'o', "o"),
	OpEvalSnapped:                      op("EvalSnapped", 'o', "iibii"),
	OpEvalSampleIndex:                  op("EvalSampleIndex", 'o', "iibi"),
	OpEvalCentroid:                     op("EvalCentroid", 'o', "iib"),
	OpSampleIndex:                      op("SampleIndex", 'o', ""),
	OpCoverage:                         op("Coverage", 'o', ""),
	OpInnerCoverage:                    op("InnerCoverage", 'o', ""),
	OpThreadID:                         op("ThreadId", 'o', "i"),
	OpGroupID:                          op("GroupId", 'o', "i"),
	OpThreadIDInGroup:                  op("ThreadIdInGroup", 'o', "i"),
	OpFlattenedThreadIDInGroup:         op("FlattenedThreadIdInGroup", 'o', ""),
	OpEmitStream:                       op("EmitStream", 'v', "b"),
	OpCutStream:                        op("CutStream", 'v', "b"),
	OpEmitThenCutStream:                op("EmitThenCutStream", 'v', "b"),
	OpGSInstanceID:                     op("GSInstanceID", 'o', ""),
	OpMakeDouble:                       op("MakeDouble", 'o', "ii"),
	OpSplitDouble:                      op("SplitDouble", '2', "o"),
	OpLoadOutputControlPoint:           op("LoadOutputControlPoint", 'o', "iibi"),
	OpLoadPatchConstant:                op("LoadPatchConstant", 'o', "iib"),
	OpDomainLocation:                   op("DomainLocation", 'o', "b"),
	OpStorePatchConstant:               op("StorePatchConstant", 'v', "iibo"),
	OpOutputControlPointID:             op("OutputControlPointID", 'o', ""),
	OpPrimitiveID:                      op("PrimitiveID", 'o', ""),
	109:                                {Name: "CycleCounterLegacy", Part: Internal},
	OpWaveIsFirstLane:                  op("WaveIsFirstLane", 'c', ""),
	OpWaveGetLaneIndex:                 op("WaveGetLaneIndex", 'i', ""),
	OpWaveGetLaneCount:                 op("WaveGetLaneCount", 'i', ""),
	OpWaveAnyTrue:                      op("WaveAnyTrue", 'c', "c"),
	OpWaveAllTrue:                      op("WaveAllTrue", 'c', "c"),
	OpWaveActiveAllEqual:               op("WaveActiveAllEqual", 'c', "o"),
	OpWaveActiveBallot:                 op("WaveActiveBallot", '4', "c"),
	OpWaveReadLaneAt:                   op("WaveReadLaneAt", 'o', "oi"),
	OpWaveReadLaneFirst:                op("WaveReadLaneFirst", 'o', "o"),
	OpWaveActiveOp:                     op("WaveActiveOp", 'o', "obb"),
	OpWaveActiveBit:                    op("WaveActiveBit", 'o', "ob"),
	OpWavePrefixOp:                     op("WavePrefixOp", 'o', "obb"),
	OpQuadReadLaneAt:                   op("QuadReadLaneAt", 'o', "oi"),
	OpQuadOp:                           op("QuadOp", 'o', "ob"),
	OpBitcastI16toF16:                  op("BitcastI16toF16", 'h', "w"),
	OpBitcastF16toI16:                  op("BitcastF16toI16", 'w', "h"),
	OpBitcastI32toF32:                  op("BitcastI32toF32", 'f', "i"),
	OpBitcastF32toI32:                  op("BitcastF32toI32", 'i', "f"),
	OpBitcastI64toF64:                  op("BitcastI64toF64", 'd', "l"),
	OpBitcastF64toI64:                  op("BitcastF64toI64", 'l', "d"),
	OpLegacyF32ToF16:                   op("LegacyF32ToF16", 'i', "f"),
	OpLegacyF16ToF32:                   op("LegacyF16ToF32", 'f', "i"),
	OpLegacyDoubleToFloat:              op("LegacyDoubleToFloat", 'f', "d"),
	OpLegacyDoubleToSInt32:             op("LegacyDoubleToSInt32", 'i', "d"),
	OpLegacyDoubleToUInt32:             op("LegacyDoubleToUInt32", 'i', "d"),
	OpWaveAllBitCount:                  op("WaveAllBitCount", 'i', "c"),
	OpWavePrefixBitCount:               op("WavePrefixBitCount", 'i', "c"),
	OpAttributeAtVertex:                op("AttributeAtVertex", 'o', "iibb"),
	OpViewID:                           op("ViewID", 'o', ""),
	OpRawBufferLoad:                    op("RawBufferLoad", 'T', "riibi"),
	OpRawBufferStore:                   op("RawBufferStore", 'v', "riioooobi"),
	141:                                {Name: "InstanceID", Part: RayPipelines},
	142:                                {Name: "InstanceIndex", Part: RayPipelines},
	143:                                {Name: "HitKind", Part: RayPipelines},
	144:                                {Name: "RayFlags", Part: RayPipelines},
	145:                                {Name: "DispatchRaysIndex", Part: RayPipelines},
	146:                                {Name: "DispatchRaysDimensions", Part: RayPipelines},
	147:                                {Name: "WorldRayOrigin", Part: RayPipelines},
	148:                                {Name: "WorldRayDirection", Part: RayPipelines},
	149:                                {Name: "ObjectRayOrigin", Part: RayPipelines},
	150:                                {Name: "ObjectRayDirection", Part: RayPipelines},
	151:                                {Name: "ObjectToWorld", Part: RayPipelines},
	152:                                {Name: "WorldToObject", Part: RayPipelines},
	153:                                {Name: "RayTMin", Part: RayPipelines},
	154:                                {Name: "RayTCurrent", Part: RayPipelines},
	155:                                {Name: "IgnoreHit", Part: RayPipelines},
	156:                                {Name: "AcceptHitAndEndSearch", Part: RayPipelines},
	157:                                {Name: "TraceRay", Part: RayPipelines},
	158:                                {Name: "ReportHit", Part: RayPipelines},
	159:                                {Name: "CallShader", Part: RayPipelines},
	160:                                {Name: "CreateHandleForLib", Part: RayPipelines},
	161:                                {Name: "PrimitiveIndex", Part: RayPipelines},
	OpDot2AddHalf:                      op("Dot2AddHalf", 'o', "ohhhh"),
	OpDot4AddI8Packed:                  op("Dot4AddI8Packed", 'o', "oii"),
	OpDot4AddU8Packed:                  op("Dot4AddU8Packed", 'o', "oii"),
	OpWaveMatch:                        op("WaveMatch", '4', "o"),
	OpWaveMultiPrefixOp:                op("WaveMultiPrefixOp", 'o', "oiiiibb"),
	OpWaveMultiPrefixBitCount:          op("WaveMultiPrefixBitCount", 'i', "ciiii"),
	OpSetMeshOutputCounts:              op("SetMeshOutputCounts", 'v', "ii"),
	OpEmitIndices:                      op("EmitIndices", 'v', "iiii"),
	OpGetMeshPayload:                   op("GetMeshPayload", 'o', ""),
	OpStoreVertexOutput:                op("StoreVertexOutput", 'v', "iiboi"),
	OpStorePrimitiveOutput:             op("StorePrimitiveOutput", 'v', "iiboi"),
	OpDispatchMesh:                     op("DispatchMesh", 'v', "iiio"),
	174:                                {Name: "WriteSamplerFeedback", Part: SamplerFeedback},
	175:                                {Name: "WriteSamplerFeedbackBias", Part: SamplerFeedback},
	176:                                {Name: "WriteSamplerFeedbackLevel", Part: SamplerFeedback},
	177:                                {Name: "WriteSamplerFeedbackGrad", Part: SamplerFeedback},
	OpAllocateRayQuery:                 op("AllocateRayQuery", 'i', "i"),
	OpRayTraceRayInline:                op("RayQuery_TraceRayInline", 'v', "iriiffffffff"),
	OpRayProceed:                       op("RayQuery_Proceed", 'o', "i"),
	OpRayAbort:                         op("RayQuery_Abort", 'v', "i"),
	OpRayCommitNonOpaqueTriangleHit:    op("RayQuery_CommitNonOpaqueTriangleHit", 'v', "i"),
	OpRayCommitProceduralPrimitiveHit:  op("RayQuery_CommitProceduralPrimitiveHit", 'v', "if"),
	OpRayCommittedStatus:               op("RayQuery_CommittedStatus", 'o', "i"),
	OpRayCandidateType:                 op("RayQuery_CandidateType", 'o', "i"),
	OpRayCandidateObjectToWorld3x4:     op("RayQuery_CandidateObjectToWorld3x4", 'o', "iib"),
	OpRayCandidateWorldToObject3x4:     op("RayQuery_CandidateWorldToObject3x4", 'o', "iib"),
	OpRayCommittedObjectToWorld3x4:     op("RayQuery_CommittedObjectToWorld3x4", 'o', "iib"),
	OpRayCommittedWorldToObject3x4:     op("RayQuery_CommittedWorldToObject3x4", 'o', "iib"),
	OpRayCandidateNonOpaque:            op("RayQuery_CandidateProceduralPrimitiveNonOpaque", 'o', "i"),
	OpRayCandidateTriangleFrontFace:    op("RayQuery_CandidateTriangleFrontFace", 'o', "i"),
	OpRayCommittedTriangleFrontFace:    op("RayQuery_CommittedTriangleFrontFace", 'o', "i"),
	OpRayCandidateTriangleBarycentrics: op("RayQuery_CandidateTriangleBarycentrics", 'o', "ib"),
	OpRayCommittedTriangleBarycentrics: op("RayQuery_CommittedTriangleBarycentrics", 'o', "ib"),
	OpRayQueryFlags:                    op("RayQuery_RayFlags", 'o', "i"),
	OpRayWorldRayOrigin:                op("RayQuery_WorldRayOrigin", 'o', "ib"),
	OpRayWorldRayDirection:             op("RayQuery_WorldRayDirection", 'o', "ib"),
	OpRayQueryTMin:                     op("RayQuery_RayTMin", 'o', "i"),
	OpRayCandidateTriangleRayT:         op("RayQuery_CandidateTriangleRayT", 'o', "i"),
	OpRayCommittedRayT:                 op("RayQuery_CommittedRayT", 'o', "i"),
	OpRayCandidateInstanceIndex:        op("RayQuery_CandidateInstanceIndex", 'o', "i"),
	OpRayCandidateInstanceID:           op("RayQuery_CandidateInstanceID", 'o', "i"),
	OpRayCandidateGeometryIndex:        op("RayQuery_CandidateGeometryIndex", 'o', "i"),
	OpRayCandidatePrimitiveIndex:       op("RayQuery_CandidatePrimitiveIndex", 'o', "i"),
	OpRayCandidateObjectRayOrigin:      op("RayQuery_CandidateObjectRayOrigin", 'o', "ib"),
	OpRayCandidateObjectRayDirection:   op("RayQuery_CandidateObjectRayDirection", 'o', "ib"),
	OpRayCommittedInstanceIndex:        op("RayQuery_CommittedInstanceIndex", 'o', "i"),
	OpRayCommittedInstanceID:           op("RayQuery_CommittedInstanceID", 'o', "i"),
	OpRayCommittedGeometryIndex:        op("RayQuery_CommittedGeometryIndex", 'o', "i"),
	OpRayCommittedPrimitiveIndex:       op("RayQuery_CommittedPrimitiveIndex", 'o', "i"),
	OpRayCommittedObjectRayOrigin:      op("RayQuery_CommittedObjectRayOrigin", 'o', "ib"),
	OpRayCommittedObjectRayDirection:   op("RayQuery_CommittedObjectRayDirection", 'o', "ib"),
	213:                                {Name: "GeometryIndex", Part: RayPipelines},
	OpRayCandidateHitGroup:             op("RayQuery_CandidateInstanceContributionToHitGroupIndex", 'o', "i"),
	OpRayCommittedHitGroup:             op("RayQuery_CommittedInstanceContributionToHitGroupIndex", 'o', "i"),
	OpAnnotateHandle:                   op("AnnotateHandle", 'r', "rp"),
	OpCreateHandleFromBinding:          op("CreateHandleFromBinding", 'r', "nic"),
	OpCreateHandleFromHeap:             op("CreateHandleFromHeap", 'r', "icc"),
	OpUnpack4x8:                        op("Unpack4x8", 'V', "bi"),
	OpPack4x8:                          op("Pack4x8", 'i', "boooo"),
	OpIsHelperLane:                     op("IsHelperLane", 'o', ""),
	OpQuadVote:                         op("QuadVote", 'c', "cb"),
	OpTextureGatherRaw:                 op("TextureGatherRaw", 'T', "rrffffii"),
	OpSampleCmpLevel:                   op("SampleCmpLevel", 'T', "rrffffiiiff"),
	OpTextureStoreSample:               op("TextureStoreSample", 'v', "riiioooobi"),
	238:                                {Name: "AllocateNodeOutputRecords", Part: WorkGraphs},
	239:                                {Name: "GetNodeRecordPtr", Part: WorkGraphs},
	240:                                {Name: "IncrementOutputCount", Part: WorkGraphs},
	241:                                {Name: "OutputComplete", Part: WorkGraphs},
	242:                                {Name: "GetInputRecordCount", Part: WorkGraphs},
	243:                                {Name: "FinishedCrossGroupSharing", Part: WorkGraphs},
	OpBarrierByMemoryType:              op("BarrierByMemoryType", 'v', "ii"),
	OpBarrierByMemoryHandle:            op("BarrierByMemoryHandle", 'v', "ri"),
	246:                                {Name: "BarrierByNodeRecordHandle", Part: WorkGraphs},
	247:                                {Name: "CreateNodeOutputHandle", Part: WorkGraphs},
	248:                                {Name: "IndexNodeHandle", Part: WorkGraphs},
	249:                                {Name: "AnnotateNodeHandle", Part: WorkGraphs},
	250:                                {Name: "CreateNodeInputRecordHandle", Part: WorkGraphs},
	251:                                {Name: "AnnotateNodeRecordHandle", Part: WorkGraphs},
	252:                                {Name: "NodeOutputIsValid", Part: WorkGraphs},
	253:                                {Name: "GetRemainingRecursionLevels", Part: WorkGraphs},
	OpSampleCmpGrad:                    op("SampleCmpGrad", 'T', "rrffffiiiffffffff"),
	OpSampleCmpBias:                    op("SampleCmpBias", 'T', "rrffffiiifff"),
	OpStartVertexLocation:              op("StartVertexLocation", 'o', ""),
	OpStartInstanceLocation:            op("StartInstanceLocation", 'o', ""),
}
