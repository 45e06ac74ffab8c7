package conformance

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

func dxilFlowCases() []testCase {
	named := func(name, code string) kernel { return kernel{testCase: testCase{name: name}, lanes: 4, code: code} }
	return kernels(append(randomGraphs(), named("phis swap in a loop", `
		br loop
		loop:
		%a = phi 1 entry %b loop
		%b = phi 2 entry %a loop
		%i = phi 0 entry %next loop
		%next = add %i 1
		br (icmp_ult %i %lane) loop done
		done:
		%a -> 1 | 2 | 1 | 2
		%b -> 2 | 1 | 2 | 1
		%next -> 1 | 2 | 3 | 4
	`), named("a switch falls through and shares blocks", `
		switch %lane other 0 first 1 second 3 second
		first:
		br second
		second:
		%n = phi 10 first 20 entry 20 entry
		%m = add %n %lane
		br done
		other:
		br done
		done:
		%result = phi %m second 7 other
		%result -> 10 | 21 | 7 | 23
	`), named("a jump out of two loops", `
		br outer
		outer:
		%i = phi 0 entry %i1 latch
		br inner
		inner:
		%j = phi 0 outer %j1 step
		%n = add (mul %i 2) %j
		br (icmp_eq %n (mul %lane 2)) done step
		step:
		%j1 = add %j 1
		br (icmp_ult %j1 2) inner latch
		latch:
		%i1 = add %i 1
		br (icmp_ult %i1 3) outer done
		done:
		%result = phi %i inner 99 latch
		%result -> 0 | 1 | 2 | 99
	`), named("an early return", `
		br (icmp_eq %lane 1) leave stay
		leave:
		ret
		stay:
		%lane -> 0 | - | 2 | 3
	`), named("private memory", `
		%table = constant f32[4] {1.0;2.0;3.0;4.0}
		%local = alloca.i32[4]
		%pairs = alloca.{i32;f32[2]}[2]
		store (gep %local 1) 5
		store (gep %local %lane) 9
		store (gep %pairs 1 1 (and %lane 1)) 0.5
		store (gep %pairs 1 0) 3
		load (gep %table (sub 3 %lane))    -> 4.0 | 3.0 | 2.0 | 1.0
		load (gep %local 1)                -> 5 | 9 | 5 | 5
		load (gep %pairs 1 1 (and %lane 1)) -> 0.5
		load (gep %pairs 1 0)              -> 3
		load (bitcast.i32* (gep %table 0)) -> 0x3f800000
	`), named("a variable's life starts with a store of undef or of zeros", `
		%long = alloca.i32[20]
		store %long _
		br loop
		loop:
		%i = phi 0 entry %next loop
		store (gep %long %lane) 5
		store (gep %long 19) 6
		%before = load (gep %long 19)
		store %long {}
		%next = add %i 1
		br (icmp_ult %i %lane) loop done
		done:
		%before                -> 6
		load (gep %long %lane) -> 0
		load (gep %long 19)    -> 0
	`), named("a long table", `
		%table = constant i32[1027] {`+strings.Repeat("0;", 1023)+`5;6;7;8}
		load (gep %table (add %lane 1023)) -> 5 | 6 | 7 | 8
		load (gep %table (add %lane 1026)) -> 8 | 0 | 0 | 0
		load (gep %table 1024)             -> 6
	`), named("shared memory", `
		%words = shared i32[8]
		store (gep %words %lane) (add %lane 10)
		store (gep %words (add %lane 4)) 6
		Barrier 9
		load (gep %words (xor %lane 1)) -> 11 | 10 | 13 | 12
		atomic_add (gep %words 4) %lane
		atomic_min (gep %words 5) (sub %lane 2)
		atomic_umax (gep %words 6) (sub %lane 2)
		BarrierByMemoryType 2 3
		load (gep %words 4) -> 12
		load (gep %words 5) -> -2
		load (gep %words 6) -> -1
		cmpxchg (gep %words %lane) 11 7 -> 10 0 | 11 1 | 12 0 | 13 0
		load (gep %words %lane)         -> 10 | 7 | 12 | 13
	`), named("shared memory of other types than it is used as", `
		%bytes = shared i8[32]
		%floats = shared f32[4]
		store (bitcast.f32* (gep %bytes (shl %lane 2))) (uitofp.f32 %lane)
		store (bitcast.i32* (gep %bytes 16)) 0
		store (bitcast.i32* (gep %floats %lane)) (add %lane 0x40000000)
		Barrier 9
		atomic_add (bitcast.i32* (gep %bytes 16)) %lane
		atomic_umax (bitcast.i32* %floats) 0x40400000
		Barrier 9
		load (bitcast.i32* (gep %bytes 4))  -> 1.0
		load (bitcast.i32* (gep %bytes 16)) -> 6
		load (gep %floats %lane)            -> 3.0 | 0x40000001 | 0x40000002 | 0x40000003
	`), named("wide and narrow shared memory", `
		flags 0x800020
		%wide = shared i64[1]
		%narrow = shared f16[4]
		store (gep %wide 0) 0xfffffffe
		store (gep %narrow %lane) (uitofp.f16 %lane)
		Barrier 9
		atomic_add (gep %wide 0) 1
		Barrier 9
		load (gep %wide 0)                -> 0x100000002L
		load (gep %narrow (sub 3 %lane))  -> 3.0 | 2.0 | 1.0 | 0.0
	`), kernel{testCase: testCase{name: "thread ids"}, header: "cs_6_0\nthreads 2 2 1", lanes: 4, code: `
		ThreadIdInGroup 0 -> 0 | 1 | 0 | 1
		ThreadId 1        -> 0 | 0 | 1 | 1
		GroupId 2         -> 0
	`})...)
}

// A graphBlock mixes the value that reaches it with that of a block which dominates it, and then
// goes to a successor that the result picks. Only its first successor is sure to lie further on.
type graphBlock struct {
	successors []int
	mixes      int
}

// maxGraphSteps is how many blocks a lane runs before it heads for the end.
const maxGraphSteps = 40

// randomGraph is reducible: an edge that goes back goes to a dominator.
func randomGraph(rng *rand.Rand, n int) []graphBlock {
	blocks := make([]graphBlock, n)
	dominators := slices.Repeat([]uint32{1<<n - 1}, n)
	dominators[0] = 1
	anyOf := func(set uint32) int {
		for range rng.IntN(bits.OnesCount32(set)) {
			set &= set - 1
		}
		return bits.TrailingZeros32(set)
	}
	for i := range blocks {
		if i > 0 && dominators[i] == 1<<n-1 { // nothing leads here yet
			from := rng.IntN(i)
			blocks[from].successors = append(blocks[from].successors, i)
			dominators[i] = dominators[from]
		}
		dominators[i] |= 1 << i
		b := &blocks[i]
		b.mixes = anyOf(dominators[i])
		for k := 1 + rng.IntN(2); k > 0 && i < n-1; k-- {
			to := i + 1 + rng.IntN(min(4, n-1-i))
			b.successors = append(b.successors, to)
			dominators[to] &= dominators[i]
		}
		if i < n-1 && rng.IntN(3) == 0 {
			b.successors = append(b.successors, anyOf(dominators[i]))
		}
	}
	return blocks
}

func runGraph(blocks []graphBlock, x uint32) uint32 {
	mixed := make([]uint32, len(blocks))
	for at, steps := 0, 1; ; steps++ {
		b := &blocks[at]
		mixed[at] = x*0x9e3779b1 + uint32(at)
		if x = mixed[at] + mixed[b.mixes]>>7; b.successors == nil {
			return x
		}
		at = b.successors[pick(steps < maxGraphSteps, int(x>>16)%len(b.successors), 0)]
	}
}

func graphCode(blocks []graphBlock) string {
	var code strings.Builder
	code.WriteString("br b0\n")
	for i, b := range blocks {
		values, steps := pick(i == 0, " %lane entry", ""), pick(i == 0, " 0 entry", "")
		for from := range blocks {
			for _, to := range blocks[from].successors {
				if to == i {
					values += fmt.Sprintf(" %%x%d b%[1]d", from)
					steps += fmt.Sprintf(" %%steps%d b%[1]d", from)
				}
			}
		}
		fmt.Fprintf(&code, `b%d:
			%%in = phi %s
			%%before = phi %s
			%%steps%[1]d = add %%before 1
			%%mixed%[1]d = add (mul %%in 0x9e3779b1) %[1]d
			%%x%[1]d = add %%mixed%[1]d (lshr %%mixed%[4]d 7)
		`, i, values, steps, b.mixes)
		if b.successors != nil {
			fmt.Fprintf(&code, "switch (select (icmp_ult %%steps%d %d) (urem (lshr %%x%[1]d 16) %[3]d) 0) b%d", i, maxGraphSteps, len(b.successors), b.successors[0])
			for k, to := range b.successors[1:] {
				fmt.Fprintf(&code, " %d b%d", k+1, to)
			}
			code.WriteString("\n")
		}
	}
	return code.String()
}

func randomGraphs() (list []kernel) {
	const lanes = 16
	for seed := range uint64(10) {
		blocks := randomGraph(rand.New(rand.NewPCG(seed, 0)), 8+int(seed%16))
		var results []string
		for lane := range uint32(lanes) {
			results = append(results, fmt.Sprint(runGraph(blocks, lane)))
		}
		code := graphCode(blocks) + fmt.Sprintf("%%x%d -> %s\n", len(blocks)-1, strings.Join(results, "|"))
		list = append(list, kernel{testCase: testCase{name: fmt.Sprint("graph ", seed), heavy: true}, lanes: lanes, code: code})
	}
	return list
}
