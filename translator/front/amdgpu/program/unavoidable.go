package program

import "math"

// Unavoidable returns, by block, whether every run of the program comes to it. It errs toward false.
func (g *Graph) Unavoidable() []bool {
	always := make([]bool, len(g.Blocks))
	reach := int32(0) // the latest rank to which an earlier block leads
	for rank, n := range g.Order {
		always[n] = reach <= int32(rank)
		if len(g.Successors(n)) == 0 {
			reach = math.MaxInt32
		}
		for _, to := range g.Successors(n) {
			reach = max(reach, g.Rank[to])
		}
	}
	return always
}
