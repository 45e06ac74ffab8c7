package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"shadercache/internal/check"
	"shadercache/translator/contract"
)

var programCount = flag.Int("programs", 20, "how many random programs to run")

const (
	randomThreads = 32
	dataRegisters = 3 // r0 to r2; r3 is a hash of the way taken, r4 is scratch, r5 an address, and later ones count loops
)

type vector = [4]uint32

// A machine is one thread of the interpreter.
type machine struct {
	r      [dataRegisters]vector
	x      [dataRegisters]vector
	hash   vector
	memory vector

	result    vector
	emitted   []check.Row
	discarded bool
}

func (m *machine) write(word int, value uint32) {
	if !m.discarded {
		m.memory[word] = value
	}
}

// An exit says how a statement ended.
type exit int

const (
	onward exit = iota
	breaks
	continues
	returns
)

// A statement is assembly, and the same as a step of the interpreter.
type statement struct {
	code string
	run  func(*machine) exit
}

func plain(code string, effect func(*machine)) statement {
	return statement{code, func(m *machine) exit { effect(m); return onward }}
}

func sequence(list ...statement) statement {
	var code []string
	for _, s := range list {
		code = append(code, s.code)
	}
	return statement{strings.Join(code, "\n"), func(m *machine) exit {
		for _, s := range list {
			if e := s.run(m); e != onward {
				return e
			}
		}
		return onward
	}}
}

// A place says which statements are legal.
type place struct {
	depth                          int
	inLoop, canBreak, inSubroutine bool
}

type generator struct {
	*rand.Rand
	stage       contract.Stage
	operations  []operation
	budget      int
	counters    int
	subroutines []statement
}

func randomCases() (cases []testCase) {
	stages := []contract.Stage{contract.Compute, contract.Vertex, contract.Pixel, contract.Geometry, contract.Hull}
	for seed := range *programCount {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 5)), stage: stages[seed%len(stages)]}
		g.operations = pick(seed%2 == 0, randomOperations, logicOperations)
		cases = append(cases, g.program(fmt.Sprintf("%d %v", seed, g.stage)))
	}
	return cases
}

func (g *generator) program(name string) testCase {
	var tail string
	for label := range 3 {
		g.budget = 10
		body := g.block(place{depth: 1, inSubroutine: true})
		g.subroutines, tail = append(g.subroutines, body), tail+fmt.Sprintf("\nlabel label%d\n%s\nret", label, body.code)
	}
	var parts []statement
	for g.budget = 40; g.budget > 0; {
		parts = append(parts, g.statement(place{}))
	}
	start := fmt.Sprintf("mov r3, l(0); imul null, r4.x, r5.x, l(%d)\n", dataRegisters)
	for i := range dataRegisters {
		start += fmt.Sprintf("mov r%d, cb0[r4.x + %[1]d]; mov x0[%[1]d], r%[1]d\n", i)
		parts = append(parts, mix(fmt.Sprint("r", i), func(m *machine) vector { return m.r[i] }))
		parts = append(parts, mix(fmt.Sprintf("x0[%d]", i), func(m *machine) vector { return m.x[i] }))
	}
	main := sequence(append(parts, g.publish())...)

	var inputs, memory []uint32
	threads := make([]machine, randomThreads)
	for thread := range threads {
		m := &threads[thread]
		for i := range m.r {
			m.r[i] = vector{g.value(), g.value(), g.value(), g.value()}
			m.x[i], inputs = m.r[i], append(inputs, m.r[i][:]...)
		}
		main.run(m)
		memory = append(memory, m.memory[:]...)
	}
	c := testCase{
		name: name, heavy: true,
		resources: []check.Resource{constantBuffer("cb0", check.Words(inputs...)), structured("u1", 16, make([]byte, 4*len(memory)))},
		memory:    []check.Expected{{Register: "u1", Hex: check.Words(memory...)}},
	}
	g.frame(&c, threads, start+main.code+"\nret"+tail)
	return c
}

// frame makes a shader of the stage from a body, which finds its thread's number in r5.x.
func (g *generator) frame(c *testCase, threads []machine, body string) {
	resources := fmt.Sprintf("dcl_constantbuffer cb0[%d], dynamicIndexed; dcl_uav_structured u1, 16\n", randomThreads*dataRegisters)
	array := fmt.Sprintf("dcl_indexableTemp x0[%d], 4\n", dataRegisters)
	var results []check.Row
	for _, m := range threads {
		if g.stage == contract.Geometry {
			results = append(results, m.emitted...)
		} else {
			results = append(results, pick(m.discarded, nil, check.Bits(m.result[:]...)))
		}
	}
	c.draw, c.outputs = &check.Draw{Vertices: randomThreads}, []check.Output{outRows("o0.xyzw u32", results)}
	var head string
	var linked []string
	switch g.stage {
	case contract.Compute:
		head = fmt.Sprintf("cs_5_0; %s dcl_input vThreadID.x; dcl_thread_group %d, 1, 1; mov r5.x, vThreadID.x", resources+array, randomThreads)
		c.draw, c.outputs = nil, nil
	case contract.Vertex:
		head = "vs_5_0;" + resources + array + "dcl_input_sgv v0.x, vertex_id; dcl_output o0 {uint}; mov r5.x, v0.x"
	case contract.Pixel: // the row below is helper pixels
		head = "ps_5_0;" + resources + array + position + "; dcl_output o0 {uint}; ftou r5.x, v0.x"
		c.draw = covering(randomThreads, 1)
	case contract.Geometry:
		head = fmt.Sprintf("gs_5_0; %s dcl_input vPrim; dcl_inputprimitive point; dcl_outputtopology pointlist; dcl_output o0 {uint}; dcl_maxout 200; mov r5.x, vPrim", resources+array)
		linked = []string{numbering}
	case contract.Hull:
		head = isoline.hull(1, 1, "integer", "line") + resources + isoline.fork("1.0 1.0") + "hs_join_phase;" + array + "dcl_input vPrim; dcl_output o2 {uint}; mov r5.x, vPrim"
		linked, c.draw.Order = []string{isoline.domainShader(1, "dcl_input vpc2 {uint}; dcl_output o0 {uint}; mov o0, vpc2"), numbering}, check.DistinctVertices
	}
	c.shaders = append([]string{head + "\n" + body}, linked...)
}

func (g *generator) publish() statement {
	switch g.stage {
	case contract.Compute:
		return plain("store_structured u1.xyzw, r5.x, l(0), r3", func(m *machine) { m.memory = m.hash })
	case contract.Geometry:
		return plain("mov o0, r3; emit", func(m *machine) { m.emitted = append(m.emitted, check.Bits(m.hash[:]...)) })
	}
	return plain(pick(g.stage == contract.Hull, "mov o2, r3", "mov o0, r3"), func(m *machine) { m.result = m.hash })
}

// effect is a statement that only some stages have, or else an access to the thread's own memory.
func (g *generator) effect() statement {
	value, read := g.scalar()
	switch n, r, c := g.IntN(6), g.IntN(dataRegisters), g.IntN(4); {
	case n < 2 && g.stage == contract.Pixel:
		return plain(fmt.Sprintf("ieq r4.x, %s, l(3); discard_nz r4.x", value), func(m *machine) { m.discarded = m.discarded || read(m) == 3 })
	case n == 2 && g.stage == contract.Pixel: // of a value that is the same everywhere, so it is 0 in any flow of control
		return plain("deriv_rtx_fine r4.x, v0.w; ftoi r4.x, r4.x; imul null, r4.x, r4.x, cb0[0].x; iadd r3.x, r3.x, r4.x", func(*machine) {})
	case n < 3:
		return g.publish()
	case n == 3:
		return plain(fmt.Sprintf("ld_structured r%d.%c, r5.x, l(%d), u1.x", r, "xyzw"[c], 4*(c&1)), func(m *machine) { m.r[r][c] = m.memory[c&1] })
	case n == 4:
		return plain(fmt.Sprintf("store_structured u1.x, r5.x, l(%d), %s", 4*(c&1), value), func(m *machine) { m.write(c&1, read(m)) })
	default:
		return plain(fmt.Sprintf("mov r5.y, l(%d); atomic_iadd u1, r5.xy, %s", 4*(c&1), value), func(m *machine) { m.write(c&1, m.memory[c&1]+read(m)) })
	}
}

func (g *generator) value() uint32 {
	return []uint32{0, 0, 1, 2, 3, 0xffffffff, g.Uint32(), g.Uint32()}[g.IntN(8)]
}

func mix(source string, read func(*machine) vector) statement {
	return plain("imad r3, r3, l(31), "+source, func(m *machine) {
		for i, v := range read(m) {
			m.hash[i] = m.hash[i]*31 + v
		}
	})
}

func (g *generator) source() (string, func(*machine) vector) {
	if g.IntN(5) == 0 {
		v := vector{g.value(), g.value(), g.value(), g.value()}
		return fmt.Sprintf("l(%d, %d, %d, %d)", v[0], v[1], v[2], v[3]), func(*machine) vector { return v }
	}
	r, s := g.IntN(dataRegisters), [4]int{g.IntN(4), g.IntN(4), g.IntN(4), g.IntN(4)}
	return fmt.Sprintf("r%d.%c%c%c%c", r, "xyzw"[s[0]], "xyzw"[s[1]], "xyzw"[s[2]], "xyzw"[s[3]]),
		func(m *machine) vector { return vector{m.r[r][s[0]], m.r[r][s[1]], m.r[r][s[2]], m.r[r][s[3]]} }
}

func (g *generator) scalar() (string, func(*machine) uint32) {
	if g.IntN(10) == 0 {
		v := g.value()
		return fmt.Sprintf("l(%d)", v), func(*machine) uint32 { return v }
	}
	r, c := g.IntN(dataRegisters), g.IntN(4)
	return fmt.Sprintf("r%d.%c", r, "xyzw"[c]), func(m *machine) uint32 { return m.r[r][c] }
}

// condition returns a suffix with its operand.
func (g *generator) condition() (string, func(*machine) bool) {
	text, read := g.scalar()
	zero := g.IntN(2) == 0
	return pick(zero, "_z ", "_nz ") + text, func(m *machine) bool { return (read(m) == 0) == zero }
}

// randomOperations are those with one right result, whose code is one instruction that writes only r0.
var randomOperations = slices.DeleteFunc(
	slices.Concat(unaryIntegers, binaryIntegers, ternaryIntegers[:3], ternaryIntegers[2:3], bitFields, []operation{f1("ftoi r0, r1", toInt), f1("ftou r0, r1", toUint)}),
	func(op operation) bool {
		name, operands, _ := strings.Cut(op.code, " ")
		twoResults := slices.Contains(fields("imul umul udiv uaddc usubb"), name) && !strings.Contains(operands, "null")
		return twoResults || strings.Contains(operands, ";") || op.right(tuple{}).also != nil
	})

// logicOperations make and combine masks, which a translator is tempted to keep as booleans.
var logicOperations = slices.DeleteFunc(slices.Clone(randomOperations), func(op operation) bool {
	return !slices.Contains(fields("ieq ine ult ige and or xor not movc mov ineg itof"), strings.Fields(op.code)[0])
})

func (g *generator) arithmetic() statement {
	op, target, written := g.operations[g.IntN(len(g.operations))], g.IntN(dataRegisters), 1+g.IntN(15)
	names := []string{"r0", fmt.Sprintf("r%d.", target)}
	var sources [4]func(*machine) vector
	for i := range sources {
		names[1] += pick(written>>i&1 != 0, "xyzw"[i:i+1], "")
		text, read := g.source()
		names, sources[i] = append(names, fmt.Sprint("r", i+1), text), read
	}
	return plain(strings.NewReplacer(names...).Replace(op.code), func(m *machine) {
		a, b, c, d := sources[0](m), sources[1](m), sources[2](m), sources[3](m)
		for i := range a {
			if written>>i&1 != 0 {
				m.r[target][i] = uint32(op.right(tuple{uint64(a[i]), uint64(b[i]), uint64(c[i]), uint64(d[i])}).bits)
			}
		}
	})
}

// arrayAccess may be one past the end.
func (g *generator) arrayAccess() statement {
	index, readIndex := g.scalar()
	r, stores := g.IntN(dataRegisters), g.IntN(2) == 0
	code := fmt.Sprintf("and r4.x, %s, l(3); "+pick(stores, "mov x0[r4.x], r%d", "mov r%d, x0[r4.x]"), index, r)
	return plain(code, func(m *machine) {
		element := new(vector)
		if i := readIndex(m) & 3; i < dataRegisters {
			element = &m.x[i]
		}
		*pick(stores, element, &m.r[r]) = *pick(stores, &m.r[r], element)
	})
}

func (g *generator) block(at place) statement {
	at.depth++
	var list []statement
	for n := g.IntN(5); n > 0 && g.budget > 0; n-- {
		list = append(list, g.statement(at))
	}
	if g.IntN(5) == 0 {
		list = append(list, g.jump(at, false))
		if g.IntN(4) == 0 {
			list = append(list, g.arithmetic()) // never reached
		}
	}
	return sequence(list...)
}

func (g *generator) statement(at place) statement {
	const maxDepth = 5
	g.budget--
	switch n := g.IntN(24); {
	case n < 3 && at.depth < maxDepth:
		return g.branch(at)
	case n < 5 && at.depth < maxDepth:
		return g.loop(at)
	case n < 7 && at.depth < maxDepth:
		return g.choice(at)
	case n < 9 && at.depth > 0:
		return g.jump(at, true)
	case n == 9 && len(g.subroutines) > 0:
		return g.call()
	case n == 10:
		return g.arrayAccess()
	case n < 13:
		return g.effect()
	case n < 15:
		return mix(g.source())
	}
	return g.arithmetic()
}

func (g *generator) jump(at place, conditional bool) statement {
	name, kind := "ret", returns
	if n := g.IntN(6); n < 2 && at.inLoop {
		name, kind = "continue", continues
	} else if n < 5 && at.canBreak {
		name, kind = "break", breaks
	}
	s := statement{name, func(*machine) exit { return kind }}
	if conditional {
		text, holds := g.condition()
		s = statement{name + "c" + text, func(m *machine) exit { return pick(holds(m), kind, onward) }}
	}
	if kind == returns && !at.inSubroutine {
		return sequence(g.publish(), s)
	}
	return s
}

func (g *generator) call() statement {
	label := g.IntN(len(g.subroutines))
	body, code, holds := g.subroutines[label], fmt.Sprint("call label", label), func(*machine) bool { return true }
	if g.IntN(2) == 0 {
		code, holds = g.condition()
		code = fmt.Sprintf("callc%s, label%d", code, label)
	}
	return plain(code, func(m *machine) {
		if holds(m) {
			body.run(m)
		}
	})
}

func (g *generator) branch(at place) statement {
	text, holds := g.condition()
	then, otherwise := g.block(at), sequence()
	code := "if" + text + "\n" + then.code
	if g.IntN(2) == 0 {
		otherwise = g.block(at)
		code += "\nelse\n" + otherwise.code
	}
	return statement{code + "\nendif", func(m *machine) exit { return pick(holds(m), then, otherwise).run(m) }}
}

func (g *generator) loop(at place) statement {
	at.inLoop, at.canBreak = true, true
	g.counters++
	counter := 5 + g.counters
	turns, readTurns := g.scalar()
	body := g.block(at)
	code := fmt.Sprintf("and r%d.x, %s, l(3)\nloop; ilt r4.x, r%[1]d.x, l(0); breakc_nz r4.x; iadd r%[1]d.x, r%[1]d.x, l(-1)\n%[3]s\nendloop", counter, turns, body.code)
	return statement{code, func(m *machine) exit {
		for range readTurns(m)&3 + 1 {
			if e := body.run(m); e == breaks || e == returns {
				return pick(e == returns, returns, onward)
			}
		}
		return onward
	}}
}

// choice is a switch, whose cases may fall through as Direct3D 10 allows (22.7.18).
func (g *generator) choice(at place) statement {
	const defaultLabel = 4
	at.canBreak = true
	selector, read := g.scalar()
	code, labels := "and r4.x, "+selector+", l(3); switch r4.x", g.Perm(5)[:1+g.IntN(4)]
	var bodies []statement
	for _, label := range labels {
		body := g.block(at)
		if g.IntN(3) != 0 {
			body = sequence(body, statement{"break", func(*machine) exit { return breaks }})
		}
		bodies, code = append(bodies, body), code+"\n"+pick(label == defaultLabel, "default", fmt.Sprintf("case l(%d)", label))+"\n"+body.code
	}
	return statement{code + "\nendswitch", func(m *machine) exit {
		first := slices.Index(labels, int(read(m)&3))
		if first < 0 {
			first = slices.Index(labels, defaultLabel)
		}
		if first < 0 {
			return onward
		}
		e := sequence(bodies[first:]...).run(m)
		return pick(e == breaks, onward, e)
	}}
}
