package ir

import "fmt"

// maxLinkDepth is how deep constructs may nest before link needs the heap.
const maxLinkDepth = 64

// link ties each marker and jump to its construct, and reports bad nesting.
func (f *Func) link(markers []Value) error {
	type nest struct{ opener, last Value }
	stack := make([]nest, 0, maxLinkDepth)
	for _, v := range markers {
		in := &f.Insts[v]
		switch in.Op {
		case OpIf, OpLoop, OpSwitch:
			stack = append(stack, nest{v, v})
		case OpBreak, OpContinue:
			in.Args[linkEnd] = None
			for depth := len(stack) - 1; depth >= 0 && in.Args[linkEnd] == None; depth-- {
				if op := f.Insts[stack[depth].opener].Op; op == OpLoop || op == OpSwitch && in.Op == OpBreak {
					in.Args[linkEnd] = stack[depth].opener
				}
			}
			if in.Args[linkEnd] == None {
				return fmt.Errorf("ir: instruction %d: %v has no target", v, in.Op)
			}
		case OpReturn, OpKill:
		default:
			if len(stack) == 0 || !mayFollow(f.Insts[stack[len(stack)-1].last].Op, in.Op) {
				return fmt.Errorf("ir: instruction %d: %v is out of place", v, in.Op)
			}
			top := &stack[len(stack)-1]
			f.Insts[top.last].Args[linkNext] = v
			in.Args[linkEnd], top.last = top.opener, v
			if in.Op != OpElse && in.Op != OpCase {
				f.Insts[top.opener].Args[linkEnd] = v
				stack = stack[:len(stack)-1]
			}
		}
	}
	if len(stack) > 0 {
		return fmt.Errorf("ir: instruction %d is never closed", stack[len(stack)-1].opener)
	}
	return nil
}

// mayFollow reports whether next can be the marker after last in one construct.
func mayFollow(last, next Op) bool {
	switch next {
	case OpElse:
		return last == OpIf
	case OpEndIf:
		return last == OpElse
	case OpEndLoop:
		return last == OpLoop
	case OpCase:
		return last == OpSwitch || last == OpCase
	}
	return last == OpCase
}
