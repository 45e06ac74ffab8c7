// Package execution holds no code, only the tests that prove the console front ends by
// running their output. LLVM assembles the programs, and the expected values are worked
// out from AMD's manuals by code that shares nothing with the front end.
package execution
