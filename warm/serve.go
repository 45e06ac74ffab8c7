package warm

import (
	"errors"
	"io"

	"shadercache/capture"
	"shadercache/internal/child"
	"shadercache/translator/contract"
)

// ChildVariable is set in the environment of a pool's children.
const ChildVariable = "SHADERCHECK_BUILDER"

// A Builder is what a child does with the driver. Package builder has the one for Vulkan.
type Builder interface {
	Identify() (Device, Abilities, error)
	// Prepare makes the device of a variant. It is apart from Build so that no pipeline takes the
	// blame for a crash in it.
	Prepare(variant capture.Object) error
	Build(*Pipeline) Outcome
	// Close lets the driver finish writing its disk cache, which it does in the background.
	// Prepare may follow.
	Close()
}

type step uint8

const (
	identify step = iota
	prepare
	build
	supply // the object that the child wants
	finish
)

type request struct {
	Step     step
	Device   string           `json:",omitzero"`
	Validate bool             `json:",omitzero"`
	Object   capture.Object   `json:",omitzero"`
	Needs    *contract.Limits `json:",omitzero"`
	Error    string           `json:",omitzero"` // why there is no object to supply
}

// A reply ends a step, unless it Wants an object first. The child asks for objects as it needs
// them, so the parent need not know which ones it has kept.
type reply struct {
	Wants     *contract.ID `json:",omitzero"`
	Outcome   Outcome      `json:",omitzero"`
	Device    Device       `json:",omitzero"`
	Abilities Abilities    `json:",omitzero"`
}

type parent struct {
	requests <-chan request
	answer   func(reply)
}

func (p parent) Object(id contract.ID) (capture.Object, error) {
	p.answer(reply{Wants: &id})
	r := <-p.requests
	if r.Error != "" {
		return nil, errors.New(r.Error)
	}
	return r.Object, nil
}

// Serve is the whole life of a child. It never returns.
func Serve(in io.Reader, out io.Writer, newBuilder func(device string, validate bool) Builder) {
	var p parent
	p.requests, p.answer = child.Connect[request, reply](in, out)
	var builder Builder
	var variant capture.Object
	for r := range p.requests {
		if builder == nil {
			builder = newBuilder(r.Device, r.Validate)
		}
		var result reply
		var err error
		switch r.Step {
		case identify:
			result.Device, result.Abilities, err = builder.Identify()
		case prepare:
			variant = r.Object
			err = builder.Prepare(variant)
		case build:
			result.Outcome = builder.Build(&Pipeline{Variant: variant, Object: r.Object, Objects: p, Needs: *r.Needs})
		case finish:
			builder.Close()
		}
		if err != nil {
			result.Outcome = Untried.Because(err)
		}
		p.answer(result)
	}
}
