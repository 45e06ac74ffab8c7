package plays

import (
	"cmp"
	"slices"

	"shadercache/storage/playlog"
)

// A Tally merges the plays of a game's submissions. The zero value is empty.
type Tally struct {
	numbers map[string]uint32 // of descriptions, as they came
	runs    map[playlog.Run][]Use
}

// Add copies the pipelines and runs of p. Equal descriptions are one pipeline.
func (t *Tally) Add(p *Plays) {
	if t.numbers == nil {
		t.numbers, t.runs = map[string]uint32{}, map[playlog.Run][]Use{}
	}
	numbers := make([]uint32, len(p.Descriptions))
	for i, description := range p.Descriptions {
		numbers[i] = numberOf(t.numbers, string(description))
	}
	grown := map[playlog.Run]bool{}
	for _, run := range p.Runs {
		uses := t.runs[run.ID]
		for _, use := range run.Uses {
			uses = append(uses, Use{numbers[use.Pipeline], use.Position})
		}
		t.runs[run.ID], grown[run.ID] = uses, true
	}
	for run := range grown { // a log is often submitted again once it has grown
		t.runs[run] = firstUses(t.runs[run])
	}
}

func numberOf(numbers map[string]uint32, description string) uint32 {
	number, known := numbers[description]
	if !known {
		number = uint32(len(numbers))
		numbers[description] = number
	}
	return number
}

// firstUses keeps the least position of each pipeline.
func firstUses(uses []Use) []Use {
	slices.SortFunc(uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.Pipeline, b.Pipeline), cmp.Compare(a.Position, b.Position))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Pipeline == b.Pipeline })
}

// weight is what one run gives a pipeline. It halves over the first 256, which a title screen
// may use, so that a few more runs outweigh a small lead. Integers sum alike in any order.
func weight(position uint32) uint64 { return (1 << 48) / (256 + uint64(position)) }

// Rank returns the descriptions that were used, the greatest sum of weights first, and then in the
// order of compare. It leaves out the empty one.
func (t *Tally) Rank(compare func(a, b string) int) []string {
	type scored struct {
		description string
		score       uint64
	}
	all := make([]scored, len(t.numbers))
	for description, number := range t.numbers {
		all[number].description = description
	}
	for _, run := range t.runs {
		for _, use := range run {
			all[use.Pipeline].score += weight(use.Position)
		}
	}
	all = slices.DeleteFunc(all, func(s scored) bool { return s.description == "" || s.score == 0 })
	slices.SortFunc(all, func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return compare(a.description, b.description)
	})
	ranked := make([]string, len(all))
	for i := range all {
		ranked[i] = all[i].description
	}
	return ranked
}
