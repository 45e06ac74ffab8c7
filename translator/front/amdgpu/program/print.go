package program

import (
	"fmt"
	"strings"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// String lists the blocks in their structured order.
func (g *Graph) String() string {
	return g.Listing(isa.Syntax{Gen: g.Gen}, func(cfg.Node) []string { return nil }, func(*Inst) string { return "" })
}

// Listing is String with lines before each block's instructions, and a note on each of those.
func (g *Graph) Listing(syntax isa.Syntax, heading func(cfg.Node) []string, note func(*Inst) string) string {
	var text strings.Builder
	for _, n := range g.Order {
		fmt.Fprintf(&text, "b%d:", n)
		if loop := g.LoopOf[n]; loop != cfg.NoLoop {
			fmt.Fprintf(&text, " in loop %d", loop)
		}
		for _, line := range heading(n) {
			text.WriteString("\n  " + line)
		}
		for _, in := range g.Body(n) {
			text.WriteString("\n  " + syntax.Format(&in.Inst))
			if note := note(&g.Insts[in.Index]); note != "" {
				text.WriteString("  // " + note)
			}
		}
		if next := g.Successors(n); len(next) > 0 {
			text.WriteString("\n  ->")
			for _, to := range next {
				fmt.Fprintf(&text, " b%d", to)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Syntax returns how the program's instructions are written.
func (p *Program) Syntax() isa.Syntax { return isa.Syntax{Gen: p.Gen, Wave32: p.WaveSize == 32} }

// String is the graph's listing with each instruction's values: those it writes, and those it reads.
func (p *Program) String() string {
	phis := func(n cfg.Node) (lines []string) {
		for id := range p.Phis(n).All {
			line := p.definition(id) + " = phi"
			for _, arg := range p.Args(&p.Values[id]) {
				line += " " + p.Name(arg)
			}
			lines = append(lines, line)
		}
		return lines
	}
	return p.Listing(p.Syntax(), phis, func(in *Inst) string {
		var words []string
		for id := range p.Defs(in).All {
			words = append(words, p.definition(id))
		}
		for i, u := range p.Uses(in) {
			if i == 0 {
				words = append(words, "<-")
			}
			words = append(words, p.Name(u.Value))
		}
		return strings.Join(words, " ")
	})
}

// Name returns the register of a value. Unless that is the one at entry, a number follows.
func (p *Program) Name(id ValueID) string {
	name := RegName(p.Values[id].Reg)
	if n := int(id) - p.Regs(); n >= 0 {
		return fmt.Sprintf("%s.%d", name, n+1)
	}
	return name
}

// RegName returns what listings call a register.
func RegName(r Reg) string {
	names := map[Reg]string{isa.VCC: "vcc_lo", isa.VCC + 1: "vcc_hi", isa.M0: "m0", SCC: "scc", isa.Exec: "exec_lo", isa.Exec + 1: "exec_hi"}
	switch {
	case r >= FirstSlot:
		return fmt.Sprint("slot", r-FirstSlot)
	case names[r] != "":
		return names[r]
	}
	return fmt.Sprint("s", r)
}

func (p *Program) definition(id ValueID) string {
	text := p.Name(id)
	for bit, name := range [...]string{"mask", "from-lanes", "changing"} {
		if p.Has(id, 1<<bit) {
			text += ":" + name
		}
	}
	return text
}
