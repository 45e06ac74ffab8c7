package library

import "shadercache/coordinator/wire"

// leftOut sums up what a game's dumps left out. A dump that was submitted again counts once.
func (g *game) leftOut() (all wire.LeftOut) {
	submissions, latest := g.submissions(), map[string]*job{}
	for _, j := range submissions {
		latest[j.List] = j
	}
	for _, j := range submissions {
		if latest[j.List] == j {
			all.Include(j.LeftOut)
		}
	}
	return all
}
