package conformance

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"shadercache/internal/check"
)

// An atomic is an instruction of 22.17.8 to 22.17.28.
type atomic struct {
	name  string
	apply func(old, a, b uint32) uint32
}

func (a *atomic) returns() bool  { return strings.HasPrefix(a.name, "imm_") }
func (a *atomic) compares() bool { return strings.Contains(a.name, "cmp") }

// atomicChain has each atomic that returns nothing before one that shows what it did.
func atomicChain() []atomic {
	exchange := atomic{"imm_atomic_exch", func(_, a, _ uint32) uint32 { return a }}
	compare := func(old, a, b uint32) uint32 { return pick(old == a, b, old) }
	chain := []atomic{exchange, {"atomic_cmp_store", compare}, {"imm_atomic_cmp_exch", compare}}
	for _, a := range []atomic{
		{"atomic_and", func(old, a, _ uint32) uint32 { return old & a }},
		{"atomic_or", func(old, a, _ uint32) uint32 { return old | a }},
		{"atomic_xor", func(old, a, _ uint32) uint32 { return old ^ a }},
		{"atomic_imax", func(old, a, _ uint32) uint32 { return uint32(max(int32(old), int32(a))) }},
		{"atomic_umin", func(old, a, _ uint32) uint32 { return min(old, a) }},
		{"atomic_iadd", func(old, a, _ uint32) uint32 { return old + a }},
		{"atomic_imin", func(old, a, _ uint32) uint32 { return uint32(min(int32(old), int32(a))) }},
		{"atomic_umax", func(old, a, _ uint32) uint32 { return max(old, a) }},
	} {
		chain = append(chain, a, atomic{"imm_" + a.name, a.apply})
	}
	return append(chain, exchange)
}

const atomicCells = 24

// An atomicTarget is memory of atomicCells words.
type atomicTarget struct {
	declaration string
	resource    check.Resource // none for shared memory
	address     func(cell uint32) extent
	outside     string // addresses, three words each
}

func atomicCases() (cases []testCase) {
	zeros := make([]byte, 4*atomicCells)
	bytes := func(i uint32) extent { return extent{4 * i, 9, 9} }
	elements := func(i uint32) extent { return extent{i / 3, i % 3 * 4, 9} }
	line := func(i uint32) extent { return extent{i, 9, 9} }
	plane := func(i uint32) extent { return extent{i % 6, i / 6, 9} }
	volume := func(i uint32) extent { return extent{i % 2, i / 2 % 3, i / 6} }
	const (
		pastBytes    = "96 0 0, -4 0 0, 0x80000000 0 0"
		pastElements = "8 0 0, -1 8 0, 0x15555556 0 0, 0x40000000 0 0, 0x55555556 0 0, 7 12 0"
		pastLine     = "24 0 0, -1 0 0, 0x40000000 0 0"
		pastPlane    = "6 0 0, 0 4 0, -1 1 0, 0 -1 0, 0 0x10000 0"
		pastVolume   = "2 0 0, 0 3 0, 0 0 4, 0 0 -1"
	)
	for _, target := range []atomicTarget{
		{"dcl_uav_raw u0", raw("u0", zeros), bytes, pastBytes},
		{"dcl_uav_structured u0, 12", structured("u0", 12, zeros), elements, pastElements},
		{"dcl_tgsm_raw g0, 96", check.Resource{}, bytes, pastBytes},
		{"dcl_tgsm_structured g0, 12, 8", check.Resource{}, elements, pastElements},
		{"dcl_uav_typed_buffer (uint) u0", typed("u0", "R32_UINT", zeros), line, pastLine},
		{"dcl_uav_typed_texture1d (sint) u0", image("u0", check.Texture1D, "R32_SINT", extent{24, 1, 1}, zeros), line, pastLine},
		{"dcl_uav_typed_texture1darray (uint) u0", image("u0", check.Texture1DArray, "R32_UINT", extent{6, 1, 4}, zeros), plane, pastPlane},
		{"dcl_uav_typed_texture2d (sint) u0", image("u0", check.Texture2D, "R32_SINT", extent{6, 4, 1}, zeros), plane, pastPlane},
		{"dcl_uav_typed_texture2darray (uint) u0", image("u0", check.Texture2DArray, "R32_UINT", extent{2, 3, 4}, zeros), volume, pastVolume},
		{"dcl_uav_typed_texture3d (uint) u0", image("u0", check.Texture3D, "R32_UINT", extent{2, 3, 4}, zeros), volume, pastVolume},
	} {
		cases = append(cases, target.build())
	}
	return cases
}

// build gives each thread a cell or an address outside, and its own operands for the chain.
func (target *atomicTarget) build() testCase {
	const perThread = 12 // results, in r10 to r12
	chain, outside, shared := atomicChain(), words(target.outside), target.resource.Kind == ""
	threads, vectors := atomicCells+len(outside)/3, len(chain)+1

	code := fmt.Sprintf(`cs_5_0; dcl_constantbuffer cb0[%d], dynamicIndexed; %s; dcl_uav_raw u7; dcl_input vThreadID.x; dcl_thread_group %d, 1, 1
		imul null, r0.x, vThreadID.x, l(%d); mov r1, cb0[r0.x]; mov r12, l(0)`, threads*vectors, target.declaration, threads, vectors)
	var returning []string
	for i, a := range chain {
		code += "\n" + a.name + " "
		if n := len(returning); a.returns() {
			code, returning = code+fmt.Sprintf("r1%d.%c, ", n/4, "xyzw"[n%4]), append(returning, a.name)
		}
		code += fmt.Sprintf("%s, r1, cb0[r0.x + %d].x", pick(shared, "g0", "u0"), i+1)
		if a.compares() {
			code += fmt.Sprintf(", cb0[r0.x + %d].y", i+1)
		}
	}
	for i := range perThread / 4 {
		code += fmt.Sprintf("\nimad r0.x, vThreadID.x, l(%d), l(%d); store_raw u7.xyzw, r0.x, r1%d", 4*perThread, 16*i, i)
	}

	random, edges := rand.New(rand.NewPCG(3, 4)), words(integerEdges+" 0xf0f0f0f0 0xdeadbeef -77 0x7ffffff0")
	r := &results{describe: func(i int) string {
		return fmt.Sprintf("%s: thread %d", append(returning, "padding")[i%perThread], i/perThread)
	}}
	var inputs, final []uint32
	for thread := range threads {
		inside, address := thread < atomicCells, target.address(uint32(thread))
		if !inside {
			address = extent(outside[3*(thread-atomicCells):])
		}
		inputs = append(append(inputs, address[:]...), 0)
		var cell uint32
		for i, a := range chain {
			x, y := edges[random.IntN(len(edges))], edges[random.IntN(len(edges))]
			if a.compares() && random.IntN(2) == 0 {
				x = cell
			}
			if inputs = append(inputs, x, y, 0, 0); a.returns() {
				r.wants = append(r.wants, pick(shared && inside && i == 0, anything, exactly(cell)))
			}
			if inside {
				cell = a.apply(cell, x, y)
			}
		}
		r.wants, final = append(r.wants, exactly(0)), append(final, cell)
	}

	c := testCase{
		name: strings.Fields(target.declaration)[0], shaders: []string{code + "\nret"}, results: r,
		resources: []check.Resource{constantBuffer("cb0", check.Words(inputs...))},
	}
	if !shared {
		c.resources = append(c.resources, target.resource)
		c.memory = []check.Expected{{Register: "u0", Hex: check.Words(final[:atomicCells]...)}}
	}
	return c
}
