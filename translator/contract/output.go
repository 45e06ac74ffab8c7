package contract

import (
	_ "embed"
	"strings"
	"sync"
)

// outputDigests records what the translator makes of sample shaders, one line for each instruction
// set and set of samples. Tests fail until it is up to date, and `make record-output` rewrites it.
// Build keys are made from this very text, so new output cannot be recorded under an old key.
//
//go:embed output-digests.txt
var outputDigests string

var outputVersions = sync.OnceValue(func() []ID { return versionsOf(outputDigests) })

// versionsOf hashes the lines of each instruction set, however a checkout ends them.
func versionsOf(digests string) []ID {
	versions := make([]ID, len(isaNames))
	for line := range strings.Lines(digests) {
		line = strings.TrimSpace(line)
		for isa, name := range isaNames {
			if strings.HasPrefix(line, name+" ") {
				versions[isa] = Sum(append(versions[isa][:], line...))
			}
		}
	}
	return versions
}

// OutputVersion names what the translator makes of this instruction set: its modules,
// reflection and refusals, with any profile and quirks. It is part of the build key.
func (i ISA) OutputVersion() ID {
	if versions := outputVersions(); int(i) < len(versions) {
		return versions[i]
	}
	return ID{}
}
