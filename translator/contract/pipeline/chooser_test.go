package pipeline

import (
	"math/rand/v2"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

func chooserOf(entries []*contract.Reflection) *Chooser {
	c := new(Chooser)
	for _, entry := range entries {
		c.Add(entry)
	}
	return c
}

// scan is the rule of Choose, tried on one entry after another.
func scan(s *Stage, entries []*contract.Reflection) (best, fewest int) {
	recorded := stateOf(s.State)
	best = -1
	for n, entry := range entries {
		unknown, agrees := 0, entry.Stage == s.Stage
		for _, g := range entry.Guards {
			value, known := recorded.Get(g.Key, g.Index)
			agrees = agrees && (value^g.Value)&g.Mask&known == 0
			if g.Mask&^known != 0 {
				unknown++
			}
		}
		if agrees && (best < 0 || unknown < fewest) {
			best, fewest = n, unknown
		}
	}
	return best, fewest
}

func TestAChooserAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	entry := func() *contract.Reflection {
		r := &contract.Reflection{Stage: []contract.Stage{contract.Pixel, contract.Vertex}[random.IntN(2)]}
		for index := range uint32(4) {
			if mask := random.Uint32N(4); mask != 0 {
				r.Guards = append(r.Guards, console.Guard{Key: console.KeyPSInputCntl, Index: index, Mask: mask, Value: random.Uint32() & mask})
			}
		}
		return r
	}
	var entries []*contract.Reflection
	for range 100 {
		entries = append(entries, entry())
		c := chooserOf(entries)
		for range 200 {
			stage := StageOf(contract.ID{}, entry())
			number, unknown := c.Choose(&stage)
			if want, fewest := scan(&stage, entries); number != want || unknown != fewest {
				t.Fatalf("%+v: got entry %d with %d unknown, want %d with %d", stage, number, unknown, want, fewest)
			}
		}
	}
}
