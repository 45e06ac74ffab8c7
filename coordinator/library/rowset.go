package library

import (
	"iter"
	"slices"

	"shadercache/storage/index"
)

// A rowSet holds places in a byte each.
type rowSet map[*index.Object][]bool

// add returns 1 if the place is new to the set, else 0.
func (s rowSet) add(at index.Place) int {
	rows := s[at.Pack]
	if at.Row >= len(rows) {
		rows = slices.Grow(rows, at.Row+1-len(rows))
		rows = rows[:cap(rows)]
		s[at.Pack] = rows
	}
	if rows[at.Row] {
		return 0
	}
	rows[at.Row] = true
	return 1
}

func (s rowSet) addAll(other rowSet) {
	for o := range other {
		for row := range other.rows(o) {
			s.add(index.Place{Pack: o, Row: row})
		}
	}
}

func (s rowSet) has(at index.Place) bool {
	rows := s[at.Pack]
	return at.Row < len(rows) && rows[at.Row]
}

// rows yields the set's rows of one pack in order.
func (s rowSet) rows(o *index.Object) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row, in := range s[o] {
			if in && !yield(row) {
				return
			}
		}
	}
}
