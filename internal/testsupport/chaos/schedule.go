//go:build linux

package main

import (
	"math/rand/v2"
	"strings"
	"time"
)

// A step is one to three faults that overlap. The seed settles the faults and the waits; what
// the cluster happens to be doing at that instant differs from run to run.
type step struct {
	faults []kind
	delay  time.Duration // from a shard being seen at work to the first fault
	gap    time.Duration // between faults, and between repairs
	repair []int         // the order in which the faults end
	choice int           // picks a worker, or one of a fault's variants
}

func (s *step) String() string {
	var names []string
	for _, f := range s.faults {
		names = append(names, f.name)
	}
	return strings.Join(names, " + ")
}

// plan returns a schedule in which every kind of fault strikes once a round.
func plan(random *rand.Rand, kinds []kind, rounds int) []step {
	var steps []step
	for range rounds {
		for _, i := range random.Perm(len(kinds)) {
			if last := len(steps) - 1; last >= 0 && steps[last].admits(kinds[i]) && random.IntN(3) > 0 {
				steps[last].faults = append(steps[last].faults, kinds[i])
			} else {
				steps = append(steps, step{faults: []kind{kinds[i]}})
			}
		}
	}
	for i := range steps {
		s := &steps[i]
		s.delay = time.Duration(random.Int64N(int64(packLatency)))
		s.gap = time.Duration(random.Int64N(int64(3 * heartbeat)))
		s.repair, s.choice = random.Perm(len(s.faults)), random.IntN(1<<20)
	}
	return steps
}

// admits keeps out a fault that waits to see its effect, which another could keep from it.
func (s *step) admits(next kind) bool {
	for _, f := range s.faults {
		if f.target == next.target {
			return false
		}
	}
	return next.sudden && len(s.faults) < 3
}
