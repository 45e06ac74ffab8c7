package ir

// A RayProperty is something that a ray query knows. Numbers and signs are Vulkan's.
type RayProperty uint8

// The properties. The first five are of the query, and the rest of a hit.
const (
	RayFlags RayProperty = iota
	RayOrigin
	RayDirection
	RayLeastT
	RayBoxIsOpaque // the candidate
	HitKind
	HitT
	HitInstanceIndex
	HitInstanceID // the number that the instance was given
	HitGroup      // the instance's offset in a table of hit groups
	HitGeometry
	HitPrimitive
	HitBarycentrics
	HitFrontFace
	HitObjectOrigin
	HitObjectDirection
	HitObjectToWorld // one column
	HitWorldToObject
	RayPropertyCount
)

// Type returns the type of a property's value, or Void if there is no such property.
func (p RayProperty) Type() Type {
	switch p {
	case RayFlags, HitKind, HitInstanceIndex, HitInstanceID, HitGroup, HitGeometry, HitPrimitive:
		return U32
	case RayLeastT, HitT:
		return F32
	case RayBoxIsOpaque, HitFrontFace:
		return Bool
	case HitBarycentrics:
		return F32.Vec(2)
	case RayOrigin, RayDirection, HitObjectOrigin, HitObjectDirection, HitObjectToWorld, HitWorldToObject:
		return F32.Vec(3)
	}
	return Void
}

// A RayQuestion is what an OpRayGet asks.
type RayQuestion struct {
	Property  RayProperty
	Committed bool  // about the committed hit, and not the candidate
	Column    uint8 // of a matrix, from 0 to 3
}

const (
	columnShift = 8
	committed   = 1 << 10
)

// Ask puts a question to a ray query.
func (b *Builder) Ask(query Value, q RayQuestion) Value {
	imm := uint32(q.Property) | uint32(q.Column)<<columnShift
	if q.Committed {
		imm |= committed
	}
	return b.Emit(OpRayGet, q.Property.Type(), 0, imm, query)
}

// QuestionOf returns what an OpRayGet asks.
func QuestionOf(in *Inst) RayQuestion {
	return RayQuestion{RayProperty(in.Imm()), in.Imm()&committed != 0, uint8(in.Imm() >> columnShift & 3)}
}
