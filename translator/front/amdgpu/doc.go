// Package amdgpu is the front end for the machine code of both consoles. It runs these phases, each
// of which reads the results of those before it, changes none of them, and prints:
//
//	program.Decode    the reachable instructions, in a structured graph
//	program.Link      their scalar registers in SSA form
//	launch.Describe   what a wave starts with
//	descriptor.Trace  how a client finds each descriptor
//	streamout.Find    where a PS5 primitive shader stores its vertices
//	wave.Analyze      whether the threads may run apart, and else how they run together
//	lower.Lower       the IR
//
// Whatever they ask of the GPU's state goes through one gpustate.Tracker, which makes a guard of it.
//
// # Adding an instruction
//
// docs/development.md has the steps for vector arithmetic on the operands in its row. Other instructions
// need more:
//
//   - A new encoding or field is decoded and printed in isa.
//   - A scalar instruction's case goes in lower/scalar.go, or lower/wide.go if it has an SCC of its own or
//     64 bits. If descriptors are computed with it, add it to descriptor/evaluate.go too. If it has an
//     effect beyond its results, have effect in wave/needs.go ask for its operands, or they are never
//     computed.
//   - Registers that its row does not show are listed in program/operands.go for SGPRs, and
//     program/vgprs.go for VGPRs, where a destination that is read counts too. The proof in wave trusts
//     both.
//   - A transfer of control is followed in program/decode.go, and decided in lower/flow.go and
//     wave/step.go.
//   - An access to memory is noted in program/survey.go, in hasEffect in wave/step.go and, for LDS, in
//     wave/barriers.go. Its descriptor is traced in descriptor/table.go or image.go.
//   - One that reads other lanes, or gives lanes with equal sources different results, says so in
//     wave/lanes.go or in preservesUniformity. Build it on ballot and fromLane in lower/lanes.go, end a
//     run at it in lower/series.go, and add it to generate_test.go and model_test.go.
//   - One that depends on the stage is a method of the interface in lower/stage.go. A new stage is a row
//     there, in launch/launch.go, and in internal/testsupport/radv/stages.go, which runs Direct3D's cases
//     of that stage as machine code.
package amdgpu
