package conformance

import (
	"fmt"

	"shadercache/internal/check"
)

// inPixelsOf runs code in each pixel of a small target. The lane is the pixel's number, by rows.
func inPixelsOf(name string, draw *check.Draw, code string) kernel {
	return kernel{
		testCase: testCase{name: name, draw: draw}, lanes: int(draw.Target[0] * draw.Target[1]), code: code,
		header: "ps_6_8\ninput SV_Position 0.xyzw f32 system=position mode=4",
		lane:   "add (fptoui.i32 (LoadInput.f32 0 0 0)) (shl (fptoui.i32 (LoadInput.f32 0 0 1)) 1)",
	}
}

// oneQuad draws a triangle in the corner of a viewport, so that clipping does not cut it in two.
// With sides of 2.5 pixels it misses the quad's last pixel, which is then a helper.
func oneQuad(side float64) *check.Draw {
	positions := rows(fmt.Sprintf("-1 1 0 1; %g 1 0 1; -1 %g 0 1", side/4-1, 1-side/4))
	return &check.Draw{Vertices: 3, Positions: positions, Target: [2]uint32{2, 2}, Viewport: [2]float32{8, 8}}
}

// Every device has waves of four lanes at least.
func dxilWaveCases() []testCase {
	named := func(name, code string) kernel { return kernel{testCase: testCase{name: name}, lanes: 4, code: code} }
	withHelpers := inPixelsOf("helpers are in waves if the shader asks", oneQuad(2.5), `
		attribute waveops-include-helper-lanes 1
		WaveActiveOp %lane 0 1 -> 6 | 6 | 6 | -
	`)
	withHelpers.shortfall = "lavapipe leaves helpers out of a sum, even under maximal reconvergence"
	return kernels(named("votes and reads", `
		%odd = trunc.i1 %lane
		WaveGetLaneIndex                    -> 0 | 1 | 2 | 3
		icmp_uge (WaveGetLaneCount) 4       -> 1
		WaveIsFirstLane                     -> 1 | 0 | 0 | 0
		WaveAnyTrue %odd                    -> 1
		WaveAllTrue %odd                    -> 0
		WaveActiveAllEqual %lane            -> 0
		WaveActiveAllEqual (lshr %lane 2)   -> 1
		WaveActiveBallot %odd               -> 10 0 0 0
		WaveAllBitCount %odd                -> 2
		WavePrefixBitCount %odd             -> 0 | 0 | 1 | 1
		WaveReadLaneAt (mul %lane 5) 2      -> 10
		WaveReadLaneAt %odd (xor %lane 1)   -> 1 | 0
		WaveReadLaneFirst (add %lane 7)     -> 7
	`), named("sums and prefixes", `
		%n = sub %lane 1
		%x = uitofp.f32 (add %lane 1)
		WaveActiveOp %n 0 0     -> 2
		WaveActiveOp %x 1 0     -> 24.0
		WaveActiveOp %n 2 0     -> -1
		WaveActiveOp %n 2 1     -> 0
		WaveActiveOp %n 3 0     -> 2
		WaveActiveOp %n 3 1     -> -1
		WaveActiveOp %x 3 0     -> 4.0
		WaveActiveBit (or %lane 4) 0 -> 4
		WaveActiveBit %lane 1   -> 3
		WaveActiveBit (shl 3 %lane) 2 -> 17
		WavePrefixOp %n 0 0     -> 0 | -1 | -1 | 0
		WavePrefixOp %x 1 0     -> 1.0 | 1.0 | 2.0 | 6.0
	`), named("other widths", `
		flags 0x800020
		WaveActiveOp (shl (zext.i64 %lane) 31) 0 1        -> 0x300000000L
		WavePrefixOp (uitofp.f16 (add %lane 1)) 1 0       -> 1.0 | 1.0 | 2.0 | 6.0
		WaveActiveOp (trunc.i16 (sub %lane 1)) 2 0        -> 0xffff
		WaveReadLaneAt (uitofp.f64 %lane) 3               -> 3.0D
	`), named("partitions", `
		%same = WaveMatch (and %lane 1)
		%mask = extract %same 0
		%same -> 5 0 0 0 | 10 0 0 0
		WaveMultiPrefixOp (add %lane 2) %mask 0 0 0 0 1   -> 0 | 0 | 2 | 3
		WaveMultiPrefixOp (add %lane 2) %mask 0 0 0 1 1   -> -1 | -1 | 2 | 3
		WaveMultiPrefixOp (uitofp.f32 (add %lane 2)) %mask 0 0 0 4 0 -> 1.0 | 1.0 | 2.0 | 3.0
		WaveMultiPrefixBitCount (icmp_ne %lane 0) %mask 0 0 0 -> 0 | 0 | 0 | 1
	`), named("lanes part at a branch and meet after it", `
		br (trunc.i1 %lane) odd even
		odd:
		extract (WaveActiveBallot 1) 0 -> - | 10
		br (icmp_eq %lane 3) last join
		even:
		extract (WaveActiveBallot 1) 0 -> 5 | -
		br join
		last:
		extract (WaveActiveBallot 1) 0 -> - | - | - | 8
		br join
		join:
		extract (WaveActiveBallot 1) 0 -> 15
	`), named("lanes leave a loop in turn and meet after it", `
		br loop
		loop:
		%i = phi 0 entry %next loop
		%left = WaveAllBitCount 1
		%next = add %i 1
		br (icmp_eq (WaveReadLaneFirst %lane) %lane) done loop
		done:
		%left                          -> 4 | 3 | 2 | 1
		extract (WaveActiveBallot 1) 0 -> 15
	`), named("DXC's branch on a constant keeps an operation before a break in its loop", `
		%never = icmp_ne (load (gep (constant i32[1] {0}) 0)) 0
		br loop
		loop:
		%half = lshr %lane 1
		br (icmp_eq (WaveReadLaneFirst %half) %half) turn loop
		turn:
		%together = extract (WaveActiveBallot 1) 0
		br %never loop done
		done:
		%together                      -> 3 | 3 | 12 | 12
		extract (WaveActiveBallot 1) 0 -> 15
	`), named("lanes that continue meet at the next turn", `
		br loop
		loop:
		%i = phi 0 entry %next loop %next rest
		%sum = phi 0 entry %sum1 loop %sum2 rest
		%sum1 = add %sum (WaveAllBitCount 1)
		%next = add %i 1
		br (icmp_eq %i (and %lane 1)) loop test
		test:
		br (icmp_eq %i 2) done rest
		rest:
		%sum2 = add %sum1 (mul (WaveAllBitCount 1) 100)
		br loop
		done:
		%sum1 -> 212
	`), named("the same operation before a branch and in it", `
		%before = WaveActiveOp %lane 0 1
		br (icmp_ult %lane 2) low done
		low:
		WaveActiveOp %lane 0 1 -> 1 | 1 | - | -
		br done
		done:
		%before -> 6
	`), named("quads in a line", `
		QuadOp %lane 0                    -> 1 | 0 | 3 | 2
		QuadOp %lane 1                    -> 2 | 3 | 0 | 1
		QuadOp %lane 2                    -> 3 | 2 | 1 | 0
		QuadReadLaneAt (mul %lane 2) ?3   -> 6
		QuadVote (icmp_eq %lane 2) 0      -> 1
		QuadVote (icmp_eq %lane 2) 1      -> 0
		DerivFineY (uitofp.f32 (mul %lane %lane)) -> 4.0 | 8.0
	`), kernel{testCase: testCase{name: "quads in squares"}, header: "cs_6_6\nthreads 4 2 1", lanes: 8, code: `
		%x = uitofp.f32 (mul %lane %lane)
		QuadOp %lane 1 -> 4 | 5 | 6 | 7 | 0 | 1 | 2 | 3
		DerivFineX %x  -> 1.0 | 1.0 | 5.0 | 5.0 | 9.0 | 9.0 | 13.0 | 13.0
		DerivCoarseY (uitofp.f32 %lane) -> 4.0
		DerivCoarseX (uitofp.f32 %lane) -> 1.0
	`}, kernel{testCase: testCase{name: "a wave size"}, header: "cs_6_8\nthreads 8 1 1\nwave_sizes 8 32 8", lanes: 8, code: `
		WaveGetLaneCount       -> 8
		WaveActiveOp %lane 0 1 -> 28
	`}, inPixelsOf("helpers are in quads and not in waves", oneQuad(2.5), `
		IsHelperLane.i1                      -> 0 | 0 | 0 | -
		QuadReadLaneAt (IsHelperLane.i1) 3   -> 1 | 1 | 1 | -
		WaveAllBitCount 1                    -> 3 | 3 | 3 | -
		WaveActiveOp (add %lane 1) 1 1       -> 6 | 6 | 6 | -
		WaveAllTrue (icmp_ult %lane 3)       -> 1 | 1 | 1 | -
		WaveAnyTrue (icmp_eq %lane 3)        -> 0 | 0 | 0 | -
	`), inPixelsOf("a discarded pixel becomes a helper", oneQuad(8), `
		Discard (icmp_eq %lane 0)
		QuadReadLaneAt (IsHelperLane.i1) 0   -> - | 1 | 1 | 1
		WaveIsFirstLane                      -> - | 1 | 0 | 0
		WaveReadLaneFirst %lane              -> - | 1 | 1 | 1
		WavePrefixOp (add %lane 1) 0 1       -> - | 0 | 2 | 5
		br loop
		loop:
		%i = phi 0 entry %next loop
		%next = add %i 1
		br (icmp_eq (WaveReadLaneFirst %lane) %lane) done loop
		done:
		%next -> - | 1 | 2 | 3
	`), withHelpers)
}
