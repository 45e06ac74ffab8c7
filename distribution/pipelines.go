package distribution

import (
	"encoding/binary"

	"shadercache/storage/cachefile"
)

// A Ranking is the pipelines of a cache file, in their order.
type Ranking struct {
	Lineage   uint32
	Pipelines []cachefile.Pipeline
}

// A Reranking makes one ranking from another. A play log moves many pipelines a little, and each
// then costs a few bytes.
type Reranking struct {
	Lineage uint32
	Steps   []Step
}

// A Step copies Count of the old pipelines, starting at From. With a Count of 0 it adds New.
type Step struct {
	From, Count int
	New         cachefile.Pipeline
}

// Rerank returns the way from old to r.
func (r *Ranking) Rerank(old []cachefile.Pipeline) Reranking {
	ranks := make(map[string]int, len(old))
	for i, p := range old {
		ranks[string(p.Description)] = i
	}
	var steps []Step
	for _, p := range r.Pipelines {
		from, found := ranks[string(p.Description)]
		delete(ranks, string(p.Description))
		switch last := len(steps) - 1; {
		case !found || old[from].Added != p.Added:
			steps = append(steps, Step{New: p})
		case last >= 0 && steps[last].Count > 0 && steps[last].From+steps[last].Count == from:
			steps[last].Count++
		default:
			steps = append(steps, Step{From: from, Count: 1})
		}
	}
	return Reranking{r.Lineage, steps}
}

func (r *Reranking) apply(old []cachefile.Pipeline) (Ranking, error) {
	next, spare := Ranking{Lineage: r.Lineage}, len(old) // none is copied twice, which bounds the result
	for _, step := range r.Steps {
		if spare -= step.Count; spare < 0 || step.From > len(old)-step.Count {
			return Ranking{}, errListing
		}
		if next.Pipelines = append(next.Pipelines, old[step.From:][:step.Count]...); step.Count == 0 {
			next.Pipelines = append(next.Pipelines, step.New)
		}
	}
	return next, nil
}

func (r *Reranking) appendTo(data []byte) []byte {
	data = le.AppendUint32(le.AppendUint32(data, r.Lineage), uint32(len(r.Steps)))
	end := 0
	for _, step := range r.Steps {
		if data = binary.AppendUvarint(data, uint64(step.Count)); step.Count > 0 {
			data, end = binary.AppendVarint(data, int64(step.From-end)), step.From+step.Count
			continue
		}
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(step.New.Added)), uint64(len(step.New.Description)))
		data = append(data, step.New.Description...)
	}
	return data
}

// read returns what follows the reranking, whose descriptions are then part of data.
func (r *Reranking) read(data []byte) (rest []byte, ok bool) {
	if len(data) < 8 {
		return nil, false
	}
	steps := le.Uint32(data[4:])
	r.Lineage, data, ok = le.Uint32(data), data[8:], true
	number := func() int {
		value, n := binary.Uvarint(data)
		if n <= 0 || value >= MaxObjectSize {
			ok = false
			return 0
		}
		data = data[n:]
		return int(value)
	}
	for end := 0; ok && steps > 0; steps-- {
		step := Step{Count: number()}
		if step.Count > 0 {
			skip := number()
			step.From = end + (skip>>1 ^ -(skip & 1))
			end = step.From + step.Count
			ok = ok && step.From >= 0
		} else {
			added, size := number(), number()
			if size > len(data) {
				return nil, false
			}
			step.New, data = cachefile.Pipeline{Description: data[:size], Added: uint32(added)}, data[size:]
		}
		r.Steps = append(r.Steps, step)
	}
	return data, ok
}
