package lower

import "shadercache/translator/front/cfg"

// A position orders blocks, at even numbers, and the ends of loops between them.
type position = int32

func (l *Lifter) positionOf(n cfg.Node) position { return 2 * l.rank[n] }

func (l *Lifter) definedAt(id valueID) position {
	if n := l.blockOf(id); n >= 0 {
		return l.positionOf(n)
	}
	return -1
}

// blockOf returns where a value is made, or -1 for the entry.
func (l *Lifter) blockOf(id valueID) cfg.Node {
	switch v := &l.values[id]; v.kind {
	case atEntry:
		return -1
	case phi:
		return cfg.Node(v.inst)
	default:
		return l.insts[v.inst].block
	}
}
