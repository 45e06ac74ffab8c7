package streamout

import (
	"maps"

	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// A sum is a constant plus multiples of unknowns, modulo 2³². It is never changed once made.
type sum struct {
	constant uint32
	terms    map[unknown]uint32
}

// An unknown is a value that is followed no further.
type unknown struct {
	kind     unknownKind
	scalar   program.ValueID // or else
	maker    *program.Inst
	register isa.Operand
	merged   bool   // it may also be what an earlier instruction than maker left there
	addend   uint32 // of the kind scaled: its factor is scalar plus this
	counter  uint32 // of the kind taken: its byte of GDS
	lane     int    // that added to it
}

type unknownKind uint8

const (
	varying unknownKind = iota
	perDraw             // a scalar that the client could compute
	scaled              // the product of something and a perDraw
	taken               // what a counter held before its maker added to it
)

func constant(n uint32) sum { return sum{constant: n} }
func just(u unknown) sum    { return sum{terms: map[unknown]uint32{u: 1}} }

func (s sum) isConstant() bool { return len(s.terms) == 0 }
func (s sum) is(n uint32) bool { return s.isConstant() && s.constant == n }

func (s sum) has(kind unknownKind) bool {
	for u := range s.terms {
		if u.kind == kind {
			return true
		}
	}
	return false
}

func (s sum) plus(other sum) sum {
	total := sum{s.constant + other.constant, map[unknown]uint32{}}
	maps.Copy(total.terms, s.terms)
	for u, factor := range other.terms {
		total.terms[u] += factor
	}
	maps.DeleteFunc(total.terms, func(_ unknown, factor uint32) bool { return factor == 0 })
	return total
}

func (s sum) times(n uint32) sum {
	product := sum{s.constant * n, map[unknown]uint32{}}
	for u, factor := range s.terms {
		if factor*n != 0 {
			product.terms[u] = factor * n
		}
	}
	return product
}

// step returns the greatest common divisor of the factors, or 0 for a constant.
func (s sum) step() (divisor uint32) {
	for _, factor := range s.terms {
		divisor = descriptor.GCD(divisor, magnitude(factor))
	}
	return divisor
}

// divisor returns the greatest number that surely divides the sum.
func (s sum) divisor() uint32 { return descriptor.GCD(s.step(), magnitude(s.constant)) }

// magnitude returns a number without its sign.
func magnitude(n uint32) uint32 { return min(n, -n) }
