// Package translator turns guest shaders into SPIR-V and reflection. It does no I/O and
// starts no goroutines, and its output is the same on every machine.
//
// A front end decodes its language by tables, and lowers each instruction through the IR's builder.
// Package front/cfg first nests the branches of DXIL and machine code. Package pass then finds dead code
// and applies dynamic offsets and quirks, and a writer in back emits the live instructions in one walk.
//
// Each further walk over the program would cost about a quarter of the translation, so most of the work
// happens in the builder as instructions arrive. It makes phis where paths meet, folds and numbers values,
// and writes each check of bounds. Constants are folded only where every device would give the same bits.
//
// A Translator keeps its buffers, so once warm it allocates nothing for DXBC or DXIL. Ids depend only on
// the order of first use, so shaders that differ only in debug chunks, register numbers or dead code share
// a module.
//
// # Adding to it
//
// docs/development.md takes one console instruction through its steps, and package front/amdgpu has those
// for harder ones. The others are alike:
//
//   - A DXBC instruction goes in front/dxbc/opcodes.go, front/dxbc/lower/arithmetic.go and
//     conformance/reference_test.go.
//   - A DXIL operation is a row in front/dxil/opcodes.go, a call of register in its package lower, and a
//     line of a case in conformance/dxil_*_test.go.
//   - An operation of the IR is a row in ir/ops.go and one in each writer; most are a line in
//     back/spirv/direct.go. Where SPIR-V leaves a result undefined, so does the IR, and the front end must
//     guard against it.
//   - A language implements front.End, and has a row in languages.go. Teach package container to find it,
//     and implement check.Guest to run its cases.
//   - A Vulkan feature goes at the end of MoreFeatures in contract/features.go, in shc_chain_features in
//     client/shadercache.h, and in internal/vulkan/featuretable.go. If Debian's validation layer is older,
//     add it to validation.go there. Then run "go test ./client -run Constants -update". No built-in
//     profile's build key changes.
package translator
