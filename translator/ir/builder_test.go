package ir_test

import (
	"math"
	"strings"
	"testing"

	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

// A bench is a builder with inputs to compute from and outputs to keep results live.
type bench struct {
	ir.Builder
	x, y ir.Value // words
	f    ir.Value // a float
	c    ir.Value // a boolean
}

func (b *bench) keep(v ir.Value) {
	b.Output(b.AddPort(ir.Port{Output: true, Type: b.Type(v)}), ir.None, v)
}

// build returns the live instructions after the four inputs, which are %1 to %4, on one line.
func build(t *testing.T, options ir.Options, body func(b *bench)) string {
	t.Helper()
	var b bench
	b.Start(new(ir.Func), options)
	input := func(t ir.Type) ir.Value { return b.Input(b.AddPort(ir.Port{Type: t}), ir.None) }
	b.x, b.y, b.f, b.c = input(ir.U32), input(ir.U32), input(ir.F32), input(ir.Bool)
	body(&b)
	if err := b.Finish(); err != nil {
		t.Fatal(err)
	}
	if err := ir.Check(b.Func); err != nil {
		t.Fatalf("%v\n%v", err, b.Func)
	}
	live := new(pass.Liveness).Run(b.Func)
	live[b.x], live[b.y], live[b.f], live[b.c] = true, true, true, true
	_, text, _ := strings.Cut(b.Text(live), "%4 = input bool _ #3\n")
	lines := strings.Split(strings.TrimSuffix(text, "\nreturn\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, "; ")
}

var optimized = ir.Options{Optimize: true}

func TestFolding(t *testing.T) {
	nan, denormal := float32(math.NaN()), float32(1e-40)
	for _, c := range []struct {
		want  string
		value func(b *bench) ir.Value
	}{
		{"output _ 0xfffffffe:u32", func(b *bench) ir.Value { return b.BinaryImm(ir.OpSub, b.U32(1), 3) }},
		{"output _ 0xffffffff:u32", func(b *bench) ir.Value { return b.BinaryImm(ir.OpShrS, b.U32(1<<31), 31) }},
		{"output _ 0xffffffff:u32", func(b *bench) ir.Value { return b.BinaryImm(ir.OpMulHiS, b.U32(math.MaxUint32), 2) }},
		{"output _ 2:f32", func(b *bench) ir.Value { return b.Binary(ir.OpFMin, b.F32(nan), b.F32(2)) }},
		{"output _ 0:f32", func(b *bench) ir.Value { return b.Unary(ir.OpSaturate, b.F32(nan)) }},
		{"output _ 7:f32", func(b *bench) ir.Value { return b.Fma(b.F32(2), b.F32(3), b.F32(1)) }},
		{"output _ 31743:u32", func(b *bench) ir.Value { return b.HalfTowardZero(b.F32(100000)) }},
		{"output _ 0x7fffffff:u32", func(b *bench) ir.Value { return b.SaturatingToInt(b.F32(1e10)) }},

		// What a device may compute otherwise is left to it.
		{"%5 = shl u32 1:u32 32:u32; output _ %5", func(b *bench) ir.Value { return b.BinaryImm(ir.OpShl, b.U32(1), 32) }},
		{"%5 = div_u u32 1:u32 0:u32; output _ %5", func(b *bench) ir.Value { return b.BinaryImm(ir.OpDivU, b.U32(1), 0) }},
		{"%5 = fmul f32 0x116c2:f32 2:f32; output _ %5", func(b *bench) ir.Value { return b.Binary(ir.OpFMul, b.F32(denormal), b.F32(2)) }},
		{"%5 = fma f32 0.1:f32 0.1:f32 1:f32; output _ %5", func(b *bench) ir.Value { return b.Fma(b.F32(0.1), b.F32(0.1), b.F32(1)) }},
		{"%5 = fmul f32 %3 0:f32; output _ %5", func(b *bench) ir.Value { return b.Binary(ir.OpFMul, b.F32(0), b.f) }},
		{"%5 = fadd f32 %3 0:f32; output _ %5", func(b *bench) ir.Value { return b.Binary(ir.OpFAdd, b.f, b.F32(0)) }},
		{"%5 = flt bool %3 0:f32; %6 = not bool %5; output _ %6", func(b *bench) ir.Value { return b.Unary(ir.OpNot, b.Binary(ir.OpFLt, b.f, b.F32(0))) }},

		{"output _ %1", func(b *bench) ir.Value { return b.Bitcast(ir.U32, b.Bitcast(ir.F32, b.x)) }},
		{"output _ %4", func(b *bench) ir.Value { return b.BinaryImm(ir.OpNe, b.Mask(b.c), 0) }},
		{"%5 = add u32 %1 7:u32; output _ %5", func(b *bench) ir.Value { return b.BinaryImm(ir.OpAdd, b.Binary(ir.OpAdd, b.U32(3), b.x), 4) }},
		{"%5 = sub u32 %2 %1; output _ %5", func(b *bench) ir.Value { return b.Binary(ir.OpAdd, b.Unary(ir.OpNeg, b.x), b.y) }},
		{"%5 = select f32 %4 %3 0:f32; output _ %5", func(b *bench) ir.Value {
			return b.Bitcast(ir.F32, b.Binary(ir.OpAnd, b.Mask(b.c), b.Bitcast(ir.U32, b.f)))
		}},
		{"output _ 1:bool", func(b *bench) ir.Value { return b.BinaryImm(ir.OpLtU, b.BinaryImm(ir.OpAnd, b.x, 7), 8) }},
		{"%5 = or u32 %1 1:u32; %6 = add u32 %5 1:u32; %7 = lt_u bool %6 8:u32; output _ %7", func(b *bench) ir.Value {
			return b.BinaryImm(ir.OpLtU, b.BinaryImm(ir.OpAdd, b.BinaryImm(ir.OpOr, b.x, 1), 1), 8) // the sum may wrap
		}},
		{"%5 = mul u32 %1 %2; %6 = sub u32 %5 %5; output _ %6", func(b *bench) ir.Value {
			return b.Binary(ir.OpSub, b.Binary(ir.OpMul, b.x, b.y), b.Binary(ir.OpMul, b.y, b.x))
		}},
	} {
		if got := build(t, optimized, func(b *bench) { b.keep(c.value(b)) }); got != c.want+" #4" {
			t.Errorf("got  %s\nwant %s #4", got, c.want)
		}
	}
}

func TestControlFlow(t *testing.T) {
	for name, c := range map[string]struct {
		body func(b *bench, v ir.Var)
		want string
	}{
		"a branch merges its assignment": {
			func(b *bench, v ir.Var) { b.If(b.c); b.Set(v, b.y); b.EndIf() },
			"if %4; else; endif; %5 = phi u32 %2 %1; output _ %5 #4",
		},
		"a known condition leaves no branch": {
			func(b *bench, v ir.Var) { b.If(b.Bool(false)); b.Return(); b.Else(); b.Set(v, b.y); b.EndIf() },
			"output _ %2 #4",
		},
		"a branch's values are forgotten after it": {
			func(b *bench, v ir.Var) {
				b.If(b.c)
				b.keep(b.Unary(ir.OpNeg, b.x))
				b.EndIf()
				b.Set(v, b.Unary(ir.OpNeg, b.x))
			},
			"if %4; %5 = neg u32 %1; output _ %5 #4; else; endif; %6 = neg u32 %1; output _ %6 #5",
		},
		"masks merge as booleans": {
			func(b *bench, v ir.Var) {
				b.Set(v, b.U32(0))
				b.If(b.c)
				b.Set(v, b.Mask(b.Binary(ir.OpEq, b.x, b.y)))
				b.EndIf()
			},
			"if %4; %5 = eq bool %1 %2; else; endif; %6 = phi bool %5 0:bool; %7 = select u32 %6 0xffffffff:u32 0:u32; output _ %7 #4",
		},
		"a loop's value leaves through a phi": {
			func(b *bench, v ir.Var) {
				loop := b.Loop([]ir.Carried{{Var: v}})
				b.If(b.BinaryImm(ir.OpEq, b.Get(v), 9))
				b.Break(loop)
				b.EndIf()
				b.Set(v, b.BinaryImm(ir.OpAdd, b.Get(v), 1))
				b.EndLoop()
			},
			"loop; %5 = phi u32 %1 %7; %6 = eq bool %5 9:u32; if %6; break; else; endif; %7 = add u32 %5 1:u32; continue; endloop; " +
				"%8 = phi u32 %5; output _ %8 #4",
		},
		"a far break goes out one construct at a time": {
			func(b *bench, v ir.Var) {
				outer := b.Block()
				inner := b.Loop(nil)
				b.If(b.c)
				b.Break(outer)
				b.EndIf()
				b.Break(inner)
				b.EndLoop()
				b.Set(v, b.y)
				b.EndBlock()
			},
			"switch 0:u32; case.default; loop; if %4; break; else; endif; break; endloop; %5 = phi u32 1:u32 0:u32; " +
				"%6 = eq bool %5 1:u32; if %6; break; else; endif; break; endswitch; %7 = phi u32 %1 %2; output _ %7 #4",
		},
	} {
		got := build(t, optimized, func(b *bench) {
			v := b.NewVars(1)
			b.Set(v, b.x)
			c.body(b, v)
			b.keep(b.Get(v))
		})
		if got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestBoundsRules(t *testing.T) {
	shared := func(b *bench) ir.Value {
		return b.Handle(b.AddResource(ir.Resource{Space: ir.Shared, Length: 8}), ir.None, 0)
	}
	for name, c := range map[string]struct {
		body func(b *bench)
		want string
	}{
		"an atomic is under a branch, and gives 0 otherwise": {
			func(b *bench) { b.keep(b.Atomic(ir.OpAtomicAdd, shared(b), b.x, b.y, ir.None, ir.CheckWhole)) },
			"%5 = handle handle _ #0; %6 = lt_u bool %1 8:u32; if %6; %7 = atomic_add u32 %5 %1 %2; else; endif; " +
				"%8 = phi u32 %7 0:u32; output _ %8 #4",
		},
		"an address known to fit is not checked": {
			func(b *bench) { b.Store(shared(b), b.BinaryImm(ir.OpAnd, b.x, 7), b.y, ir.CheckWhole) },
			"%5 = handle handle _ #0; %6 = and u32 %1 7:u32; store %5 %6 %2",
		},
		"each word of a store stands alone": {
			func(b *bench) { b.Store(shared(b), b.U32(7), b.Vector(b.x, b.y), ir.CheckEach) },
			"%5 = handle handle _ #0; store %5 7:u32 %1",
		},
	} {
		if got := build(t, optimized, c.body); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestWithoutOptimizingNothingIsFoldedOrNumbered(t *testing.T) {
	got := build(t, ir.Options{}, func(b *bench) {
		b.keep(b.Binary(ir.OpSub, b.BinaryImm(ir.OpAdd, b.U32(1), 2), b.BinaryImm(ir.OpAdd, b.U32(1), 2)))
	})
	if want := "%5 = add u32 1:u32 2:u32; %6 = add u32 1:u32 2:u32; %7 = sub u32 %5 %6; output _ %7 #4"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
