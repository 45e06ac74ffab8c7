package pipeline

import (
	"sync"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A Chooser finds which of a shader's entries a stage stands for. A console shader may have
// thousands, but they differ mostly in the values that they guard and seldom in which bits. So it
// groups them by those bits, and looks the values up in each group.
//
// The zero value has no entries. Once all are added, it is safe for concurrent use.
type Chooser struct {
	count  int
	groups map[groupKey]*group
	mu     sync.Mutex // guards the groups' tables
}

type groupKey struct {
	stage contract.Stage
	bits  string // the key, index and mask of each guarded word
}

// A group is the entries that guard the same bits.
type group struct {
	numbers []int
	assumed [][]console.Fact
	// tables has one for each set of those bits that a stage has recorded. It leads from the values
	// of these bits to the first entry that has them.
	tables map[string]map[string]int
}

// Add appends an entry, in the cache's order. It keeps nothing of it.
func (c *Chooser) Add(entry *contract.Reflection) {
	assumed := entry.Plan().Assumed()
	var bits []byte
	for _, f := range assumed.Facts() {
		bits = appendWords(bits, uint32(f.Key), f.Index, f.Mask)
	}
	key := groupKey{entry.Stage, string(bits)}
	if c.groups == nil {
		c.groups = map[groupKey]*group{}
	}
	if c.groups[key] == nil {
		c.groups[key] = &group{tables: map[string]map[string]int{}}
	}
	g := c.groups[key]
	g.numbers = append(g.numbers, c.count)
	g.assumed = append(g.assumed, assumed.Facts())
	c.count++
}

// Choose returns the number of the entry that a stage stands for, or -1. That is the first whose
// guards the recorded state meets, as in a lookup. Another build or profile may guard words that
// were not recorded, so failing that it is the one that assumes least beyond the record, of those
// that do not contradict it. Unknown counts its guarded words that the record does not give in full.
func (c *Chooser) Choose(s *Stage) (number, unknown int) {
	recorded := stateOf(s.State)
	c.mu.Lock()
	defer c.mu.Unlock()
	number = -1
	for key, g := range c.groups {
		if key.stage != s.Stage {
			continue
		}
		n, beyond, agrees := g.find(&recorded)
		if agrees && (number < 0 || beyond < unknown || beyond == unknown && n < number) {
			number, unknown = n, beyond
		}
	}
	return number, unknown
}

func (g *group) find(recorded *console.State) (number, unknown int, agrees bool) {
	var masks []uint32
	var values []byte
	for _, f := range g.assumed[0] {
		value, known := recorded.Get(f.Key, f.Index)
		if f.Mask&^known != 0 {
			unknown++
		}
		masks = append(masks, f.Mask&known)
		values = appendWords(values, value&f.Mask&known)
	}
	number, agrees = g.table(masks)[string(values)]
	return number, unknown, agrees
}

// maxTables bounds a group's memory, whatever bits a stranger's log records.
const maxTables = 64

func (g *group) table(masks []uint32) map[string]int {
	key := string(appendWords(nil, masks...))
	if table := g.tables[key]; table != nil {
		return table
	}
	table := map[string]int{}
	var values []byte
	for member, facts := range g.assumed {
		values = values[:0]
		for i, f := range facts {
			values = appendWords(values, f.Value&masks[i])
		}
		if _, taken := table[string(values)]; !taken {
			table[string(values)] = g.numbers[member]
		}
	}
	if len(g.tables) == maxTables {
		clear(g.tables)
	}
	g.tables[key] = table
	return table
}
