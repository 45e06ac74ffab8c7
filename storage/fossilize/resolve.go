package fossilize

import (
	"cmp"
	"errors"
	"slices"

	"github.com/valyala/fastjson"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// A node is all that the reader keeps of an object.
type node struct {
	entries []entry // that have its name; the first sound one counts

	resolved bool
	id       contract.ID
	outline  capture.Outline
	err      error

	// tooDeepAt is a depth at which its libraries were found to go too deep, or 0. Such a failure
	// may be the fault of what links it, so it is tried again from higher up, and only from there.
	tooDeepAt int8

	linked, counted bool
}

func sound(n *node) *node {
	if n == nil || n.err != nil {
		return nil
	}
	return n
}

// built is an object, with the nodes that it refers to.
type built struct {
	object  capture.Object
	outline capture.Outline
	needs   []*node
}

var errTooDeep = because(Oversized, "libraries refer to themselves, or are nested more than %d deep", capture.MaxLibraryDepth)

// resolve works out an object's ID, or why it has none. depth counts the pipelines above it.
func (r *reader) resolve(n *node, depth int8) error {
	if n.resolved {
		return n.err
	}
	if n.entries[0].tag == graphicsTag && depth > capture.MaxLibraryDepth || n.tooDeepAt != 0 && depth >= n.tooDeepAt {
		return errTooDeep
	}
	var failure error
	for _, e := range n.entries {
		b, err := r.build(e, depth)
		if err == nil {
			*n = node{entries: []entry{e}, resolved: true, id: b.object.ID(), outline: b.outline, linked: n.linked}
			r.keepFresh(n, b)
			return nil
		}
		failure = cmp.Or(failure, err)
	}
	if depth > 0 && errors.Is(failure, errTooDeep) {
		n.tooDeepAt = depth
	} else {
		n.resolved, n.err = true, failure
	}
	return failure
}

func (r *reader) build(e entry, depth int8) (b built, err error) {
	if e.tag == rayTracingTag {
		return b, because(RayTracing, "only graphics and compute pipelines are kept")
	}
	doc, rest, err := r.document(e)
	if err != nil {
		return b, err
	}
	switch e.tag {
	case applicationTag:
		b.object, r.runIDs[r.nodes[e.name]], err = parseApplication(doc)
		return b, err
	case moduleTag:
		b.object, err = parseModule(doc.Get(modulesKey, e.hash.String()), rest)
		return b, err
	}
	info, err := parseCreateInfo(doc, e.name)
	if err != nil {
		return b, err
	}
	b.needs, err = r.resolveReferences(info, depth+1)
	if err != nil {
		return b, err
	}
	outlines := map[contract.ID]capture.Outline{} // a null handle has none, and so fits nothing
	for _, n := range b.needs {
		outlines[n.id] = n.outline
	}
	b.outline, err = info.Fit(func(id contract.ID) capture.Outline { return outlines[id] })
	if err != nil {
		return b, err
	}
	b.object, err = info.Encode()
	if err != nil {
		return b, err
	}
	kept := map[contract.ID]bool{} // canonical form may have dropped some
	for _, reference := range info.References() {
		kept[reference.ID] = true
	}
	b.needs = slices.DeleteFunc(b.needs, func(n *node) bool { return !kept[n.id] })
	return b, nil
}

var errMisnamed = because(Damaged, "an entry does not hold the object that it is named for")

func parseCreateInfo(doc *fastjson.Value, n name) (*capture.Info, error) {
	for _, s := range sections {
		if v := doc.Get(s.key, n.hash.String()); s.tag == n.tag && v != nil {
			return new(infoParser).parse(s.info, v)
		}
	}
	return nil, errMisnamed
}

// resolveReferences replaces the hashes in a parsed create-info with IDs.
func (r *reader) resolveReferences(info *capture.Info, depth int8) (needs []*node, err error) {
	if info.Type == schema.GraphicsPipelineCreateInfo || info.Type == schema.ComputePipelineCreateInfo {
		info.Clear("basePipelineHandle") // only a hint, so it need not be there
	}
	info.Walk(func(inner *capture.Info) {
		for i := range inner.Values {
			m := &inner.Type.Members[i]
			if m.Type != schema.Reference {
				continue
			}
			for place := range slices.Chunk(inner.Values[i].Data, len(contract.ID{})) {
				label := hash(le.Uint64(place))
				if label == 0 || err != nil {
					continue
				}
				var n *node
				n, err = r.resolveName(capture.KindOf(m.Handle), label, depth)
				copy(place, n.id[:])
				needs = append(needs, n)
			}
		}
	})
	return needs, err
}

func (r *reader) resolveName(kind capture.Kind, label hash, depth int8) (*node, error) {
	n := r.nodes[name{tags[kind], label}]
	if n == nil {
		return &node{}, because(Missing, "the archive has no %v %v", kind, label)
	}
	return n, r.resolve(n, depth)
}

// An object is handed over only once a pipeline that needs it has proved sound. Until then it is
// kept, if there is room; if not, it is built again.
func (r *reader) keepFresh(n *node, b built) {
	if r.freshSize+len(b.object) <= 2*capture.MaxModuleSize {
		r.fresh[n] = b
		r.freshSize += len(b.object)
	}
}

func (r *reader) dropFresh() {
	if len(r.fresh) > 0 {
		r.fresh, r.freshSize = map[*node]built{}, 0
	}
}

func (r *reader) hand(n *node) error {
	if _, done := r.handed[n.id]; done {
		return nil
	}
	b, ok := r.fresh[n]
	if !ok {
		var err error
		b, err = r.build(n.entries[0], 0)
		if err != nil || b.object.ID() != n.id {
			return cmp.Or(r.err, errors.New("the archive changed while it was being read"))
		}
	}
	for _, need := range b.needs {
		if err := r.hand(need); err != nil {
			return err
		}
	}
	return r.handObject(n.id, b.object)
}

func (r *reader) handObject(id contract.ID, o capture.Object) error {
	if _, done := r.handed[id]; done {
		return nil
	}
	r.handed[id] = struct{}{}
	return r.add(id, o)
}
