package ir

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// String returns the text form of f, which [Parse] reads.
func (f *Func) String() string { return f.Text(nil) }

// Text returns the text form of the instructions that keep marks, or of all if it is nil.
//
// Declarations come first, as JSON. An instruction is
//
//	%result = op.flag type operand… #immediate
//
// where an operand is a %value, a constant such as 7:u32, or _ for None.
func (f *Func) Text(keep []bool) string {
	var out strings.Builder
	declare(&out, "info", []Info{f.Info})
	declare(&out, "resource", f.Resources)
	declare(&out, "port", f.Ports)
	declare(&out, "element", f.Elements)
	if len(f.Data) > 0 {
		declare(&out, "data", [][]uint32{f.Data})
	}

	shown := func(v int) bool { return v > 0 && f.Insts[v].Op != OpConst && (keep == nil || keep[v]) }
	names, named := make([]int, len(f.Insts)), 0
	for v, in := range f.Insts {
		if shown(v) && in.Type != Void {
			named++
			names[v] = named
		}
	}
	depth := 0
	for v, in := range f.Insts {
		if !shown(v) {
			continue
		}
		opens := in.Op == OpIf || in.Op == OpLoop || in.Op == OpSwitch
		if in.Op.is(marker) && !opens {
			depth = max(depth-1, 0)
		}
		out.WriteString(strings.Repeat("  ", depth))
		f.printInst(&out, Value(v), names)
		if opens || in.Op == OpElse || in.Op == OpCase {
			depth++
		}
	}
	return out.String()
}

func declare[T any](out *strings.Builder, keyword string, items []T) {
	for _, item := range items {
		text, _ := json.Marshal(item) // declarations hold only numbers, names and lists
		fmt.Fprintf(out, "%s %s\n", keyword, text)
	}
}

func (f *Func) printInst(out *strings.Builder, v Value, names []int) {
	in := &f.Insts[v]
	if in.Type != Void {
		fmt.Fprintf(out, "%%%d = ", names[v])
	}
	out.WriteString(in.Op.String())
	for bit, name := range flagNames {
		if in.Flags&(1<<bit) != 0 {
			out.WriteString("." + name)
		}
	}
	if in.Type != Void {
		out.WriteString(" " + in.Type.String())
	}
	for _, arg := range f.Args(v) {
		if bits, ok := f.Const(arg); ok {
			fmt.Fprintf(out, " %s:%v", constText(f.Type(arg), bits), f.Type(arg))
		} else if arg == None {
			out.WriteString(" _")
		} else {
			fmt.Fprintf(out, " %%%d", names[arg])
		}
	}
	if in.Op.is(hasImm) {
		fmt.Fprintf(out, " #%d", in.Imm())
	}
	if in.Op == OpCase {
		for _, label := range f.Labels(v) {
			fmt.Fprintf(out, " #%d", label)
		}
	}
	out.WriteByte('\n')
}

// constText writes numbers in decimal, and bit patterns that are not plain numbers in hex.
func constText(t Type, bits uint64) string {
	if f, ok := floatOperand(t, bits); ok && !math.IsNaN(f) {
		return strconv.FormatFloat(f, 'g', -1, t.Bits())
	}
	if !t.IsFloat() && bits <= math.MaxUint16 {
		return strconv.FormatUint(bits, 10)
	}
	return fmt.Sprintf("%#x", bits)
}
