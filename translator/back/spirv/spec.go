package spirv

// Numbers from the SPIR-V specification, under its names.

const magic = 0x07230203

type opcode uint32

const (
	opName                         opcode = 5
	opExtension                    opcode = 10
	opExtInstImport                opcode = 11
	opExtInst                      opcode = 12
	opMemoryModel                  opcode = 14
	opEntryPoint                   opcode = 15
	opExecutionMode                opcode = 16
	opCapability                   opcode = 17
	opTypeVoid                     opcode = 19
	opTypeBool                     opcode = 20
	opTypeInt                      opcode = 21
	opTypeFloat                    opcode = 22
	opTypeVector                   opcode = 23
	opTypeImage                    opcode = 25
	opTypeSampler                  opcode = 26
	opTypeSampledImage             opcode = 27
	opTypeArray                    opcode = 28
	opTypeRuntimeArray             opcode = 29
	opTypeStruct                   opcode = 30
	opTypePointer                  opcode = 32
	opTypeFunction                 opcode = 33
	opConstantTrue                 opcode = 41
	opConstantFalse                opcode = 42
	opConstant                     opcode = 43
	opConstantComposite            opcode = 44
	opSpecConstant                 opcode = 50
	opFunction                     opcode = 54
	opFunctionParameter            opcode = 55
	opFunctionEnd                  opcode = 56
	opFunctionCall                 opcode = 57
	opVariable                     opcode = 59
	opImageTexelPointer            opcode = 60
	opLoad                         opcode = 61
	opStore                        opcode = 62
	opAccessChain                  opcode = 65
	opArrayLength                  opcode = 68
	opDecorate                     opcode = 71
	opMemberDecorate               opcode = 72
	opVectorShuffle                opcode = 79
	opCompositeConstruct           opcode = 80
	opCompositeExtract             opcode = 81
	opSampledImage                 opcode = 86
	opImageSampleImplicitLod       opcode = 87 // then explicit, and both with a reference
	opImageFetch                   opcode = 95
	opImageGather                  opcode = 96 // then with a reference
	opImageRead                    opcode = 98
	opImageWrite                   opcode = 99
	opImageQuerySizeLod            opcode = 103
	opImageQuerySize               opcode = 104
	opImageQueryLod                opcode = 105
	opImageQueryLevels             opcode = 106
	opImageQuerySamples            opcode = 107
	opConvertFToU                  opcode = 109
	opConvertFToS                  opcode = 110
	opConvertSToF                  opcode = 111
	opConvertUToF                  opcode = 112
	opUConvert                     opcode = 113
	opSConvert                     opcode = 114
	opFConvert                     opcode = 115
	opBitcast                      opcode = 124
	opSNegate                      opcode = 126
	opFNegate                      opcode = 127
	opIAdd                         opcode = 128
	opFAdd                         opcode = 129
	opISub                         opcode = 130
	opFSub                         opcode = 131
	opIMul                         opcode = 132
	opFMul                         opcode = 133
	opUDiv                         opcode = 134
	opFDiv                         opcode = 136
	opUMod                         opcode = 137
	opDot                          opcode = 148
	opUMulExtended                 opcode = 151
	opSMulExtended                 opcode = 152
	opLogicalNotEqual              opcode = 165
	opLogicalOr                    opcode = 166
	opLogicalAnd                   opcode = 167
	opLogicalNot                   opcode = 168
	opSelect                       opcode = 169
	opIEqual                       opcode = 170
	opINotEqual                    opcode = 171
	opUGreaterThanEqual            opcode = 174
	opSGreaterThanEqual            opcode = 175
	opULessThan                    opcode = 176
	opSLessThan                    opcode = 177
	opFOrdEqual                    opcode = 180
	opFUnordNotEqual               opcode = 183
	opFOrdLessThan                 opcode = 184
	opFOrdGreaterThanEqual         opcode = 190
	opShiftRightLogical            opcode = 194
	opShiftRightArithmetic         opcode = 195
	opShiftLeftLogical             opcode = 196
	opBitwiseOr                    opcode = 197
	opBitwiseXor                   opcode = 198
	opBitwiseAnd                   opcode = 199
	opNot                          opcode = 200
	opBitFieldInsert               opcode = 201
	opBitFieldSExtract             opcode = 202
	opBitFieldUExtract             opcode = 203
	opBitReverse                   opcode = 204
	opBitCount                     opcode = 205
	opDPdxFine                     opcode = 210
	opDPdyFine                     opcode = 211
	opDPdxCoarse                   opcode = 213
	opDPdyCoarse                   opcode = 214
	opEmitVertex                   opcode = 218
	opEndPrimitive                 opcode = 219
	opEmitStreamVertex             opcode = 220
	opEndStreamPrimitive           opcode = 221
	opControlBarrier               opcode = 224
	opMemoryBarrier                opcode = 225
	opAtomicExchange               opcode = 229
	opAtomicCompareExchange        opcode = 230
	opAtomicIAdd                   opcode = 234
	opAtomicSMin                   opcode = 236
	opAtomicUMin                   opcode = 237
	opAtomicSMax                   opcode = 238
	opAtomicUMax                   opcode = 239
	opAtomicAnd                    opcode = 240
	opAtomicOr                     opcode = 241
	opAtomicXor                    opcode = 242
	opPhi                          opcode = 245
	opLoopMerge                    opcode = 246
	opSelectionMerge               opcode = 247
	opLabel                        opcode = 248
	opBranch                       opcode = 249
	opBranchConditional            opcode = 250
	opSwitch                       opcode = 251
	opKill                         opcode = 252
	opReturn                       opcode = 253
	opReturnValue                  opcode = 254
	opUnreachable                  opcode = 255
	opImageSparseSampleImplicitLod opcode = 305 // the sparse forms run in the same order
	opImageSparseTexelsResident    opcode = 316
	opImageSparseRead              opcode = 320
	opBeginInvocationInterlock     opcode = 5364
	opEndInvocationInterlock       opcode = 5365
	opDemoteToHelperInvocation     opcode = 5380
)

// glslOp is an instruction of the GLSL.std.450 set.
type glslOp uint32

const (
	glslRoundEven             glslOp = 2
	glslTrunc                 glslOp = 3
	glslFAbs                  glslOp = 4
	glslFloor                 glslOp = 8
	glslCeil                  glslOp = 9
	glslFract                 glslOp = 10
	glslSin                   glslOp = 13
	glslCos                   glslOp = 14
	glslTan                   glslOp = 15
	glslAsin                  glslOp = 16
	glslAcos                  glslOp = 17
	glslAtan                  glslOp = 18
	glslSinh                  glslOp = 19
	glslCosh                  glslOp = 20
	glslTanh                  glslOp = 21
	glslExp2                  glslOp = 29
	glslLog2                  glslOp = 30
	glslSqrt                  glslOp = 31
	glslInverseSqrt           glslOp = 32
	glslUMin                  glslOp = 38
	glslSMin                  glslOp = 39
	glslUMax                  glslOp = 41
	glslSMax                  glslOp = 42
	glslFma                   glslOp = 50
	glslUnpackHalf2x16        glslOp = 62
	glslFindILsb              glslOp = 73
	glslFindSMsb              glslOp = 74
	glslFindUMsb              glslOp = 75
	glslInterpolateAtCentroid glslOp = 76
	glslInterpolateAtSample   glslOp = 77
	glslInterpolateAtOffset   glslOp = 78
	glslNMin                  glslOp = 79
	glslNMax                  glslOp = 80
	glslNClamp                glslOp = 81
)

type storageClass uint32

const (
	classUniformConstant storageClass = 0
	classInput           storageClass = 1
	classUniform         storageClass = 2
	classOutput          storageClass = 3
	classWorkgroup       storageClass = 4
	classPrivate         storageClass = 6
	classPushConstant    storageClass = 9
	classImage           storageClass = 11
	classStorageBuffer   storageClass = 12
)

type decoration uint32

const (
	decSpecID        decoration = 1
	decBlock         decoration = 2
	decArrayStride   decoration = 6
	decBuiltIn       decoration = 11
	decNoPerspective decoration = 13
	decFlat          decoration = 14
	decPatch         decoration = 15
	decCentroid      decoration = 16
	decSample        decoration = 17
	decInvariant     decoration = 18
	decAliased       decoration = 20
	decCoherent      decoration = 23
	decNonWritable   decoration = 24
	decNonReadable   decoration = 25
	decStream        decoration = 29
	decLocation      decoration = 30
	decComponent     decoration = 31
	decBinding       decoration = 33
	decDescriptorSet decoration = 34
	decOffset        decoration = 35
	decXfbBuffer     decoration = 36
	decXfbStride     decoration = 37
	decNoContraction decoration = 42
	decPerVertex     decoration = 5285
	decNonUniform    decoration = 5300
)

type executionMode uint32

const (
	modeInvocations              executionMode = 0
	modeSpacingEqual             executionMode = 1
	modeSpacingFractionalEven    executionMode = 2
	modeSpacingFractionalOdd     executionMode = 3
	modeVertexOrderCw            executionMode = 4
	modeVertexOrderCcw           executionMode = 5
	modeOriginUpperLeft          executionMode = 7
	modeEarlyFragmentTests       executionMode = 9
	modePointMode                executionMode = 10
	modeXfb                      executionMode = 11
	modeDepthReplacing           executionMode = 12
	modeDepthGreater             executionMode = 14
	modeDepthLess                executionMode = 15
	modeLocalSize                executionMode = 17
	modeInputPoints              executionMode = 19
	modeInputLines               executionMode = 20
	modeInputLinesAdjacency      executionMode = 21
	modeTriangles                executionMode = 22
	modeInputTrianglesAdjacency  executionMode = 23
	modeQuads                    executionMode = 24
	modeIsolines                 executionMode = 25
	modeOutputVertices           executionMode = 26
	modeOutputPoints             executionMode = 27
	modeOutputLineStrip          executionMode = 28
	modeOutputTriangleStrip      executionMode = 29
	modeDenormPreserve           executionMode = 4459
	modeDenormFlushToZero        executionMode = 4460
	modeSignedZeroInfNanPreserve executionMode = 4461
	modeStencilRefReplacing      executionMode = 5027
	modePixelInterlockOrdered    executionMode = 5366
	modeSampleInterlockOrdered   executionMode = 5368
)

const (
	addressingLogical = 0
	memoryModelGLSL   = 1

	scopeDevice     = 1
	scopeWorkgroup  = 2
	scopeInvocation = 4

	semanticsAcquireRelease = 0x8
	semanticsUniform        = 0x40
	semanticsWorkgroup      = 0x100
	semanticsImage          = 0x800

	imageBias        = 0x1
	imageLod         = 0x2
	imageGrad        = 0x4
	imageConstOffset = 0x8
	imageOffset      = 0x10
	imageSample      = 0x40
	imageMinLod      = 0x80

	dim1D     = 0
	dim2D     = 1
	dim3D     = 2
	dimCube   = 3
	dimBuffer = 5

	formatR32i  = 24
	formatR32ui = 33
	formatR64ui = 40
)
