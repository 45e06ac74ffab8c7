package lower

import "shadercache/translator/ir"

// A memo holds a value that many instructions need, for as long as the construct that made
// it is open. That spares the builder finding each step of it again. It may not be set
// within when.
type memo int32

type memos struct {
	held []ir.Value // by memo
	made []memo
}

func (m *memos) reset() { m.held, m.made = append(m.held[:0], ir.None), m.made[:0] }

// newMemos adds n memos, numbered on from the one returned, which is never 0.
func (m *memos) newMemos(n int) memo {
	m.held = append(m.held, make([]ir.Value, n)...)
	return memo(len(m.held) - n)
}

func (m *memos) remember(name memo, v ir.Value) ir.Value {
	m.held[name], m.made = v, append(m.made, name)
	return v
}

func (m *memos) forgetMemos(keep int) {
	for _, name := range m.made[keep:] {
		m.held[name] = ir.None
	}
	m.made = m.made[:keep]
}
