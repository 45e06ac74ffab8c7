package execution

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract/statefile"
)

// The model is written from the manual's section on ray tracing, in doubles and by other means than
// the module's: it clips the ray to each box, and finds where it meets each triangle's plane.

type point [3]float64

func (p point) minus(q point) point { return point{p[0] - q[0], p[1] - q[1], p[2] - q[2]} }
func (p point) dot(q point) float64 { return p[0]*q[0] + p[1]*q[1] + p[2]*q[2] }

func (p point) cross(q point) point {
	return point{p[1]*q[2] - p[2]*q[1], p[2]*q[0] - p[0]*q[2], p[0]*q[1] - p[1]*q[0]}
}

type modelRay struct {
	node              uint32
	extent            float64
	origin, direction point
}

// entry returns the distance at which the ray enters a box, if it does within its extent.
func (r *modelRay) entry(box [2]point) (near float64, hits bool) {
	far := r.extent
	for axis, speed := range r.direction {
		low, high := box[0][axis]-r.origin[axis], box[1][axis]-r.origin[axis]
		if speed != 0 {
			near, far = max(near, min(low/speed, high/speed)), min(far, max(low/speed, high/speed))
		} else if low > 0 || high < 0 {
			return 0, false
		}
	}
	return near, near <= far
}

// meet returns the distance to a triangle's plane, and the weight of each corner there.
func (r *modelRay) meet(corners [3]point) (distance float64, weights [3]float64) {
	normal := corners[1].minus(corners[0]).cross(corners[2].minus(corners[0]))
	distance = corners[0].minus(r.origin).dot(normal) / r.direction.dot(normal)
	var at point
	for axis := range at {
		at[axis] = r.origin[axis] + distance*r.direction[axis]
	}
	for i := range weights {
		weights[i] = corners[(i+1)%3].minus(at).cross(corners[(i+2)%3].minus(at)).dot(normal) / normal.dot(normal)
	}
	return distance, weights
}

// The scene has a node of triangles, one of 16-bit boxes, and one of 32-bit boxes that crosses a page.
const (
	sceneAddress = 0x16_0000_3F00
	triangleNode = 1 << 3
	halfBoxNode  = 2<<3 | 4
	floatBoxNode = 3<<3 | 5
	lastNode     = 4
	triangleID   = 0x08_06_02_09 // the corners whose weights each triangle gives: 1 and 2, 2 and 0, 2 and 1, 0 and 2
)

var (
	sceneVertices = [5]point{{-4, -3, 1}, {4, -4, 2}, {0.5, 0.25, -1}, {3, 4, 0}, {-4, 3, 1.5}}
	sceneBoxes    = [4][2]point{{{-3, -3, 2}, {3, 3, 3}}, {{-2, -4, -3}, {1, 2, -2.5}}, {{-1, -1, -1}, {4, 4, 1}}, {{-4, -2, 4}, {0.5, 4, 9}}}
)

func sceneWords() []uint32 {
	list := make([]uint32, 16*(lastNode+1))
	for i, v := range sceneVertices {
		copy(list[16+3*i:], floatWords(float32(v[0]), float32(v[1]), float32(v[2])))
	}
	list[31] = triangleID
	for i, box := range sceneBoxes {
		list[32+i], list[48+i] = uint32(100+i), uint32(100+i)
		for n, bound := range slices.Concat(box[0][:], box[1][:]) {
			list[36+3*i+n/2] |= uint32(kind('h').write(float(bound))) << (n % 2 * 16)
			list[52+6*i+n] = math.Float32bits(float32(bound))
		}
	}
	return list
}

// randomRays have directions whose inverses are exact, also as halves, and start on no face of a box.
func randomRays(n int) (rays []modelRay) {
	random := rand.New(rand.NewPCG(1, 2))
	nodes := []uint32{triangleNode, triangleNode + 1, triangleNode + 2, triangleNode + 3, halfBoxNode, floatBoxNode, halfBoxNode, floatBoxNode, 6, (lastNode+1)<<3 | 4}
	for i := range n {
		r := modelRay{node: nodes[i%len(nodes)], extent: 4 + 12*random.Float64()}
		for axis := range 2 {
			r.origin[axis], r.direction[axis] = float64(float32(6*random.Float64()-3)), []float64{0, 0.125, -0.125, 0.25, -0.5}[random.IntN(5)]
		}
		side := float64(1 - 2*random.IntN(2))
		r.origin[2], r.direction[2] = side*float64(float32(7*random.Float64()-1)), -side
		rays = append(rays, r)
	}
	return rays
}

type rayForm struct {
	target                                    ct.Target
	widePointer, halves, sorted, barycentrics bool
}

func (f rayForm) operands(r *modelRay) []uint32 {
	list := []uint32{r.node}
	if f.widePointer { // the T# then starts at 0
		const pointer = sceneAddress >> 3
		list = []uint32{pointer&math.MaxUint32 + r.node, pointer >> 32}
	}
	list = append(list, floatWords(float32(r.extent), float32(r.origin[0]), float32(r.origin[1]), float32(r.origin[2]))...)
	for i, x := range append(r.direction[:], 1/r.direction[0], 1/r.direction[1], 1/r.direction[2]) {
		switch half := uint32(kind('h').write(float(x))); {
		case !f.halves:
			list = append(list, math.Float32bits(float32(x)))
		case i%2 == 0:
			list = append(list, half)
		default:
			list[len(list)-1] |= half << 16
		}
	}
	return append(list, make([]uint32, 12-len(list))...)
}

// agrees reports whether a result is the model's, and whether the ray hit anything.
func (f rayForm) agrees(r *modelRay, got [4]uint32) (ok, hits bool) {
	const none = math.MaxUint32
	which := r.node & 7
	if r.node>>3 > lastNode || which > 5 {
		return got == [4]uint32{none, none, none, none}, false
	}
	if which >= 4 {
		var want [4]uint32
		distances := map[uint32]float64{none: math.Inf(1)}
		for i, box := range sceneBoxes {
			want[i] = none
			if near, enters := r.entry(box); enters {
				want[i], distances[uint32(100+i)], hits = uint32(100+i), near, true
			}
		}
		if f.sorted {
			slices.SortStableFunc(want[:], func(a, b uint32) int { return cmp.Compare(distances[a], distances[b]) })
		}
		return got == want, hits
	}
	fan := [4][3]int{{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {2, 4, 0}}[which]
	distance, weights := r.meet([3]point{sceneVertices[fan[0]], sceneVertices[fan[1]], sceneVertices[fan[2]]})
	hits = distance >= 0 && slices.Min(weights[:]) >= 0
	quotient := func(i int) float64 { return float64(math.Float32frombits(got[i]) / math.Float32frombits(got[1])) }
	isNear := func(i int, want float64) bool { return math.Abs(quotient(i)-want) < 1e-4 }
	ok = hits && isNear(0, distance) || !hits && math.IsInf(quotient(0), 1)
	if !f.barycentrics {
		return ok && got[2] == triangleID+which && got[3] == uint32(bit(hits)), hits
	}
	order := uint32(triangleID) >> (8 * which)
	return ok && (!hits || isNear(2, weights[order&3]) && isNear(3, weights[order>>2&3])), hits
}

func (f rayForm) program() program {
	rays := randomRays(640)
	var in []uint32
	for i := range rays {
		in = append(in, f.operands(&rays[i])...)
	}
	words0, last := uint32(sceneAddress>>8), uint64(lastNode)
	if f.widePointer {
		words0, last = 0, sceneAddress>>6+lastNode
	}
	tsharp := []uint32{words0, uint32(bit(f.sorted))<<31 | 6<<23, uint32(last), 8<<28 | uint32(bit(f.barycentrics))<<24 | uint32(last>>32)}
	address := fmt.Sprintf("v[20:%d]", 30+int(bit(f.widePointer))-3*int(bit(f.halves)))
	p := program{name: fmt.Sprintf("rays %+v", f), target: f.target, groups: uint32(len(rays) / 64)}
	p.source = `v_mad_u32_u24 v0, s12, 64, v0; v_mul_u32_u24 v1, 48, v0; buffer_load_dwordx4 v[20:23], v1, s[4:7], 0 offen
		buffer_load_dwordx4 v[24:27], v1, s[4:7], 0 offen offset:16; buffer_load_dwordx4 v[28:31], v1, s[4:7], 0 offen offset:32; s_waitcnt 0; ` +
		fmt.Sprintf("image_bvh%s_intersect_ray v[10:13], %s, s[8:11] %s", [2]string{"", "64"}[bit(f.widePointer)], address, [2]string{"", "a16"}[bit(f.halves)]) +
		"; s_waitcnt 0; v_lshlrev_b32 v0, 4, v0; buffer_store_dwordx4 v[10:13], v0, s[0:3], 0 offen"
	p.guest.UserSGPRs = words(rawBuffer(f.target, outAddress, 16*len(rays))...)
	p.guest.Memory = []statefile.Region{blank("out", outAddress, 16*len(rays)), region("scene", sceneAddress, ct.Words(sceneWords()...))}
	p = p.reading(in...)
	p.guest.UserSGPRs = append(p.guest.UserSGPRs, words(tsharp...)...)
	p.verify = func(t *testing.T, regions map[string][]byte) {
		var hitsByKind [8]int
		for i := range rays {
			got := wordsOf(regions["out"][16*i:])
			ok, hits := f.agrees(&rays[i], got)
			if !ok {
				t.Fatalf("%+v gives %#x", rays[i], got)
			}
			hitsByKind[rays[i].node&7] += int(bit(hits))
		}
		if slices.Min(hitsByKind[:6]) < 3 {
			t.Errorf("the rays hit each kind of node %v times", hitsByKind)
		}
	}
	return p
}

var _ = suite("rays", func() []program {
	return []program{
		rayForm{target: ct.PS5Wave32, sorted: true, barycentrics: true}.program(),
		rayForm{target: ct.PS5, widePointer: true, halves: true}.program(),
	}
})
