package fossilize

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// A hash is Fossilize's name for an object. Like FNV-1, but it steps by 32-bit words.
type hash uint64

const emptyHash hash = 0xcbf29ce484222325

func (h *hash) words(words ...uint32) {
	for _, w := range words {
		*h = *h*0x100000001b3 ^ hash(w)
	}
}

func (h *hash) long(v uint64) { h.words(uint32(v), uint32(v>>32)) }

// data takes whole words.
func (h *hash) data(words []byte) {
	for at := 0; at+4 <= len(words); at += 4 {
		h.words(le.Uint32(words[at:]))
	}
}

func (h *hash) bytes(data []byte) {
	for _, b := range data {
		h.words(uint32(b))
	}
}

func (h *hash) text(s string) {
	h.words(0xff)
	h.bytes([]byte(s))
}

func (h hash) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(h)))
}

// A hasher works out the hash of a canonical create-info, in the order that hashOrders gives.
type hasher struct {
	hash
	orders  map[*schema.Struct]step
	hashes  map[contract.ID]hash // of the objects that it refers to
	root    *capture.Info
	dynamic capture.DynamicStates
}

func hashOf(info *capture.Info, hashes map[contract.ID]hash) hash {
	h := hasher{hash: emptyHash, orders: hashOrders, hashes: hashes, root: info}
	if info.Type == schema.GraphicsPipelineCreateInfo {
		h.dynamic = info.Dynamic()
	}
	h.structure(info)
	return h.hash
}

func (h *hasher) structure(info *capture.Info) {
	if order := h.orders[info.Type]; order != nil {
		order(h, info)
	} else {
		for i := range info.Values {
			h.member(info, i)
		}
	}
	h.chain(info)
}

func (h *hasher) chain(info *capture.Info) {
	for _, next := range info.Chain {
		h.words(next.Type.SType)
		h.structure(next)
	}
}

func (h *hasher) member(info *capture.Info, i int) {
	m, v := &info.Type.Members[i], &info.Values[i]
	switch {
	case m.Selector != "":
		h.member(v.Structs[0], m.Struct.Selected(info.Uint(m.Selector)))
	case m.Type == schema.Structure:
		for _, inner := range v.Structs {
			h.structure(inner)
		}
	case m.Type == schema.Reference && m.Shape == schema.Single:
		h.long(uint64(h.hashes[info.ID(m.Name)]))
	case m.Type == schema.Reference:
		h.references(info.IDs(m.Name))
	case m.Type == schema.Text:
		h.text(string(v.Data))
	case m.Type == schema.Byte:
		h.bytes(v.Data)
	case m.Shape != schema.Single:
		h.data(v.Data)
	case m.Type == schema.Uint64:
		h.long(v.Number)
	default:
		h.words(uint32(v.Number))
	}
}

func (h *hasher) references(ids []contract.ID) {
	for _, id := range ids {
		if id == (contract.ID{}) {
			h.words(0)
		} else {
			h.long(uint64(h.hashes[id]))
		}
	}
}

// A step hashes a part of a structure.
type step func(*hasher, *capture.Info)

func steps(list ...step) step {
	return func(h *hasher, info *capture.Info) {
		for _, s := range list {
			s(h, info)
		}
	}
}

// members takes a list of these:
//
//	name     a member
//	a.b      the member b of each structure that a holds
//	name|7   a pointer's target, or the number if it is null
//	7        the number
//	pNext    the chain, which otherwise comes last
func members(list string) step {
	var all []step
	for word := range strings.FieldsSeq(list) {
		all = append(all, memberStep(word))
	}
	return steps(all...)
}

func memberStep(word string) step {
	if outer, inner, ok := strings.Cut(word, "."); ok {
		within := memberStep(inner)
		return func(h *hasher, info *capture.Info) {
			for _, s := range info.Structs(outer) {
				within(h, s)
			}
		}
	}
	if member, otherwise, ok := strings.Cut(word, "|"); ok {
		return either(has(member), memberStep(member), memberStep(otherwise))
	}
	if n, err := strconv.ParseUint(word, 10, 32); err == nil {
		return func(h *hasher, _ *capture.Info) { h.words(uint32(n)) }
	}
	if word == "pNext" {
		return (*hasher).chain
	}
	return func(h *hasher, info *capture.Info) { h.member(info, info.Type.Index(word)) }
}

type condition func(*hasher, *capture.Info) bool

func either(c condition, then, otherwise step) step {
	return func(h *hasher, info *capture.Info) {
		if c(h, info) {
			then(h, info)
		} else {
			otherwise(h, info)
		}
	}
}

func when(c condition, then, otherwise string) step {
	return either(c, members(then), members(otherwise))
}

func has(member string) condition {
	return func(_ *hasher, info *capture.Info) bool { return info.Has(member) }
}

// static holds unless all the given states are dynamic.
func static(states ...uint32) condition {
	return func(h *hasher, _ *capture.Info) bool { return !h.dynamic.Has(states...) }
}

// inUse holds if a switch is on or dynamic, and the state that it switches is not dynamic.
func inUse(enable string, dynamicEnable, state uint32) condition {
	return func(h *hasher, info *capture.Info) bool {
		return (info.Has(enable) || h.dynamic.Has(dynamicEnable)) && !h.dynamic.Has(state)
	}
}

// defines holds if Fossilize takes the pipeline to have any of the given parts. It looks for the
// library flag only in the create-info itself, and takes any other pipeline to have them all.
func defines(parts capture.Parts) condition {
	const libraryFlag = 0x800
	return func(h *hasher, _ *capture.Info) bool {
		isPartial := h.root.Uint("flags")&libraryFlag != 0 && h.root.Find(schema.GraphicsPipelineLibraryCreateInfoEXT) != nil
		return !isPartial || h.root.Parts().Has(parts)
	}
}

func resolvesFormats(h *hasher, info *capture.Info) bool {
	return !h.root.Has("renderPass") && defines(capture.FragmentOutputPart)(h, info)
}

// The factors that take one minus a constant do not count for Fossilize.
func usesBlendConstants(h *hasher, blend *capture.Info) bool {
	const constantColor, constantAlpha = 10, 12
	used := h.dynamic.Has(schema.DynamicColorBlendEquationEXT)
	for _, a := range blend.Structs("pAttachments") {
		factors := []uint64{a.Uint("srcColorBlendFactor"), a.Uint("dstColorBlendFactor"), a.Uint("srcAlphaBlendFactor"), a.Uint("dstAlphaBlendFactor")}
		used = used || slices.Contains(factors, constantColor) || slices.Contains(factors, constantAlpha)
	}
	return used && !h.dynamic.Has(schema.DynamicBlendConstants)
}

// embeddedSampler adds the hash that the sampler would have alone.
func embeddedSampler(h *hasher, mapping *capture.Info) {
	alone := hasher{orders: h.orders}
	if sampler := mapping.Struct("pEmbeddedSampler"); sampler != nil {
		alone.hash = emptyHash
		alone.structure(sampler)
	}
	h.long(uint64(alone.hash))
}
