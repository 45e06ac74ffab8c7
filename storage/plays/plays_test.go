package plays

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func use(run playlog.Run, position uint32, description string) playlog.Use {
	return playlog.Use{Run: run, Position: position, Description: []byte(description)}
}

func store(tb testing.TB, uses ...playlog.Use) []byte {
	var b Builder
	for _, u := range uses {
		must(tb, b.AddUse(&u))
		must(tb, b.AddMiss(Miss{Need{Shader: contract.Sum(u.Description)}, playlog.Cause{Reason: playlog.GuardFailed, Key: 3, Index: 300}}))
	}
	var merged Builder
	must(tb, errors.Join(merged.Merge(&b), merged.Merge(&b)))
	if !bytes.Equal(merged.Bytes(), b.Bytes()) || len(uses) > 0 && len(b.Bytes()) != 3*countSize+b.size {
		tb.Error("merging changed the plays, or they have another size than was counted")
	}
	return b.Bytes()
}

func rank(tb testing.TB, resolve func(string) string, submissions ...[]byte) []string {
	var tally Tally
	for _, data := range submissions {
		p, err := Parse(data)
		must(tb, err)
		for i, description := range p.Descriptions {
			p.Descriptions[i] = []byte(resolve(string(description)))
		}
		tally.Add(p)
	}
	return tally.Rank(strings.Compare)
}

func TestEarlyAndWideUsesComeFirst(t *testing.T) {
	for want, uses := range map[string][]playlog.Use{
		"c a b":       {use(1, 0, "c"), use(1, 1, "a"), use(1, 2, "b")},
		"last a":      {use(1, 1_000_000, "last"), use(1, 1_000_001, "a")},
		"both 1 2":    {use(1, 0, "1"), use(1, 100, "both"), use(2, 1, "2"), use(2, 100, "both")},
		"menu ending": {use(1, 0, "menu"), use(1, 9000, "ending"), use(2, 9000, "ending"), use(3, 9000, "ending")},
		"a b":         {use(1, 5, "b"), use(2, 5, "a")},
		"once again":  {use(1, 0, "once"), use(1, 1, "again"), use(1, 2, "again"), use(1, 3, "AGAIN")},
		"kept":        {use(1, 0, "!"), use(1, 1, "kept")},
	} {
		resolve := func(description string) string { return strings.ToLower(strings.Trim(description, "!")) }
		if got := strings.Join(rank(t, resolve, store(t, uses...)), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyOrderSplitAndRepeatRanksAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var uses []playlog.Use
	for range 1000 {
		uses = append(uses, use(playlog.Run(random.IntN(10)), random.Uint32N(500), fmt.Sprint(random.IntN(200))))
	}
	resolve := func(description string) string { return strings.TrimRight(description, "0") }
	whole := store(t, uses...)
	want := rank(t, resolve, whole)
	for range 30 {
		random.Shuffle(len(uses), func(i, j int) { uses[i], uses[j] = uses[j], uses[i] })
		again := slices.Concat(uses, uses[:random.IntN(len(uses))])
		if !bytes.Equal(store(t, again...), whole) {
			t.Fatal("the same records are stored otherwise")
		}
		var submissions [][]byte
		for part := range slices.Chunk(again, 1+random.IntN(600)) {
			submissions = append(submissions, store(t, part...))
		}
		if got := rank(t, resolve, submissions...); !slices.Equal(got, want) || len(got) < 150 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestASubmissionIsBounded(t *testing.T) {
	var b Builder
	description, added := make([]byte, 1<<20), 0
	for ; b.AddUse(&playlog.Use{Description: description}) == nil; added++ {
		description[0]++
	}
	if added != 63 {
		t.Errorf("%d MiB were taken", added)
	}
}

func TestCheckWantsValidAndCanonicalPipelines(t *testing.T) {
	p := pipeline.Pipeline{Stages: []pipeline.Stage{{Stage: contract.Compute}}}
	good := p.Append(nil)
	p.Fixed.CullMode = 1
	for want, description := range map[string][]byte{"<nil>": good, "canonical": p.Append(nil), "cut short": good[:30]} {
		if err := (&Plays{Descriptions: [][]byte{description}}).Check(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	whole := store(f, use(1, 0, "a"), use(2, 3, "bc"))
	for size := 1; size < len(whole); size++ {
		if _, err := Parse(whole[:size]); err == nil {
			f.Errorf("%d bytes parse", size)
		}
	}
	f.Add(whole)
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := Parse(data); err == nil && len(rank(t, strings.Clone, data, data)) > len(p.Descriptions) {
			t.Error("more pipelines are ranked than there are")
		}
	})
}
