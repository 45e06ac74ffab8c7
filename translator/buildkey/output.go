package buildkey

import (
	_ "embed"
	"strings"
	"sync"

	"shadercache/translator/contract"
)

// outputDigests records what the translator makes of sample shaders, one line for each instruction
// set and set of samples. Tests fail until it is up to date, and `make record-output` rewrites it.
// Build keys are made from this very text, so new output cannot be recorded under an old key.
//
//go:embed output-digests.txt
var outputDigests string

var outputVersions = sync.OnceValue(func() map[contract.ISA]contract.ID { return versionsOf(outputDigests) })

// versionsOf hashes the lines of each instruction set, however a checkout ends them.
func versionsOf(digests string) map[contract.ISA]contract.ID {
	versions := map[contract.ISA]contract.ID{}
	for line := range strings.Lines(digests) {
		line = strings.TrimSpace(line)
		for _, isa := range contract.ISAs() {
			if earlier := versions[isa]; strings.HasPrefix(line, isa.String()+" ") {
				versions[isa] = contract.Sum(append(earlier[:], line...))
			}
		}
	}
	return versions
}

// OutputVersion names what the translator makes of an instruction set: its modules,
// reflection and refusals, with any profile and quirks. It is part of the build key.
func OutputVersion(isa contract.ISA) contract.ID { return outputVersions()[isa] }
