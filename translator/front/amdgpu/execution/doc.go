// Package execution holds no code, only the tests that prove the console front ends by
// running their output. LLVM assembles the programs, and the expected values are worked
// out from AMD's manuals by code that shares nothing with the front end.
//
// With the tests of the packages around it, the front ends are checked against:
//
//   - LLVM 19's assembler and disassembler: every opcode and encoding that they know.
//   - AMD's manuals: every mnemonic, on edge values at run time and as constants. A test lists any that no
//     program runs.
//   - A model of a wave: random programs of masks, loops, lanes and LDS, as workgroups and as quads. An
//     interpreter of the IR runs them, and also fails on a race or a divergent barrier; one in a hundred
//     runs on the driver.
//   - A model of a ray: random rays on triangles and on both kinds of box, by other arithmetic in doubles.
//   - ACO and LLVM: the 374 compute cases of cases/amd.
//   - Direct3D's values: the 1,083 vertex, pixel and compute cases of cases/dxbc and 300 of cases/dxil, as
//     ACO and LLVM compile them in RADV for gfx7 and gfx1010.
//   - Real shaders: those of corpus/dxbc/apps, compiled in the same way. They are translated and
//     validated, not run.
//   - Their own GLSL, through glslang: the 66 PS4 files of corpus/console. Two were miscompiled by the
//     console's compiler, and the reference repeats that fault.
package execution
