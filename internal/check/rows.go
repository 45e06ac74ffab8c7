package check

import "slices"

// A column is one expected output beside what the run gave for it.
type column struct {
	want       *Output
	components []int
	got        [][]uint32
	blank      *uint32 // what a sample holds if nothing was drawn there
}

func (c *column) isBlank(row int) bool {
	return c.blank != nil && !slices.ContainsFunc(c.got[row], func(bits uint32) bool { return bits != *c.blank })
}

// values returns what the run gave, as a case would expect it.
func (c *column) values() []Row {
	rows := make([]Row, len(c.got))
	for i := range rows {
		if !c.isBlank(i) {
			for _, bits := range c.got[i] {
				rows[i] = append(rows[i], valueOf(bits, c.want.Type))
			}
		}
	}
	return rows
}

// wrongComponent returns the first place at which two rows differ, or -1.
func (c *column) wrongComponent(gotRow, wantRow int) int {
	want := c.want.Values[wantRow]
	if want == nil && !c.isBlank(gotRow) {
		return 0
	}
	for i, value := range want {
		if !value.matches(c.got[gotRow][i], c.want.Type, c.want.Tolerance) {
			return i
		}
	}
	return -1
}

// compareRows compares the columns of one stream.
func (r *Run) compareRows(columns []column, rowName string) {
	order := r.Case.Draw.Order
	got, want := len(columns[0].got), len(columns[0].want.Values)
	for _, c := range columns {
		if len(c.want.Values) != want || got != want && order != DistinctVertices {
			r.Differs("%s has %d rows, want %d", c.want.name(c.components[0]), got, len(c.want.Values))
			return
		}
	}
	same := func(gotRow, wantRow int) bool {
		return !slices.ContainsFunc(columns, func(c column) bool { return c.wrongComponent(gotRow, wantRow) >= 0 })
	}
	switch order {
	case DistinctVertices:
		r.compareSets(got, want, same)
	case AnyLineOrder:
		r.comparePrimitives(2, got, same)
	case AnyTriangleOrder:
		r.comparePrimitives(3, got, same)
	default:
		for _, c := range columns {
			r.compareInOrder(&c, rowName)
		}
	}
}

func (r *Run) compareInOrder(c *column, rowName string) {
	for row, got := range c.values() {
		if i := c.wrongComponent(row, row); i >= 0 {
			r.Differs("%s of %s %d: got %s, want %s", c.want.name(c.components[i]), rowName, row,
				got.describe(i), c.want.Values[row].describe(i))
		}
	}
}

func (row Row) describe(i int) string {
	if row == nil {
		return "nothing drawn"
	}
	return row[i].String()
}

func (r *Run) compareSets(got, want int, same func(gotRow, wantRow int) bool) {
	seen := make([]bool, want)
	for g := range got {
		expected := false
		for w := range want {
			if same(g, w) {
				expected, seen[w] = true, true
			}
		}
		if !expected {
			r.Differs("vertex %d is not an expected one", g)
		}
	}
	for w := range want {
		if !seen[w] {
			r.Differs("no vertex is like row %d", w)
		}
	}
}

func (r *Run) comparePrimitives(corners, rows int, same func(gotRow, wantRow int) bool) {
	if rows%corners != 0 {
		r.Differs("%d vertices do not make primitives of %d", rows, corners)
		return
	}
	alike := func(g, w int) bool {
		for turn := range corners {
			all := true
			for i := range corners {
				all = all && same(g+(i+turn)%corners, w+i)
			}
			if all {
				return true
			}
		}
		return false
	}
	var unpaired []int
	for g := 0; g < rows; g += corners {
		unpaired = append(unpaired, g)
	}
	for w := 0; w < rows; w += corners {
		if i := slices.IndexFunc(unpaired, func(g int) bool { return alike(g, w) }); i >= 0 {
			unpaired = slices.Delete(unpaired, i, i+1)
		} else {
			r.Differs("no primitive is like rows %d to %d", w, w+corners-1)
		}
	}
}
