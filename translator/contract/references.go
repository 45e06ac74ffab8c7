package contract

import "errors"

// eachResourceUse visits every position in Resources that the reflection holds.
func (r *Reflection) eachResourceUse(visit func(*uint32)) {
	for i := range r.Bindings {
		if b := &r.Bindings[i]; b.Origin.IsResource() {
			visit(&b.Register)
		}
	}
	for i := range r.Table {
		if w := &r.Table[i]; w.Source != FromExpression {
			visit(&w.Index)
		}
	}
}

// eachExpressionUse visits every ExprID outside Expressions itself.
func (r *Reflection) eachExpressionUse(visit func(*ExprID)) {
	for i := range r.Resources {
		words := r.Resources[i].Words[:r.Resources[i].Kind.Words()]
		for n := range words {
			visit(&words[n])
		}
	}
	for i := range r.Table {
		if w := &r.Table[i]; w.Source == FromExpression {
			visit((*ExprID)(&w.Index))
		}
	}
	for i := range r.Guards {
		if g := &r.Guards[i]; g.Key.OfExpression() {
			visit((*ExprID)(&g.Index))
		}
	}
}

var errReference = errors.New("reflection names an expression, resource or operation that does not exist")

// Validate checks what Evaluate, Match and AppendTable rely on. UnmarshalBinary calls it;
// reflection read from JSON needs it too.
func (r *Reflection) Validate() error {
	ok := true
	for i, e := range r.Expressions {
		ok = ok && int(e.Op) < len(exprOpNames)
		for n, id := range e.operands() {
			ok = ok && (n < e.Op.Arity() && *id < ExprID(i) || n >= e.Op.Arity() && *id == 0)
		}
	}
	for _, g := range r.Guards {
		ok = ok && int(g.Key) < len(stateKeyNames)
	}
	for _, resource := range r.Resources {
		ok = ok && int(resource.Kind) < len(resourceKindNames)
		for _, unused := range resource.Words[resource.Kind.Words():] {
			ok = ok && unused == 0
		}
	}
	for _, w := range r.Table {
		ok = ok && int(w.Source) < len(tableSourceNames) && w.Word < LayoutWords
	}
	r.eachResourceUse(func(i *uint32) { ok = ok && *i < uint32(len(r.Resources)) })
	r.eachExpressionUse(func(id *ExprID) { ok = ok && *id < ExprID(len(r.Expressions)) })
	if !ok {
		return errReference
	}
	return nil
}
