package ir

// An Op is what an instruction does. Where SPIR-V leaves a result undefined (a shift by
// the width or more, a division by zero, a float outside an integer's range), so does
// the IR, and a front end guards against it as its guest requires.
type Op uint8

// The operations. Operands are listed where they are not obvious; # is the immediate.
const (
	OpNop Op = iota
	OpConst
	OpPhi
	OpSpecConst // #meaning
	OpSelect    // condition, if true, if false
	OpBitcast
	OpVector
	OpExtract // vector, #component
	OpSwizzle // vector, #two bits for each component

	OpAnd // the bitwise operations also take booleans
	OpOr
	OpXor
	OpNot
	OpAdd
	OpSub
	OpMul
	OpNeg
	OpMulHiU
	OpMulHiS
	OpDivU
	OpRemU
	OpMinU
	OpMaxU
	OpMinS
	OpMaxS
	OpShl
	OpShrU
	OpShrS
	OpBitsU      // value, offset, width; offset+width must not pass the type's width
	OpBitsS      // the same, extending the sign
	OpInsertBits // base, field, offset, width
	OpBitCount
	OpBitReverse
	OpFindLSB // the find operations give all ones when there is no such bit
	OpFindMSBU
	OpFindMSBS

	OpEq
	OpNe
	OpLtU
	OpGeU
	OpLtS
	OpGeS
	OpFEq
	OpFNe // true for NaN, unlike the other float comparisons
	OpFLt
	OpFGe

	OpFAdd
	OpFSub
	OpFMul
	OpFMadLegacy // x*y + z, of f32, where zero times anything is zero
	OpFDiv
	OpFma
	OpDot
	OpFNeg
	OpFAbs
	OpFMin // of a NaN and a number, the number
	OpFMax
	OpSaturate // to [0, 1]; NaN gives 0
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven
	OpFract
	OpSqrt
	OpRsqrt
	OpExp2
	OpLog2
	OpSin
	OpCos
	OpTan
	OpAsin
	OpAcos
	OpAtan
	OpSinh
	OpCosh
	OpTanh

	OpFToU
	OpFToS
	OpUToF
	OpSToF
	OpFToF
	OpUToU // extends with zeros, or truncates
	OpSToS
	OpUnpackHalf // u32 to f32x2

	OpDerivXCoarse
	OpDerivYCoarse
	OpDerivXFine
	OpDerivYFine

	OpBallot        // condition; gives u32x4
	OpShuffle       // number, lane of the subgroup
	OpQuadBroadcast // number, #lane of the quad
	OpQuadSwap      // number, #direction: across x, across y or diagonally
	OpElect         // true in the lowest active lane
	OpAny           // condition
	OpAll
	OpFirst        // number; as the lowest active lane has it
	OpReduce       // number, #the binary Op that combines those of the active lanes
	OpPrefix       // the same, for the lanes below this one
	OpBallotCount  // ballot; how many lanes it has
	OpBallotPrefix // the same, of those below this one
	OpBallotFirst  // ballot; its lowest lane

	OpInput      // element or None, #port
	OpReadOutput // element or None, #port
	OpOutput     // element or None, value, #port
	OpOutputPart // element, scalar, #see Inst.Part
	OpAtCentroid // #port
	OpAtSample   // sample, #port
	OpAtOffset   // f32x2, #port

	OpHandle  // array index or None, #resource
	OpLoadRow // handle, row
	OpLoad    // handle, word
	OpStore   // handle, word, value
	OpLength  // handle; a storage buffer's size in words

	OpAtomicAdd // handle, word or coordinate, value; gives the old value
	OpAtomicAnd
	OpAtomicOr
	OpAtomicXor
	OpAtomicMinU
	OpAtomicMaxU
	OpAtomicMinS
	OpAtomicMaxS
	OpAtomicExchange
	OpAtomicCompareExchange // handle, word or coordinate, value, expected

	OpSample       // the operands of a Sampling
	OpGather       // the same, #component
	OpFetch        // handle, coordinate, level or sample or None
	OpImageStore   // handle, coordinate and then any sample, texel
	OpImageSize    // handle, level or None
	OpImageLevels  // handle
	OpImageSamples // handle
	OpImageLod     // image, sampler, coordinate; gives the clamped and the raw level
	OpResident     // a sparse read; true if all that it touched was mapped

	OpRayStart    // query, acceleration structure, flags, mask, origin, least t, direction, greatest t
	OpRayProceed  // query; true if it has stopped at a candidate
	OpRayStop     // query
	OpRayConfirm  // query; commits the candidate triangle
	OpRayGenerate // query, t; commits a hit in the candidate box
	OpRayGet      // query, #a RayQuestion

	OpMeshCounts // vertices, primitives
	OpMeshTasks  // payload or None, and three counts of groups; a return must follow

	OpBarrier
	OpDemote       // the invocation goes on as a helper
	OpEmitVertex   // #stream
	OpEndPrimitive // #stream
	OpBeginInterlock
	OpEndInterlock

	OpIf
	OpElse
	OpEndIf
	OpLoop
	OpEndLoop
	OpSwitch
	OpCase
	OpEndSwitch
	OpBreak
	OpContinue
	OpReturn
	OpKill

	// OpCount is one more than the last operation.
	OpCount
)

type traits uint8

const (
	rounds   traits = 1 << iota // takes the Precise flag, which is the same bit
	pure                        // the same operands give the same result, so it is numbered
	commutes                    // the operands may change places
	effect                      // kept even when nothing uses it
	marker
	jump
	hasImm
)

// list is the operand count of an instruction that keeps them in Func.Lists.
const list = -1

type opInfo struct {
	name   string
	args   int8
	traits traits
	rule   rule
}

var ops = [256]opInfo{
	OpNop:       {"nop", 0, 0, noValues},
	OpConst:     {"const", 0, pure, anyScalar},
	OpPhi:       {"phi", list, 0, sameWidth},
	OpSpecConst: {"specconst", 0, pure | hasImm, intArith},
	OpSelect:    {"select", 3, pure, selection},
	OpBitcast:   {"bitcast", 1, pure, sameWidth},
	OpVector:    {"vector", list, pure, vector},
	OpExtract:   {"extract", 1, pure | hasImm, component},
	OpSwizzle:   {"swizzle", 1, pure | hasImm, components},

	OpAnd:        {"and", 2, pure | commutes, bitwise},
	OpOr:         {"or", 2, pure | commutes, bitwise},
	OpXor:        {"xor", 2, pure | commutes, bitwise},
	OpNot:        {"not", 1, pure, bitwise},
	OpAdd:        {"add", 2, pure | commutes, intArith},
	OpSub:        {"sub", 2, pure, intArith},
	OpMul:        {"mul", 2, pure | commutes, intArith},
	OpNeg:        {"neg", 1, pure, intArith},
	OpMulHiU:     {"mulhi_u", 2, pure | commutes, intArith},
	OpMulHiS:     {"mulhi_s", 2, pure | commutes, intArith},
	OpDivU:       {"div_u", 2, pure, intArith},
	OpRemU:       {"rem_u", 2, pure, intArith},
	OpMinU:       {"min_u", 2, pure | commutes, intArith},
	OpMaxU:       {"max_u", 2, pure | commutes, intArith},
	OpMinS:       {"min_s", 2, pure | commutes, intArith},
	OpMaxS:       {"max_s", 2, pure | commutes, intArith},
	OpShl:        {"shl", 2, pure, shift},
	OpShrU:       {"shr_u", 2, pure, shift},
	OpShrS:       {"shr_s", 2, pure, shift},
	OpBitsU:      {"bits_u", 3, pure, wordArith},
	OpBitsS:      {"bits_s", 3, pure, wordArith},
	OpInsertBits: {"insertbits", list, pure, insertBits},
	OpBitCount:   {"bitcount", 1, pure, wordArith},
	OpBitReverse: {"bitreverse", 1, pure, wordArith},
	OpFindLSB:    {"findlsb", 1, pure, wordArith},
	OpFindMSBU:   {"findmsb_u", 1, pure, wordArith},
	OpFindMSBS:   {"findmsb_s", 1, pure, wordArith},

	OpEq:  {"eq", 2, pure | commutes, intCompare},
	OpNe:  {"ne", 2, pure | commutes, intCompare},
	OpLtU: {"lt_u", 2, pure, intCompare},
	OpGeU: {"ge_u", 2, pure, intCompare},
	OpLtS: {"lt_s", 2, pure, intCompare},
	OpGeS: {"ge_s", 2, pure, intCompare},
	OpFEq: {"feq", 2, pure | commutes, floatCompare},
	OpFNe: {"fne", 2, pure | commutes, floatCompare},
	OpFLt: {"flt", 2, pure, floatCompare},
	OpFGe: {"fge", 2, pure, floatCompare},

	OpFAdd:       {"fadd", 2, pure | commutes | rounds, floatArith},
	OpFSub:       {"fsub", 2, pure | rounds, floatArith},
	OpFMul:       {"fmul", 2, pure | commutes | rounds, floatArith},
	OpFMadLegacy: {"fmad_legacy", 3, pure, typed(F32, F32, F32, F32)},
	OpFDiv:       {"fdiv", 2, pure | rounds, floatArith},
	OpFma:        {"fma", 3, pure | rounds, floatArith},
	OpDot:        {"dot", 2, pure | rounds, dotProduct},
	OpFNeg:       {"fneg", 1, pure, floatArith},
	OpFAbs:       {"fabs", 1, pure, floatArith},
	OpFMin:       {"fmin", 2, pure, floatArith},
	OpFMax:       {"fmax", 2, pure, floatArith},
	OpSaturate:   {"saturate", 1, pure, floatArith},
	OpFloor:      {"floor", 1, pure, floatArith},
	OpCeil:       {"ceil", 1, pure, floatArith},
	OpTrunc:      {"trunc", 1, pure, floatArith},
	OpRoundEven:  {"roundeven", 1, pure, floatArith},
	OpFract:      {"fract", 1, pure, floatArith},
	OpSqrt:       {"sqrt", 1, pure, floatArith},
	OpRsqrt:      {"rsqrt", 1, pure, floatArith},
	OpExp2:       {"exp2", 1, pure, floatArith},
	OpLog2:       {"log2", 1, pure, floatArith},
	OpSin:        {"sin", 1, pure, floatArith},
	OpCos:        {"cos", 1, pure, floatArith},
	OpTan:        {"tan", 1, pure, floatArith},
	OpAsin:       {"asin", 1, pure, floatArith},
	OpAcos:       {"acos", 1, pure, floatArith},
	OpAtan:       {"atan", 1, pure, floatArith},
	OpSinh:       {"sinh", 1, pure, floatArith},
	OpCosh:       {"cosh", 1, pure, floatArith},
	OpTanh:       {"tanh", 1, pure, floatArith},

	OpFToU:       {"ftou", 1, pure, converts(Type.IsFloat, Type.IsInt)},
	OpFToS:       {"ftos", 1, pure, converts(Type.IsFloat, Type.IsInt)},
	OpUToF:       {"utof", 1, pure, converts(Type.IsInt, Type.IsFloat)},
	OpSToF:       {"stof", 1, pure, converts(Type.IsInt, Type.IsFloat)},
	OpFToF:       {"ftof", 1, pure, converts(Type.IsFloat, Type.IsFloat)},
	OpUToU:       {"utou", 1, pure, converts(Type.IsInt, Type.IsInt)},
	OpSToS:       {"stos", 1, pure, converts(Type.IsInt, Type.IsInt)},
	OpUnpackHalf: {"unpackhalf", 1, pure, typed(F32.Vec(2), U32)},

	OpDerivXCoarse: {"ddx_coarse", 1, 0, typed(F32, F32)},
	OpDerivYCoarse: {"ddy_coarse", 1, 0, typed(F32, F32)},
	OpDerivXFine:   {"ddx_fine", 1, 0, typed(F32, F32)},
	OpDerivYFine:   {"ddy_fine", 1, 0, typed(F32, F32)},

	OpBallot:        {"ballot", 1, 0, typed(U32.Vec(4), Bool)},
	OpShuffle:       {"shuffle", 2, 0, laneValue},
	OpQuadBroadcast: {"quadbroadcast", 1, hasImm, laneValue},
	OpQuadSwap:      {"quadswap", 1, hasImm, laneValue},
	OpElect:         {"elect", 0, 0, typed(Bool)},
	OpAny:           {"any", 1, 0, typed(Bool, Bool)},
	OpAll:           {"all", 1, 0, typed(Bool, Bool)},
	OpFirst:         {"first", 1, 0, laneValue},
	OpReduce:        {"reduce", 1, hasImm, laneValue},
	OpPrefix:        {"prefix", 1, hasImm, laneValue},
	OpBallotCount:   {"ballotcount", 1, 0, typed(U32, U32.Vec(4))},
	OpBallotPrefix:  {"ballotprefix", 1, 0, typed(U32, U32.Vec(4))},
	OpBallotFirst:   {"ballotfirst", 1, 0, typed(U32, U32.Vec(4))},

	OpInput:      {"input", 1, pure | hasImm, portAccess},
	OpReadOutput: {"readoutput", 1, hasImm, portAccess},
	OpOutput:     {"output", 2, effect | hasImm, portAccess},
	OpOutputPart: {"outputpart", 2, effect | hasImm, partAccess},
	OpAtCentroid: {"atcentroid", 0, pure | hasImm, interpolation()},
	OpAtSample:   {"atsample", 1, pure | hasImm, interpolation(U32)},
	OpAtOffset:   {"atoffset", 1, pure | hasImm, interpolation(F32.Vec(2))},

	OpHandle:  {"handle", 1, pure | hasImm, handle},
	OpLoadRow: {"loadrow", 2, pure, onResource(rowLoad)},
	OpLoad:    {"load", 2, 0, onResource(wordAccess)},
	OpStore:   {"store", 3, effect, onResource(wordAccess)},
	OpLength:  {"length", 1, pure, onResource(bufferLength)},

	OpAtomicAdd:             {"atomic_add", 3, effect, onResource(atomic)},
	OpAtomicAnd:             {"atomic_and", 3, effect, onResource(atomic)},
	OpAtomicOr:              {"atomic_or", 3, effect, onResource(atomic)},
	OpAtomicXor:             {"atomic_xor", 3, effect, onResource(atomic)},
	OpAtomicMinU:            {"atomic_min_u", 3, effect, onResource(atomic)},
	OpAtomicMaxU:            {"atomic_max_u", 3, effect, onResource(atomic)},
	OpAtomicMinS:            {"atomic_min_s", 3, effect, onResource(atomic)},
	OpAtomicMaxS:            {"atomic_max_s", 3, effect, onResource(atomic)},
	OpAtomicExchange:        {"atomic_exchange", 3, effect, onResource(atomic)},
	OpAtomicCompareExchange: {"atomic_cmpxchg", list, effect, onResource(atomic)},

	OpSample:       {"sample", list, 0, onResource(sampling)},
	OpGather:       {"gather", list, hasImm, onResource(sampling)},
	OpFetch:        {"fetch", 3, 0, onResource(texelAccess)},
	OpImageStore:   {"imagestore", 3, effect, onResource(texelAccess)},
	OpImageSize:    {"imagesize", 2, pure, onResource(imageQuery)},
	OpImageLevels:  {"imagelevels", 1, pure, onResource(imageQuery)},
	OpImageSamples: {"imagesamples", 1, pure, onResource(imageQuery)},
	OpImageLod:     {"imagelod", 3, 0, onResource(imageQuery)},
	OpResident:     {"resident", 1, pure, residency},

	OpRayStart:    {"raystart", list, effect, onQuery(Void, Handle, U32, U32, F32.Vec(3), F32, F32.Vec(3), F32)},
	OpRayProceed:  {"rayproceed", 1, effect, onQuery(Bool)},
	OpRayStop:     {"raystop", 1, effect, onQuery(Void)},
	OpRayConfirm:  {"rayconfirm", 1, effect, onQuery(Void)},
	OpRayGenerate: {"raygenerate", 2, effect, onQuery(Void, F32)},
	OpRayGet:      {"rayget", 1, hasImm, onResource(rayAnswer)},

	OpMeshCounts: {"meshcounts", 2, effect, typed(Void, U32, U32)},
	OpMeshTasks:  {"meshtasks", list, effect, meshTasks},

	OpBarrier:        {"barrier", 0, effect, noValues},
	OpDemote:         {"demote", 0, effect, noValues},
	OpEmitVertex:     {"emitvertex", 0, effect | hasImm, noValues},
	OpEndPrimitive:   {"endprimitive", 0, effect | hasImm, noValues},
	OpBeginInterlock: {"begininterlock", 0, effect, noValues},
	OpEndInterlock:   {"endinterlock", 0, effect, noValues},

	OpIf:        {"if", 1, marker, typed(Void, Bool)},
	OpElse:      {"else", 0, marker, noValues},
	OpEndIf:     {"endif", 0, marker, noValues},
	OpLoop:      {"loop", 0, marker, noValues},
	OpEndLoop:   {"endloop", 0, marker, noValues},
	OpSwitch:    {"switch", 1, marker, typed(Void, U32)},
	OpCase:      {"case", 0, marker, noValues},
	OpEndSwitch: {"endswitch", 0, marker, noValues},
	OpBreak:     {"break", 0, jump | effect, noValues},
	OpContinue:  {"continue", 0, jump | effect, noValues},
	OpReturn:    {"return", 0, jump | effect, noValues},
	OpKill:      {"kill", 0, jump | effect, noValues},
}

func (op Op) is(t traits) bool { return ops[op].traits&t != 0 }

func (op Op) String() string { return ops[op].name }

// HasEffect reports whether an instruction must run even if nothing uses its result.
func (op Op) HasEffect() bool { return op.is(effect) }

// HasList reports whether op keeps its operands in a list.
func (op Op) HasList() bool { return ops[op].args == list }

// IsMarker reports whether op opens, divides or closes a construct.
func (op Op) IsMarker() bool { return op.is(marker) }

// IsJump reports whether op ends the path that it is on.
func (op Op) IsJump() bool { return op.is(jump) }

// IsSubgroup reports whether op's result depends on other lanes, or on which lane runs it.
func (op Op) IsSubgroup() bool { return op >= OpBallot && op <= OpBallotFirst }

// IsAtomic reports whether op is an atomic read-modify-write.
func (op Op) IsAtomic() bool { return op >= OpAtomicAdd && op <= OpAtomicCompareExchange }
