// Package consoletest makes console shaders and their containers for tests.
package consoletest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os/exec"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

// Target names an instruction set and wave size.
type Target struct {
	ISA  contract.ISA
	Wave uint32
}

// The targets that the consoles have.
var (
	PS4       = Target{contract.GCN, 64}
	PS5       = Target{contract.RDNA2, 64}
	PS5Wave32 = Target{contract.RDNA2, 32}
)

func (t Target) String() string {
	return map[Target]string{PS4: "ps4", PS5: "ps5", PS5Wave32: "ps5-wave32"}[t]
}

// Assemble runs LLVM's assembler, so that a test's code does not depend on our own tables.
func Assemble(tb testing.TB, target Target, source string) []byte {
	tb.Helper()
	args := map[Target][]string{
		PS4:       {"-mcpu=bonaire"},
		PS5:       {"-mcpu=gfx1013", "-mattr=+wavefrontsize64"},
		PS5Wave32: {"-mcpu=gfx1013"},
	}[target]
	cmd := exec.Command(testenv.Tool(tb, "llvm-mc-19"), append(args, "-triple=amdgcn", "-filetype=obj")...)
	var messages strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(source), &messages
	object, err := cmd.Output()
	if err != nil {
		tb.Fatalf("llvm-mc for %v: %v\n%.2000s", target, err, &messages)
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		tb.Fatal(err)
	}
	code, err := file.Section(".text").Data()
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

// Words returns the little-endian bytes of words.
func Words(words ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}
