package wgsl

import (
	"fmt"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Limits of WGSL. Tint counts a statement and each block of it toward the depth.
const (
	maxDepth        = 127 - 5
	maxSwitchLabels = 1023
)

var nestings = [ir.OpCount]int{ir.OpIf: 2, ir.OpLoop: 2, ir.OpSwitch: 3}

// A construct is an open if, loop or switch. A phi is a variable that each edge assigns.
type construct struct {
	opener         ir.Value
	exits, repeats int  // edges written so far
	ended          bool // the current arm has jumped away
	returns        bool
	inCase         bool
	beforeElse     int // the body's length before and after its else
	afterElse      int
}

func (w *writer) control(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.OpIf, ir.OpLoop, ir.OpSwitch:
		w.begin(v, in)
	case ir.OpElse:
		c := w.endArm()
		c.beforeElse = len(w.body)
		w.divide("} else {")
		c.afterElse = len(w.body)
	case ir.OpCase:
		w.beginCase(v, in)
	case ir.OpEndIf:
		if c := w.endArm(); len(w.body) == c.afterElse {
			w.body = w.body[:c.beforeElse]
		}
		w.end("}")
	case ir.OpEndLoop:
		if c := w.top(); c.exits == 0 && !c.returns {
			w.lacks("loops without an exit")
		}
		w.end("}")
	case ir.OpEndSwitch:
		w.end("}}")
	default:
		w.jump(v, in)
	}
}

func (w *writer) top() *construct { return &w.open[len(w.open)-1] }

func (w *writer) owner(jump ir.Value) *construct {
	i := len(w.open) - 1
	for w.open[i].opener != w.f.Opener(jump) {
		i--
	}
	return &w.open[i]
}

// livePhis returns the phis after a marker that are in use.
func (w *writer) livePhis(marker ir.Value) (phis []ir.Value) {
	for phi := range w.f.Phis(marker) {
		if w.live[phi] {
			phis = append(phis, phi)
		}
	}
	return phis
}

func (w *writer) incoming(phi ir.Value, edge int) string {
	return w.as(w.held[phi].Scalar(), w.f.Args(phi)[edge])
}

func (w *writer) begin(v ir.Value, in *ir.Inst) {
	if w.depth += nestings[in.Op]; w.depth > maxDepth {
		w.refuseAs(contract.TooLarge, "its branches and loops nest deeper than WGSL allows")
	}
	for _, phi := range w.livePhis(w.f.End(v)) {
		w.line("var v%d: %s;", phi, typeName(w.held[phi]))
	}
	var carried []ir.Value
	switch in.Op {
	case ir.OpIf:
		w.line("if %s {", w.condition(v))
	case ir.OpSwitch:
		w.checkLabels(v)
		w.line("switch %s {", w.condition(v))
	default:
		carried = w.livePhis(v)
		for _, phi := range carried {
			w.line("var next%d = %s;", phi, w.incoming(phi, 0))
		}
		w.line("loop {")
	}
	w.open = append(w.open, construct{opener: v})
	for _, phi := range carried { // a copy, since one phi may be the next value of another
		w.line("let v%d = next%[1]d;", phi)
	}
}

func (w *writer) checkLabels(opener ir.Value) {
	labels := 0
	for v := w.f.Next(opener); w.f.Insts[v].Op == ir.OpCase; v = w.f.Next(v) {
		labels += max(1, len(w.f.Labels(v)))
	}
	if labels > maxSwitchLabels {
		w.refuseAs(contract.TooLarge, "WGSL allows a switch %d labels", maxSwitchLabels)
	}
}

// divide writes a line at the depth of the innermost construct's opener.
func (w *writer) divide(text string) {
	open := w.open
	w.open = open[:len(open)-1]
	w.line("%s", text)
	w.open = open
}

func (w *writer) end(text string) {
	w.divide(text)
	c := *w.top()
	w.depth -= nestings[w.f.Insts[c.opener].Op]
	if w.open = w.open[:len(w.open)-1]; len(w.open) > 0 {
		outer := w.top()
		outer.ended, outer.returns = c.exits == 0, outer.returns || c.returns
	}
}

func (w *writer) beginCase(v ir.Value, in *ir.Inst) {
	selectors := "default"
	if in.Flags&ir.Default == 0 {
		var labels []string
		for _, label := range w.f.Labels(v) {
			labels = append(labels, w.literal(ir.U32, uint32(label)))
		}
		selectors = "case " + strings.Join(labels, ", ")
	}
	c, closer := w.top(), ""
	if c.inCase {
		closer = "} "
	}
	c.inCase = true
	w.divide(fmt.Sprintf("%s%s: {", closer, selectors))
}

func (w *writer) endArm() *construct {
	c := w.top()
	if !c.ended {
		w.exit(c)
	}
	c.ended = false
	return c
}

func (w *writer) exit(c *construct) {
	for _, phi := range w.livePhis(w.f.End(c.opener)) {
		w.line("v%d = %s;", phi, w.incoming(phi, c.exits))
	}
	c.exits++
}

func (w *writer) jump(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.OpBreak:
		w.exit(w.owner(v))
		w.line("break;")
	case ir.OpContinue:
		c := w.owner(v)
		c.repeats++
		for _, phi := range w.livePhis(c.opener) {
			w.line("next%d = %s;", phi, w.incoming(phi, c.repeats))
		}
		w.line("continue;")
	case ir.OpKill:
		w.line("discard;")
		w.leave()
	default:
		w.leave()
	}
	if len(w.open) > 0 {
		c := w.top()
		c.ended, c.returns = true, c.returns || in.Op == ir.OpReturn || in.Op == ir.OpKill
	}
}

func (w *writer) leave() {
	if w.hasOutputs() {
		w.line("return out;")
	} else {
		w.line("return;")
	}
}
