// Package console holds what an emulator does at each draw for a PS4 or PS5 module: it checks
// the guards against the GPU's state, evaluates the expressions that find the descriptors, and
// fills the flat table and the page table. docs/reference/consoles.md is the guide.
package console

import (
	"errors"

	"shadercache/translator/contract/internal/guest"
)

// A Plan is the part of a module's reflection that is worked through at each draw.
type Plan struct {
	ISA         guest.ISA
	Guards      []Guard
	Expressions []Expr
	Resources   []Resource
	Table       []TableWord
}

// EachResourceUse visits every position in Resources that the plan holds.
func (p *Plan) EachResourceUse(visit func(*uint32)) {
	for i := range p.Table {
		if w := &p.Table[i]; w.Source != FromExpression {
			visit(&w.Index)
		}
	}
}

// EachExpressionUse visits every ExprID outside Expressions itself.
func (p *Plan) EachExpressionUse(visit func(*ExprID)) {
	for i := range p.Resources {
		words := p.Resources[i].Words[:p.Resources[i].Kind.Words()]
		for n := range words {
			visit(&words[n])
		}
	}
	for i := range p.Table {
		if w := &p.Table[i]; w.Source == FromExpression {
			visit((*ExprID)(&w.Index))
		}
	}
	for i := range p.Guards {
		if g := &p.Guards[i]; g.Key.OfExpression() {
			visit((*ExprID)(&g.Index))
		}
	}
}

// ErrReference says that a plan is not valid.
var ErrReference = errors.New("reflection names an expression, resource or operation that does not exist")

// Validate checks what Evaluate, Match and AppendTable rely on.
func (p *Plan) Validate() error {
	ok := true
	for i, e := range p.Expressions {
		ok = ok && int(e.Op) < len(exprOpNames)
		for n, id := range e.operands() {
			ok = ok && (n < e.Op.Arity() && *id < ExprID(i) || n >= e.Op.Arity() && *id == 0)
		}
	}
	for _, g := range p.Guards {
		ok = ok && int(g.Key) < len(stateKeyNames)
	}
	for _, resource := range p.Resources {
		ok = ok && int(resource.Kind) < len(resourceKindNames)
		for _, unused := range resource.Words[resource.Kind.Words():] {
			ok = ok && unused == 0
		}
	}
	for _, w := range p.Table {
		ok = ok && int(w.Source) < len(tableSourceNames) && w.Word < LayoutWords
	}
	p.EachResourceUse(func(i *uint32) { ok = ok && *i < uint32(len(p.Resources)) })
	p.EachExpressionUse(func(id *ExprID) { ok = ok && *id < ExprID(len(p.Expressions)) })
	if !ok {
		return ErrReference
	}
	return nil
}
