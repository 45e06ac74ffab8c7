package conformance

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

const (
	floatEdges = "0.0 -0.0 1.0 -1.0 0.5 2.0 -2.5 3.0 0.1 1e-20 3.4028235e38 -1e30 inf -inf nan 0xffc00001"
	moreFloats = " 1.5 2.5 -0.5 -0.3 0.49999997 0.99999994 -1e-10 8388607.5 8388609.0 100.0 -130.0 3.1415927 1.1754944e-38" +
		" 2147483520.0 2147483648.0 -2147483648.0 -2147483904.0 4294967040.0 4294967296.0 0x7f800001" +
		" 65504.0 65519.0 65520.0 100000.0 -100000.0 0x3f801800 0x3f803fff 6.1e-5 6.2e-5 5.97e-8 5.9e-8 1.7e-7"
	integerEdges = "0 1 2 3 4 31 32 33 255 0x10000 0x12345678 0x7fffffff 0x80000000 0x80000001 -2 -1"
	moreIntegers = " 0x1000001 0x1000003 0x7fffffbf 0xffffff80 0x40000000 0x7f800001 0x807fffff 0x3ff 0x400 0x3c00 0x7bff 0x7c00 0xfc00 0x7c01 0x8000 0xabcd3555"
	fieldEdges   = "0 1 7 8 16 24 31 32 37 -1"
	doubleEdges  = "0 -0 1 -1 0.1 3 -2.5 1e300 1e-100 inf -inf nan"
	moreDoubles  = " 0.5 2147483647.5 2147483648 -2147483648.5 -2147483649 -4294967295.5 -4294967296 0x1.000001p0 0x1.000003p0 3.5e38 1e-50 -0.9"
)

// A family is operations that are tried on the same values.
type family struct {
	name       string
	operations []operation
	edges      [][]uint64 // for each operand
	wide       bool       // a register has two lanes of 64 bits, not four of 32
}

func arithmeticCases() (cases []testCase) {
	narrow := func(text string) (list []uint64) {
		for _, w := range words(text) {
			list = append(list, uint64(w))
		}
		return list
	}
	wide := func(text string) (list []uint64) {
		for _, field := range fields(text) {
			f, _ := strconv.ParseFloat(field, 64) // a constant of this file
			list = append(list, math.Float64bits(f))
		}
		return list
	}
	f, i, d, b := narrow(floatEdges), narrow(integerEdges), wide(doubleEdges), narrow(fieldEdges)
	for _, family := range []family{
		{"unary floats", unaryFloats, [][]uint64{narrow(floatEdges + moreFloats)}, false},
		{"binary floats", binaryFloats, [][]uint64{f, f}, false},
		{"ternary floats", ternaryFloats, [][]uint64{f, f, f}, false},
		{"unary integers", unaryIntegers, [][]uint64{narrow(integerEdges + moreIntegers)}, false},
		{"binary integers", binaryIntegers, [][]uint64{i, i}, false},
		{"ternary integers", ternaryIntegers, [][]uint64{i, i, i}, false},
		{"bit fields", bitFields, [][]uint64{b, b, narrow("0 -1 0x89abcdef 0x76543210"), narrow("0 -1 0x5a5a5a5a")}, false},
		{"unary doubles", unaryDoubles, [][]uint64{wide(doubleEdges + moreDoubles)}, true},
		{"binary doubles", binaryDoubles, [][]uint64{d, d}, true},
		{"ternary doubles", ternaryDoubles, [][]uint64{d, d, d}, true},
	} {
		cases = append(cases, family.cases()...)
	}
	return cases
}

func (f *family) lanes() int { return pick(f.wide, 2, 4) }

// product returns the combinations of edges, or a seeded choice of them, a register's lanes at a time.
func (f *family) product(limit int) [][]tuple {
	all := []tuple{{}}
	for operand, edges := range f.edges {
		var longer []tuple
		for _, t := range all {
			for _, edge := range edges {
				t[operand] = edge
				longer = append(longer, t)
			}
		}
		all = longer
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return slices.Collect(slices.Chunk(all[:min(limit, len(all))], f.lanes()))
}

// diagonal returns tuples in which each operand takes each of its edges.
func (f *family) diagonal() (tuples []tuple) {
	for i := 0; i < len(f.edges[0]) || i%f.lanes() != 0; i++ {
		var t tuple
		for operand, edges := range f.edges {
			t[operand] = edges[(i+3*operand)%len(edges)]
		}
		tuples = append(tuples, t)
	}
	return tuples
}

// A column is an operation with literals for some operands. The others are read at run time.
type column struct {
	operation
	literal  int // a bit for each operand
	literals []tuple
	folds    bool // every operand is a literal
}

func (f *family) cases() []testCase {
	const foldedTuples = 256
	allLiteral := 1<<len(f.edges) - 1
	var live, folded, mixed []column
	for _, op := range f.operations {
		live = append(live, column{operation: op})
		for _, literals := range f.product(foldedTuples) {
			folded = append(folded, column{op, allLiteral, literals, true})
		}
		for literal := 1; literal < allLiteral; literal++ {
			for literals := range slices.Chunk(f.diagonal(), f.lanes()) {
				mixed = append(mixed, column{op, literal, literals, false})
			}
		}
	}
	var spread [][]tuple // so that every lane's literal meets every edge
	for _, t := range f.diagonal() {
		spread = append(spread, slices.Repeat([]tuple{t}, f.lanes()))
	}
	cases := []testCase{f.grid("at run time", live, f.product(math.MaxInt)), f.grid("of constants", folded, spread[:1])}
	if mixed != nil {
		cases = append(cases, f.grid("with some constants", mixed, spread))
	}
	return cases
}

// vector returns a register's bytes.
func (f *family) vector(lanes []tuple, operand int) (data []byte) {
	for _, t := range lanes {
		data = binary.LittleEndian.AppendUint64(data, t[operand])[:len(data)+16/len(lanes)]
	}
	return data
}

// grid runs each column on each row of inputs. A thread computes every column and keeps
// one, because stores are what a software driver is slowest to compile.
func (f *family) grid(name string, columns []column, rows [][]tuple) testCase {
	var code strings.Builder
	code.WriteString(`cs_5_0; dcl_globalFlags refactoringAllowed; dcl_resource_structured t0, 64; dcl_uav_raw u7
		dcl_input vThreadID.xy; dcl_thread_group 8, 1, 1; mov r9, l(0)`)
	for operand := range f.edges {
		fmt.Fprintf(&code, "\nld_structured r1%d, vThreadID.y, l(%d), t0", operand, 16*operand)
	}
	for i, c := range columns {
		for operand := range f.edges {
			source := fmt.Sprint("r1", operand)
			if c.literal>>operand&1 != 0 {
				v, at := f.vector(c.literals, operand), binary.LittleEndian.Uint32
				source = fmt.Sprintf("l(%d, %d, %d, %d)", at(v), at(v[4:]), at(v[8:]), at(v[12:]))
			}
			fmt.Fprintf(&code, "\nmov r%d, %s", operand+1, source)
		}
		fmt.Fprintf(&code, "\n%s; ieq r8.x, vThreadID.x, l(%d); movc r9, r8.x, r0, r9", c.code, i)
	}
	fmt.Fprintf(&code, `
		uge r8.x, vThreadID.x, l(%d); retc_nz r8.x
		imad r8.x, vThreadID.y, l(%[1]d), vThreadID.x; ishl r8.x, r8.x, l(4); store_raw u7.xyzw, r8.x, r9; ret`, len(columns))

	inputs := func(i int) (column, tuple) {
		c, lane := columns[i/f.lanes()%len(columns)], i%f.lanes()
		t := rows[i/f.lanes()/len(columns)][lane]
		for operand := range t {
			if c.literal>>operand&1 != 0 {
				t[operand] = c.literals[lane][operand]
			}
		}
		return c, t
	}
	r := &results{wide: f.wide, describe: func(i int) string {
		c, t := inputs(i)
		text := c.code + ":"
		for operand := range f.edges {
			text += fmt.Sprintf(" r%d = %s%s", operand+1, pick(c.literal>>operand&1 != 0, "constant ", ""), show(t[operand], f.wide))
		}
		return text
	}}
	r.excused = func(i int, profile *contract.Profile) bool {
		c, t := inputs(i)
		return c.excused(t, f.wide, profile)
	}
	for i := range len(rows) * len(columns) * f.lanes() {
		c, t := inputs(i)
		r.wants = append(r.wants, c.right(t))
	}
	var data []byte
	for _, row := range rows {
		for operand := range len(tuple{}) {
			data = append(data, f.vector(row, operand)...)
		}
	}
	return testCase{
		name: f.name + " " + name, shaders: []string{code.String()}, results: r, heavy: true,
		resources: []check.Resource{structured("t0", 64, data)},
		groups:    [3]uint32{uint32(len(columns)+7) / 8, uint32(len(rows)), 1},
		needs:     pick(f.wide, contract.ShaderFloat64, 0),
	}
}
