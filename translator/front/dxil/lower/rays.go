package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// A ray query is named by a word, which may pass through phis and memory. Here that word is the number
// of the instruction that allocated the query, and indexes an array of them.

type rays struct {
	allocations []allocation
	queries     d3d.LazyResource
}

type allocation struct {
	in    *dxil.Inst
	flags uint32 // that every ray of the query has
}

const (
	maxRayQueries = 256
	rayFlags      = 0x3ff // those of Shader Model 6.8, which are Vulkan's too
)

// rayQuestions are the operations that ask a query something. For a vector, the second argument is the
// component. For a matrix it is the row, and the third is the column.
var rayQuestions = map[dxil.Opcode]ir.RayQuestion{
	dxil.OpRayQueryFlags:        {Property: ir.RayFlags},
	dxil.OpRayWorldRayOrigin:    {Property: ir.RayOrigin},
	dxil.OpRayWorldRayDirection: {Property: ir.RayDirection},
	dxil.OpRayQueryTMin:         {Property: ir.RayLeastT},

	dxil.OpRayCandidateType:                 {Property: ir.HitKind},
	dxil.OpRayCandidateNonOpaque:            {Property: ir.RayBoxIsOpaque},
	dxil.OpRayCandidateTriangleRayT:         {Property: ir.HitT},
	dxil.OpRayCandidateInstanceIndex:        {Property: ir.HitInstanceIndex},
	dxil.OpRayCandidateInstanceID:           {Property: ir.HitInstanceID},
	dxil.OpRayCandidateHitGroup:             {Property: ir.HitGroup},
	dxil.OpRayCandidateGeometryIndex:        {Property: ir.HitGeometry},
	dxil.OpRayCandidatePrimitiveIndex:       {Property: ir.HitPrimitive},
	dxil.OpRayCandidateTriangleBarycentrics: {Property: ir.HitBarycentrics},
	dxil.OpRayCandidateTriangleFrontFace:    {Property: ir.HitFrontFace},
	dxil.OpRayCandidateObjectRayOrigin:      {Property: ir.HitObjectOrigin},
	dxil.OpRayCandidateObjectRayDirection:   {Property: ir.HitObjectDirection},
	dxil.OpRayCandidateObjectToWorld3x4:     {Property: ir.HitObjectToWorld},
	dxil.OpRayCandidateWorldToObject3x4:     {Property: ir.HitWorldToObject},

	dxil.OpRayCommittedStatus:               {Property: ir.HitKind, Committed: true},
	dxil.OpRayCommittedRayT:                 {Property: ir.HitT, Committed: true},
	dxil.OpRayCommittedInstanceIndex:        {Property: ir.HitInstanceIndex, Committed: true},
	dxil.OpRayCommittedInstanceID:           {Property: ir.HitInstanceID, Committed: true},
	dxil.OpRayCommittedHitGroup:             {Property: ir.HitGroup, Committed: true},
	dxil.OpRayCommittedGeometryIndex:        {Property: ir.HitGeometry, Committed: true},
	dxil.OpRayCommittedPrimitiveIndex:       {Property: ir.HitPrimitive, Committed: true},
	dxil.OpRayCommittedTriangleBarycentrics: {Property: ir.HitBarycentrics, Committed: true},
	dxil.OpRayCommittedTriangleFrontFace:    {Property: ir.HitFrontFace, Committed: true},
	dxil.OpRayCommittedObjectRayOrigin:      {Property: ir.HitObjectOrigin, Committed: true},
	dxil.OpRayCommittedObjectRayDirection:   {Property: ir.HitObjectDirection, Committed: true},
	dxil.OpRayCommittedObjectToWorld3x4:     {Property: ir.HitObjectToWorld, Committed: true},
	dxil.OpRayCommittedWorldToObject3x4:     {Property: ir.HitWorldToObject, Committed: true},
}

func registerRays() {
	for op, question := range rayQuestions {
		register(0, func(l *lifter) { l.ask(question) }, op)
	}
	register(0, func(l *lifter) {
		l.give(l.b.U32(uint32(slices.IndexFunc(l.allocations, func(a allocation) bool { return a.in == l.in }))))
	}, dxil.OpAllocateRayQuery)
	register(0, (*lifter).traceRay, dxil.OpRayTraceRayInline)
	register(0, func(l *lifter) { l.give(l.b.Emit(ir.OpRayProceed, ir.Bool, 0, 0, l.query())) }, dxil.OpRayProceed)
	register(0, func(l *lifter) { l.b.Emit(ir.OpRayStop, ir.Void, 0, 0, l.query()) }, dxil.OpRayAbort)
	register(0, func(l *lifter) { l.b.Emit(ir.OpRayConfirm, ir.Void, 0, 0, l.query()) }, dxil.OpRayCommitNonOpaqueTriangleHit)
	register(0, func(l *lifter) { l.b.Emit(ir.OpRayGenerate, ir.Void, 0, 0, l.query(), l.float(1)) }, dxil.OpRayCommitProceduralPrimitiveHit)
}

func (l *lifter) addRayQuery() {
	if len(l.allocations) == maxRayQueries {
		l.d3d.Refuse(contract.TooLarge, "more than %d ray queries", maxRayQueries)
	}
	l.allocations = append(l.allocations, allocation{l.in, l.anyConstant(0)})
}

// query returns the query that the first argument names.
func (l *lifter) query() ir.Value {
	count, index := uint32(len(l.allocations)), ir.None
	if count == 0 {
		l.d3d.Malformed("no ray query is allocated")
	}
	if count > 1 {
		index = l.b.BinaryImm(ir.OpMinU, l.word(0), count-1)
	}
	return l.b.Handle(l.d3d.Lazy(&l.queries, ir.Resource{Space: ir.RayQueries, Length: count}), index, 0)
}

func (l *lifter) traceRay() {
	const origin, leastT, direction, greatestT = 4, 7, 8, 11
	b, query := &l.b, l.query()
	own := b.U32(l.allocations[0].flags)
	for i, a := range l.allocations[1:] {
		own = b.Select(b.BinaryImm(ir.OpEq, l.word(0), uint32(1+i)), b.U32(a.flags), own)
	}
	flags := b.BinaryImm(ir.OpAnd, b.Binary(ir.OpOr, l.word(2), own), rayFlags)
	b.Emit(ir.OpRayStart, ir.Void, 0, 0, query, l.bind(1, dxil.SRV, dxil.SRV).Handle, flags, l.word(3),
		l.vector(origin, 3, ir.F32), l.float(leastT), l.vector(direction, 3, ir.F32), l.float(greatestT))
}

func (l *lifter) ask(question ir.RayQuestion) {
	b, isMatrix := &l.b, len(l.args) == 3
	if isMatrix {
		question.Column = uint8(l.constant(2, 3))
	}
	answer := b.Ask(l.query(), question)
	switch {
	case isMatrix:
		answer = l.pick(answer, l.word(1))
	case len(l.args) == 2:
		answer = b.Extract(answer, int(l.constant(1, uint32(b.Type(answer).Count()-1))))
	case question.Property == ir.RayBoxIsOpaque:
		answer = b.Unary(ir.OpNot, answer)
	}
	l.give(answer)
}
