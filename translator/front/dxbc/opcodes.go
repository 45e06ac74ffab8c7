package dxbc

import "strconv"

// An Opcode is the low 11 bits of an instruction's first token.
type Opcode uint16

// The opcodes, in the format's order. The gaps are reserved.
const (
	OpAdd Opcode = iota
	OpAnd
	OpBreak
	OpBreakc
	OpCall
	OpCallc
	OpCase
	OpContinue
	OpContinuec
	OpCut
	OpDefault
	OpDerivRtx
	OpDerivRty
	OpDiscard
	OpDiv
	OpDp2
	OpDp3
	OpDp4
	OpElse
	OpEmit
	OpEmitThenCut
	OpEndIf
	OpEndLoop
	OpEndSwitch
	OpEq
	OpExp
	OpFrc
	OpFtoi
	OpFtou
	OpGe
	OpIadd
	OpIf
	OpIeq
	OpIge
	OpIlt
	OpImad
	OpImax
	OpImin
	OpImul
	OpIne
	OpIneg
	OpIshl
	OpIshr
	OpItof
	OpLabel
	OpLd
	OpLdMS
	OpLog
	OpLoop
	OpLt
	OpMad
	OpMin
	OpMax
	OpCustomData
	OpMov
	OpMovc
	OpMul
	OpNe
	OpNop
	OpNot
	OpOr
	OpResinfo
	OpRet
	OpRetc
	OpRoundNe
	OpRoundNi
	OpRoundPi
	OpRoundZ
	OpRsq
	OpSample
	OpSampleC
	OpSampleCLZ
	OpSampleL
	OpSampleD
	OpSampleB
	OpSqrt
	OpSwitch
	OpSincos
	OpUdiv
	OpUlt
	OpUge
	OpUmul
	OpUmad
	OpUmax
	OpUmin
	OpUshr
	OpUtof
	OpXor
	OpDclResource
	OpDclConstantBuffer
	OpDclSampler
	OpDclIndexRange
	OpDclOutputTopology
	OpDclInputPrimitive
	OpDclMaxOut
	OpDclInput
	OpDclInputSGV
	OpDclInputSIV
	OpDclInputPS
	OpDclInputPSSGV
	OpDclInputPSSIV
	OpDclOutput
	OpDclOutputSGV
	OpDclOutputSIV
	OpDclTemps
	OpDclIndexableTemp
	OpDclGlobalFlags
	_
	OpLod
	OpGather4
	OpSamplepos
	OpSampleinfo
	_
	OpHSDecls
	OpHSControlPointPhase
	OpHSForkPhase
	OpHSJoinPhase
	OpEmitStream
	OpCutStream
	OpEmitThenCutStream
	OpFcall
	OpBufinfo
	OpDerivRtxCoarse
	OpDerivRtxFine
	OpDerivRtyCoarse
	OpDerivRtyFine
	OpGather4C
	OpGather4PO
	OpGather4POC
	OpRcp
	OpF32tof16
	OpF16tof32
	OpUaddc
	OpUsubb
	OpCountbits
	OpFirstbitHi
	OpFirstbitLo
	OpFirstbitShi
	OpUbfe
	OpIbfe
	OpBfi
	OpBfrev
	OpSwapc
	OpDclStream
	OpDclFunctionBody
	OpDclFunctionTable
	OpDclInterface
	OpDclInputControlPointCount
	OpDclOutputControlPointCount
	OpDclTessellatorDomain
	OpDclTessellatorPartitioning
	OpDclTessellatorOutputPrimitive
	OpDclHSMaxTessfactor
	OpDclHSForkPhaseInstanceCount
	OpDclHSJoinPhaseInstanceCount
	OpDclThreadGroup
	OpDclUAVTyped
	OpDclUAVRaw
	OpDclUAVStructured
	OpDclTGSMRaw
	OpDclTGSMStructured
	OpDclResourceRaw
	OpDclResourceStructured
	OpLdUAVTyped
	OpStoreUAVTyped
	OpLdRaw
	OpStoreRaw
	OpLdStructured
	OpStoreStructured
	OpAtomicAnd
	OpAtomicOr
	OpAtomicXor
	OpAtomicCmpStore
	OpAtomicIadd
	OpAtomicImax
	OpAtomicImin
	OpAtomicUmax
	OpAtomicUmin
	OpImmAtomicAlloc
	OpImmAtomicConsume
	OpImmAtomicIadd
	OpImmAtomicAnd
	OpImmAtomicOr
	OpImmAtomicXor
	OpImmAtomicExch
	OpImmAtomicCmpExch
	OpImmAtomicImax
	OpImmAtomicImin
	OpImmAtomicUmax
	OpImmAtomicUmin
	OpSync
	OpDadd
	OpDmax
	OpDmin
	OpDmul
	OpDeq
	OpDge
	OpDlt
	OpDne
	OpDmov
	OpDmovc
	OpDtof
	OpFtod
	OpEvalSnapped
	OpEvalSampleIndex
	OpEvalCentroid
	OpDclGSInstances
	OpAbort
	OpDebugBreak
	_
	OpDdiv
	OpDfma
	OpDrcp
	OpMsad
	OpDtoi
	OpDtou
	OpItod
	OpUtod
	_
	OpGather4S
	OpGather4CS
	OpGather4POS
	OpGather4POCS
	OpLdS
	OpLdMSS
	OpLdUAVTypedS
	OpLdRawS
	OpLdStructuredS
	OpSampleLS
	OpSampleCLZS
	OpSampleCLS
	OpSampleBCLS
	OpSampleDCLS
	OpSampleCCLS
	OpCheckAccessFullyMapped

	// OpcodeCount is one more than the last opcode.
	OpcodeCount
)

// A Form is a family of opcodes that are encoded alike.
type Form uint8

// The forms.
const (
	Plain       Form = iota
	Conditional      // tests its first operand for zero or for not zero
	Declaration
	BindingDeclaration // in Shader Model 5.1, ends with a register space
)

// OpcodeInfo is an opcode's row in the table.
type OpcodeInfo struct {
	Name     string
	Results  int // the first operands, which are written
	Operands int
	Words    int // at least this many plain words stand beside the operands
	Form     Form
}

// Info returns the opcode's row, which has no name if the opcode is reserved or unknown.
func (op Opcode) Info() *OpcodeInfo { return &opcodes[min(op, OpcodeCount)] }

// IsDeclaration reports whether the opcode declares something and does not run.
func (op Opcode) IsDeclaration() bool { return op.Info().Form >= Declaration }

func (op Opcode) String() string {
	if name := op.Info().Name; name != "" {
		return name
	}
	return "opcode " + strconv.Itoa(int(op))
}

var opcodes = [OpcodeCount + 1]OpcodeInfo{
	OpAdd:                           {"add", 1, 3, 0, Plain},
	OpAnd:                           {"and", 1, 3, 0, Plain},
	OpBreak:                         {"break", 0, 0, 0, Plain},
	OpBreakc:                        {"breakc", 0, 1, 0, Conditional},
	OpCall:                          {"call", 0, 1, 0, Plain},
	OpCallc:                         {"callc", 0, 2, 0, Conditional},
	OpCase:                          {"case", 0, 1, 0, Plain},
	OpContinue:                      {"continue", 0, 0, 0, Plain},
	OpContinuec:                     {"continuec", 0, 1, 0, Conditional},
	OpCut:                           {"cut", 0, 0, 0, Plain},
	OpDefault:                       {"default", 0, 0, 0, Plain},
	OpDerivRtx:                      {"deriv_rtx", 1, 2, 0, Plain},
	OpDerivRty:                      {"deriv_rty", 1, 2, 0, Plain},
	OpDiscard:                       {"discard", 0, 1, 0, Conditional},
	OpDiv:                           {"div", 1, 3, 0, Plain},
	OpDp2:                           {"dp2", 1, 3, 0, Plain},
	OpDp3:                           {"dp3", 1, 3, 0, Plain},
	OpDp4:                           {"dp4", 1, 3, 0, Plain},
	OpElse:                          {"else", 0, 0, 0, Plain},
	OpEmit:                          {"emit", 0, 0, 0, Plain},
	OpEmitThenCut:                   {"emit_then_cut", 0, 0, 0, Plain},
	OpEndIf:                         {"endif", 0, 0, 0, Plain},
	OpEndLoop:                       {"endloop", 0, 0, 0, Plain},
	OpEndSwitch:                     {"endswitch", 0, 0, 0, Plain},
	OpEq:                            {"eq", 1, 3, 0, Plain},
	OpExp:                           {"exp", 1, 2, 0, Plain},
	OpFrc:                           {"frc", 1, 2, 0, Plain},
	OpFtoi:                          {"ftoi", 1, 2, 0, Plain},
	OpFtou:                          {"ftou", 1, 2, 0, Plain},
	OpGe:                            {"ge", 1, 3, 0, Plain},
	OpIadd:                          {"iadd", 1, 3, 0, Plain},
	OpIf:                            {"if", 0, 1, 0, Conditional},
	OpIeq:                           {"ieq", 1, 3, 0, Plain},
	OpIge:                           {"ige", 1, 3, 0, Plain},
	OpIlt:                           {"ilt", 1, 3, 0, Plain},
	OpImad:                          {"imad", 1, 4, 0, Plain},
	OpImax:                          {"imax", 1, 3, 0, Plain},
	OpImin:                          {"imin", 1, 3, 0, Plain},
	OpImul:                          {"imul", 2, 4, 0, Plain},
	OpIne:                           {"ine", 1, 3, 0, Plain},
	OpIneg:                          {"ineg", 1, 2, 0, Plain},
	OpIshl:                          {"ishl", 1, 3, 0, Plain},
	OpIshr:                          {"ishr", 1, 3, 0, Plain},
	OpItof:                          {"itof", 1, 2, 0, Plain},
	OpLabel:                         {"label", 0, 1, 0, Plain},
	OpLd:                            {"ld", 1, 3, 0, Plain},
	OpLdMS:                          {"ldms", 1, 4, 0, Plain},
	OpLog:                           {"log", 1, 2, 0, Plain},
	OpLoop:                          {"loop", 0, 0, 0, Plain},
	OpLt:                            {"lt", 1, 3, 0, Plain},
	OpMad:                           {"mad", 1, 4, 0, Plain},
	OpMin:                           {"min", 1, 3, 0, Plain},
	OpMax:                           {"max", 1, 3, 0, Plain},
	OpCustomData:                    {"customdata", 0, 0, 0, Declaration},
	OpMov:                           {"mov", 1, 2, 0, Plain},
	OpMovc:                          {"movc", 1, 4, 0, Plain},
	OpMul:                           {"mul", 1, 3, 0, Plain},
	OpNe:                            {"ne", 1, 3, 0, Plain},
	OpNop:                           {"nop", 0, 0, 0, Plain},
	OpNot:                           {"not", 1, 2, 0, Plain},
	OpOr:                            {"or", 1, 3, 0, Plain},
	OpResinfo:                       {"resinfo", 1, 3, 0, Plain},
	OpRet:                           {"ret", 0, 0, 0, Plain},
	OpRetc:                          {"retc", 0, 1, 0, Conditional},
	OpRoundNe:                       {"round_ne", 1, 2, 0, Plain},
	OpRoundNi:                       {"round_ni", 1, 2, 0, Plain},
	OpRoundPi:                       {"round_pi", 1, 2, 0, Plain},
	OpRoundZ:                        {"round_z", 1, 2, 0, Plain},
	OpRsq:                           {"rsq", 1, 2, 0, Plain},
	OpSample:                        {"sample", 1, 4, 0, Plain},
	OpSampleC:                       {"sample_c", 1, 5, 0, Plain},
	OpSampleCLZ:                     {"sample_c_lz", 1, 5, 0, Plain},
	OpSampleL:                       {"sample_l", 1, 5, 0, Plain},
	OpSampleD:                       {"sample_d", 1, 6, 0, Plain},
	OpSampleB:                       {"sample_b", 1, 5, 0, Plain},
	OpSqrt:                          {"sqrt", 1, 2, 0, Plain},
	OpSwitch:                        {"switch", 0, 1, 0, Plain},
	OpSincos:                        {"sincos", 2, 3, 0, Plain},
	OpUdiv:                          {"udiv", 2, 4, 0, Plain},
	OpUlt:                           {"ult", 1, 3, 0, Plain},
	OpUge:                           {"uge", 1, 3, 0, Plain},
	OpUmul:                          {"umul", 2, 4, 0, Plain},
	OpUmad:                          {"umad", 1, 4, 0, Plain},
	OpUmax:                          {"umax", 1, 3, 0, Plain},
	OpUmin:                          {"umin", 1, 3, 0, Plain},
	OpUshr:                          {"ushr", 1, 3, 0, Plain},
	OpUtof:                          {"utof", 1, 2, 0, Plain},
	OpXor:                           {"xor", 1, 3, 0, Plain},
	OpDclResource:                   {"dcl_resource", 0, 1, 1, BindingDeclaration},
	OpDclConstantBuffer:             {"dcl_constantbuffer", 0, 1, 0, BindingDeclaration},
	OpDclSampler:                    {"dcl_sampler", 0, 1, 0, BindingDeclaration},
	OpDclIndexRange:                 {"dcl_indexrange", 0, 1, 1, Declaration},
	OpDclOutputTopology:             {"dcl_outputtopology", 0, 0, 0, Declaration},
	OpDclInputPrimitive:             {"dcl_inputprimitive", 0, 0, 0, Declaration},
	OpDclMaxOut:                     {"dcl_maxout", 0, 0, 1, Declaration},
	OpDclInput:                      {"dcl_input", 0, 1, 0, Declaration},
	OpDclInputSGV:                   {"dcl_input_sgv", 0, 1, 1, Declaration},
	OpDclInputSIV:                   {"dcl_input_siv", 0, 1, 1, Declaration},
	OpDclInputPS:                    {"dcl_input_ps", 0, 1, 0, Declaration},
	OpDclInputPSSGV:                 {"dcl_input_ps_sgv", 0, 1, 1, Declaration},
	OpDclInputPSSIV:                 {"dcl_input_ps_siv", 0, 1, 1, Declaration},
	OpDclOutput:                     {"dcl_output", 0, 1, 0, Declaration},
	OpDclOutputSGV:                  {"dcl_output_sgv", 0, 1, 1, Declaration},
	OpDclOutputSIV:                  {"dcl_output_siv", 0, 1, 1, Declaration},
	OpDclTemps:                      {"dcl_temps", 0, 0, 1, Declaration},
	OpDclIndexableTemp:              {"dcl_indexableTemp", 0, 0, 3, Declaration},
	OpDclGlobalFlags:                {"dcl_globalFlags", 0, 0, 0, Declaration},
	OpLod:                           {"lod", 1, 4, 0, Plain},
	OpGather4:                       {"gather4", 1, 4, 0, Plain},
	OpSamplepos:                     {"samplepos", 1, 3, 0, Plain},
	OpSampleinfo:                    {"sampleinfo", 1, 2, 0, Plain},
	OpHSDecls:                       {"hs_decls", 0, 0, 0, Plain},
	OpHSControlPointPhase:           {"hs_control_point_phase", 0, 0, 0, Plain},
	OpHSForkPhase:                   {"hs_fork_phase", 0, 0, 0, Plain},
	OpHSJoinPhase:                   {"hs_join_phase", 0, 0, 0, Plain},
	OpEmitStream:                    {"emit_stream", 0, 1, 0, Plain},
	OpCutStream:                     {"cut_stream", 0, 1, 0, Plain},
	OpEmitThenCutStream:             {"emit_then_cut_stream", 0, 1, 0, Plain},
	OpFcall:                         {"fcall", 0, 1, 1, Plain},
	OpBufinfo:                       {"bufinfo", 1, 2, 0, Plain},
	OpDerivRtxCoarse:                {"deriv_rtx_coarse", 1, 2, 0, Plain},
	OpDerivRtxFine:                  {"deriv_rtx_fine", 1, 2, 0, Plain},
	OpDerivRtyCoarse:                {"deriv_rty_coarse", 1, 2, 0, Plain},
	OpDerivRtyFine:                  {"deriv_rty_fine", 1, 2, 0, Plain},
	OpGather4C:                      {"gather4_c", 1, 5, 0, Plain},
	OpGather4PO:                     {"gather4_po", 1, 5, 0, Plain},
	OpGather4POC:                    {"gather4_po_c", 1, 6, 0, Plain},
	OpRcp:                           {"rcp", 1, 2, 0, Plain},
	OpF32tof16:                      {"f32tof16", 1, 2, 0, Plain},
	OpF16tof32:                      {"f16tof32", 1, 2, 0, Plain},
	OpUaddc:                         {"uaddc", 2, 4, 0, Plain},
	OpUsubb:                         {"usubb", 2, 4, 0, Plain},
	OpCountbits:                     {"countbits", 1, 2, 0, Plain},
	OpFirstbitHi:                    {"firstbit_hi", 1, 2, 0, Plain},
	OpFirstbitLo:                    {"firstbit_lo", 1, 2, 0, Plain},
	OpFirstbitShi:                   {"firstbit_shi", 1, 2, 0, Plain},
	OpUbfe:                          {"ubfe", 1, 4, 0, Plain},
	OpIbfe:                          {"ibfe", 1, 4, 0, Plain},
	OpBfi:                           {"bfi", 1, 5, 0, Plain},
	OpBfrev:                         {"bfrev", 1, 2, 0, Plain},
	OpSwapc:                         {"swapc", 2, 5, 0, Plain},
	OpDclStream:                     {"dcl_stream", 0, 1, 0, Declaration},
	OpDclFunctionBody:               {"dcl_function_body", 0, 0, 1, Declaration},
	OpDclFunctionTable:              {"dcl_function_table", 0, 0, 2, Declaration},
	OpDclInterface:                  {"dcl_interface", 0, 0, 3, Declaration},
	OpDclInputControlPointCount:     {"dcl_input_control_point_count", 0, 0, 0, Declaration},
	OpDclOutputControlPointCount:    {"dcl_output_control_point_count", 0, 0, 0, Declaration},
	OpDclTessellatorDomain:          {"dcl_tessellator_domain", 0, 0, 0, Declaration},
	OpDclTessellatorPartitioning:    {"dcl_tessellator_partitioning", 0, 0, 0, Declaration},
	OpDclTessellatorOutputPrimitive: {"dcl_tessellator_output_primitive", 0, 0, 0, Declaration},
	OpDclHSMaxTessfactor:            {"dcl_hs_max_tessfactor", 0, 0, 1, Declaration},
	OpDclHSForkPhaseInstanceCount:   {"dcl_hs_fork_phase_instance_count", 0, 0, 1, Declaration},
	OpDclHSJoinPhaseInstanceCount:   {"dcl_hs_join_phase_instance_count", 0, 0, 1, Declaration},
	OpDclThreadGroup:                {"dcl_thread_group", 0, 0, 3, Declaration},
	OpDclUAVTyped:                   {"dcl_uav_typed", 0, 1, 1, BindingDeclaration},
	OpDclUAVRaw:                     {"dcl_uav_raw", 0, 1, 0, BindingDeclaration},
	OpDclUAVStructured:              {"dcl_uav_structured", 0, 1, 1, BindingDeclaration},
	OpDclTGSMRaw:                    {"dcl_tgsm_raw", 0, 1, 1, Declaration},
	OpDclTGSMStructured:             {"dcl_tgsm_structured", 0, 1, 2, Declaration},
	OpDclResourceRaw:                {"dcl_resource_raw", 0, 1, 0, BindingDeclaration},
	OpDclResourceStructured:         {"dcl_resource_structured", 0, 1, 1, BindingDeclaration},
	OpLdUAVTyped:                    {"ld_uav_typed", 1, 3, 0, Plain},
	OpStoreUAVTyped:                 {"store_uav_typed", 1, 3, 0, Plain},
	OpLdRaw:                         {"ld_raw", 1, 3, 0, Plain},
	OpStoreRaw:                      {"store_raw", 1, 3, 0, Plain},
	OpLdStructured:                  {"ld_structured", 1, 4, 0, Plain},
	OpStoreStructured:               {"store_structured", 1, 4, 0, Plain},
	OpAtomicAnd:                     {"atomic_and", 1, 3, 0, Plain},
	OpAtomicOr:                      {"atomic_or", 1, 3, 0, Plain},
	OpAtomicXor:                     {"atomic_xor", 1, 3, 0, Plain},
	OpAtomicCmpStore:                {"atomic_cmp_store", 1, 4, 0, Plain},
	OpAtomicIadd:                    {"atomic_iadd", 1, 3, 0, Plain},
	OpAtomicImax:                    {"atomic_imax", 1, 3, 0, Plain},
	OpAtomicImin:                    {"atomic_imin", 1, 3, 0, Plain},
	OpAtomicUmax:                    {"atomic_umax", 1, 3, 0, Plain},
	OpAtomicUmin:                    {"atomic_umin", 1, 3, 0, Plain},
	OpImmAtomicAlloc:                {"imm_atomic_alloc", 2, 2, 0, Plain},
	OpImmAtomicConsume:              {"imm_atomic_consume", 2, 2, 0, Plain},
	OpImmAtomicIadd:                 {"imm_atomic_iadd", 2, 4, 0, Plain},
	OpImmAtomicAnd:                  {"imm_atomic_and", 2, 4, 0, Plain},
	OpImmAtomicOr:                   {"imm_atomic_or", 2, 4, 0, Plain},
	OpImmAtomicXor:                  {"imm_atomic_xor", 2, 4, 0, Plain},
	OpImmAtomicExch:                 {"imm_atomic_exch", 2, 4, 0, Plain},
	OpImmAtomicCmpExch:              {"imm_atomic_cmp_exch", 2, 5, 0, Plain},
	OpImmAtomicImax:                 {"imm_atomic_imax", 2, 4, 0, Plain},
	OpImmAtomicImin:                 {"imm_atomic_imin", 2, 4, 0, Plain},
	OpImmAtomicUmax:                 {"imm_atomic_umax", 2, 4, 0, Plain},
	OpImmAtomicUmin:                 {"imm_atomic_umin", 2, 4, 0, Plain},
	OpSync:                          {"sync", 0, 0, 0, Plain},
	OpDadd:                          {"dadd", 1, 3, 0, Plain},
	OpDmax:                          {"dmax", 1, 3, 0, Plain},
	OpDmin:                          {"dmin", 1, 3, 0, Plain},
	OpDmul:                          {"dmul", 1, 3, 0, Plain},
	OpDeq:                           {"deq", 1, 3, 0, Plain},
	OpDge:                           {"dge", 1, 3, 0, Plain},
	OpDlt:                           {"dlt", 1, 3, 0, Plain},
	OpDne:                           {"dne", 1, 3, 0, Plain},
	OpDmov:                          {"dmov", 1, 2, 0, Plain},
	OpDmovc:                         {"dmovc", 1, 4, 0, Plain},
	OpDtof:                          {"dtof", 1, 2, 0, Plain},
	OpFtod:                          {"ftod", 1, 2, 0, Plain},
	OpEvalSnapped:                   {"eval_snapped", 1, 3, 0, Plain},
	OpEvalSampleIndex:               {"eval_sample_index", 1, 3, 0, Plain},
	OpEvalCentroid:                  {"eval_centroid", 1, 2, 0, Plain},
	OpDclGSInstances:                {"dcl_gsinstances", 0, 0, 1, Declaration},
	OpAbort:                         {"abort", 0, 0, 0, Plain},
	OpDebugBreak:                    {"debug_break", 0, 0, 0, Plain},
	OpDdiv:                          {"ddiv", 1, 3, 0, Plain},
	OpDfma:                          {"dfma", 1, 4, 0, Plain},
	OpDrcp:                          {"drcp", 1, 2, 0, Plain},
	OpMsad:                          {"msad", 1, 4, 0, Plain},
	OpDtoi:                          {"dtoi", 1, 2, 0, Plain},
	OpDtou:                          {"dtou", 1, 2, 0, Plain},
	OpItod:                          {"itod", 1, 2, 0, Plain},
	OpUtod:                          {"utod", 1, 2, 0, Plain},
	OpGather4S:                      {"gather4_s", 2, 5, 0, Plain},
	OpGather4CS:                     {"gather4_c_s", 2, 6, 0, Plain},
	OpGather4POS:                    {"gather4_po_s", 2, 6, 0, Plain},
	OpGather4POCS:                   {"gather4_po_c_s", 2, 7, 0, Plain},
	OpLdS:                           {"ld_s", 2, 4, 0, Plain},
	OpLdMSS:                         {"ldms_s", 2, 5, 0, Plain},
	OpLdUAVTypedS:                   {"ld_uav_typed_s", 2, 4, 0, Plain},
	OpLdRawS:                        {"ld_raw_s", 2, 4, 0, Plain},
	OpLdStructuredS:                 {"ld_structured_s", 2, 5, 0, Plain},
	OpSampleLS:                      {"sample_l_s", 2, 6, 0, Plain},
	OpSampleCLZS:                    {"sample_c_lz_s", 2, 6, 0, Plain},
	OpSampleCLS:                     {"sample_cl_s", 2, 6, 0, Plain},
	OpSampleBCLS:                    {"sample_b_cl_s", 2, 7, 0, Plain},
	OpSampleDCLS:                    {"sample_d_cl_s", 2, 8, 0, Plain},
	OpSampleCCLS:                    {"sample_c_cl_s", 2, 7, 0, Plain},
	OpCheckAccessFullyMapped:        {"check_access_fully_mapped", 1, 2, 0, Plain},
}
