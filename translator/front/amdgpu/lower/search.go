package lower

import (
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// searches is what the proofs that a shader can run alone have in common.
type searches struct {
	effort      int        // steps left, which keeps the time linear; running out costs a wave
	search      []cfg.Node // the blocks to go on from
	visited     []int32    // by block: the last search that came to it
	searchCount int32

	uniformPhis []claim // those taken to be uniform while that is being proven, and among which lanes
}

// Limits on one proof, which fails if it passes them.
const (
	maxClaims     = 256
	maxProofDepth = 128
)

func (l *Lifter) resetSearches() {
	l.effort, l.searchCount = 4096+32*len(l.insts), 0
}

func (l *Lifter) startSearch(from cfg.Node) {
	s := &l.searches
	if s.searchCount == 0 {
		s.visited = scratch.Zeroed(s.visited, len(l.blocks))
	}
	s.search, s.searchCount = append(s.search[:0], from), s.searchCount+1
}

// visit reports whether the search comes to a block for the first time.
func (s *searches) visit(n cfg.Node) bool {
	first := s.visited[n] != s.searchCount
	s.visited[n], s.effort = s.searchCount, s.effort-1
	return first
}
