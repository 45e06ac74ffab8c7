package capture

import (
	"errors"
	"fmt"
	"slices"

	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// An Outline is the little that a graphics pipeline must know of an object that it refers to.
type Outline struct {
	Subpasses []Subpass // of a render pass

	Library bool
	Parts   Parts // with those of its libraries
	Depth   uint8 // of the libraries below it
}

// Fit checks a create-info against the objects that it refers to, takes out the state that its
// subpass has no use for, and returns its own outline. It comes before Encode.
func (i *Info) Fit(outlineOf func(contract.ID) Outline) (Outline, error) {
	switch createInfos[i.Type] {
	case RenderPassKind:
		return Outline{Subpasses: subpassesOf(i)}, nil
	case GraphicsKind:
		g := newGraphics(i)
		if err := g.fitPass(outlineOf); err != nil {
			return Outline{}, err
		}
		return g.fitLibraries(outlineOf)
	}
	return Outline{}, nil
}

func subpassesOf(pass *Info) (subpasses []Subpass) {
	used := func(reference *Info) bool {
		return reference != nil && reference.Uint("attachment") != unusedAttachment
	}
	for _, s := range pass.Structs("pSubpasses") {
		colors := s.Structs("pColorAttachments")
		subpasses = append(subpasses, Subpass{len(colors), slices.ContainsFunc(colors, used), used(s.Struct("pDepthStencilAttachment"))})
	}
	return subpasses
}

func (g graphics) fitPass(outlineOf func(contract.ID) Outline) error {
	if !g.Has("renderPass") {
		return nil
	}
	subpasses := outlineOf(g.ID("renderPass")).Subpasses
	if g.Uint("subpass") >= uint64(len(subpasses)) {
		return errors.New("a pipeline names a subpass that its render pass lacks")
	}
	s := subpasses[g.Uint("subpass")]
	g.dropUnattached(s)
	return g.checkStates(s)
}

func (g graphics) fitLibraries(outlineOf func(contract.ID) Outline) (Outline, error) {
	whole := Outline{Library: g.IsLibrary(), Parts: g.parts}
	for _, id := range g.Find(schema.PipelineLibraryCreateInfoKHR).IDs("pLibraries") {
		library := outlineOf(id)
		if !library.Library || whole.Parts.Has(library.Parts) {
			return Outline{}, errors.New("a pipeline links one that is no library, or has a part twice")
		}
		whole.Parts |= library.Parts
		whole.Depth = max(whole.Depth, library.Depth+1)
	}
	if whole.Depth > MaxLibraryDepth {
		return Outline{}, errTooDeep
	}
	return whole, ensure(whole.Library || whole.Parts.Has(PreRasterizationPart), "a linked pipeline has no vertex or mesh stage")
}

var errTooDeep = fmt.Errorf("%w: libraries are nested more than %d deep", ErrLimit, MaxLibraryDepth)

// Load decodes a pipeline, and checks it against its render pass and libraries as well.
func Load(pipeline Object, from Source) (*Info, error) {
	l := loader{from: from, outlines: map[Reference]Outline{}}
	info, _, err := l.load(pipeline, 0)
	return info, err
}

type loader struct {
	from     Source
	outlines map[Reference]Outline
}

func (l *loader) load(o Object, depth int) (*Info, Outline, error) {
	if o.Kind().IsPipeline() && depth > MaxLibraryDepth {
		return nil, Outline{}, errTooDeep
	}
	info, err := o.Decode()
	if err != nil {
		return nil, Outline{}, err
	}
	outlines := map[contract.ID]Outline{}
	for _, r := range info.References() {
		if r.Kind == RenderPassKind || r.Kind == GraphicsKind {
			outlines[r.ID], err = l.outline(r, depth+1)
		}
		if err != nil {
			return nil, Outline{}, err
		}
	}
	outline, err := info.Fit(func(id contract.ID) Outline { return outlines[id] })
	return info, outline, err
}

func (l *loader) outline(r Reference, depth int) (Outline, error) {
	if outline, ok := l.outlines[r]; ok {
		return outline, nil
	}
	o, err := Fetch(l.from, r)
	if err != nil {
		return Outline{}, err
	}
	_, l.outlines[r], err = l.load(o, depth)
	return l.outlines[r], err
}
