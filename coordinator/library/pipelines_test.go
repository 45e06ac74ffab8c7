package library

import (
	"bytes"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/storage/cachefile"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// exportStates ranks a logged pipeline for each of many states of one shader, and finds its entry
// again in the cache, as publish and a Fossilize export do.
func exportStates(t *testing.T, states int) {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	shader := contract.Sum([]byte("shader"))
	r := newRanker(t.TempDir(), false)
	defer r.close()
	r.entries[shader] = nil
	w, err := cachefile.NewWriter(t.TempDir(), cachefile.Info{Game: "game"})
	check(err)
	defer w.Close()
	check(w.AddModule(shader, []byte("module")))

	logged := plays.Plays{Runs: []plays.Run{{ID: 1}}}
	for n := range uint32(states) {
		reflection := contract.Reflection{
			ISA: contract.GCN, Stage: contract.Compute,
			Guards: []console.Guard{{Key: console.KeyRsrc2, Mask: console.AllBits, Value: n}},
		}
		detail, err := reflection.MarshalBinary()
		check(err)
		check(r.note(&wire.Entry{Shader: shader, Detail: detail}, false))
		check(w.AddEntry(cachefile.Entry{Shader: shader, Module: shader, Reflection: detail}))
		p := pipeline.Compute(shader, &reflection)
		p.Normalize()
		logged.Descriptions = append(logged.Descriptions, p.Append(nil))
		logged.Runs[0].Uses = append(logged.Runs[0].Uses, plays.Use{Pipeline: n, Position: n})
	}
	r.settle()
	check(r.add(&logged))
	var file bytes.Buffer
	_, err = w.WriteTo(&file)
	check(err)
	cache, err := cachefile.Parse(file.Bytes())
	check(err)
	var ranked []string
	check(r.rank(func(description []byte) error {
		ranked = append(ranked, string(description))
		return nil
	}))
	if len(ranked) != states {
		t.Fatalf("%d states give %d pipelines", states, len(ranked))
	}
	for _, description := range ranked {
		var p pipeline.Pipeline
		check(p.UnmarshalBinary([]byte(description)))
		_, err := cache.Chosen(&p.Stages[0])
		check(err)
	}
}

// Allocations stand in for time, since each entry that is examined costs some.
func TestTheWorkOfAnExportIsLinearInAShadersStates(t *testing.T) {
	few := testing.AllocsPerRun(1, func() { exportStates(t, 100) })
	many := testing.AllocsPerRun(1, func() { exportStates(t, 1000) })
	if many > 15*few {
		t.Errorf("100 states take %v allocations, and 1,000 take %v", few, many)
	}
}
