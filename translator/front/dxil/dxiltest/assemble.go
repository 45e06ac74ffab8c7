// Package dxiltest assembles DXIL for tests, from a text that is much shorter than LLVM's:
//
//	cs_6_6                              the stage and the model come first
//	threads 8 1 1                       see declare for the other declarations
//	%out = resource u0 raw_buffer       declares it, and makes its handle
//	%n = FlattenedThreadIdInGroup       an operation, by its name in the specification
//	br (icmp_ult %n 4) low done         an operand may be an instruction, in parentheses
//	low:
//	save %out (shl %n 2) (Sin.f16 0.5)  a type may follow a dot: i1 to i64, f16 to f64, T[4], {T;T}, T*
//	br done
//	done:                               the first block is "entry", and the last returns
//
// A literal has the type that its place calls for, else that of the instruction, else i32 or f32.
// _ is undef, and {1;2} is a constant aggregate. A literal after ? is hidden from any optimiser: it is
// combined with %zero, which the text must define. An operation's missing arguments are undef.
// A comment starts with //.
package dxiltest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// MustAssemble returns a container, or ends the test.
func MustAssemble(tb testing.TB, source string) []byte {
	tb.Helper()
	code, err := Assemble(source)
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

// A mistake in the text unwinds to Assemble.
type mistake struct{ error }

func fail(format string, args ...any) { panic(mistake{fmt.Errorf(format, args...)}) }

// Assemble returns a container.
func Assemble(source string) (code []byte, err error) {
	var line string
	defer func() {
		if stop := recover(); stop != nil {
			m, ok := stop.(mistake)
			if !ok {
				panic(stop)
			}
			err = fmt.Errorf("%s: %w", strings.TrimSpace(line), m.error)
		}
	}()
	a := newAssembler()
	for line = range strings.Lines(source) {
		text, _, _ := strings.Cut(line, "//")
		a.tokens = strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", ",", " ").Replace(text))
		if len(a.tokens) > 0 {
			a.statement()
		}
	}
	line = "at the end"
	a.endFunction()
	a.describeEntry()
	return Container(a.version, a.write()), nil
}

type assembler struct {
	module
	entry
	tokens []string // the rest of the line
	named  map[string]*value
}

func newAssembler() *assembler {
	a := &assembler{named: map[string]*value{}}
	a.types, a.known = map[string]*typ{}, map[string]*value{}
	a.beginFunction("main")
	return a
}

func (a *assembler) more() bool { return len(a.tokens) > 0 && a.tokens[0] != ")" }

func (a *assembler) next() string {
	if len(a.tokens) == 0 {
		fail("the line is cut short")
	}
	token := a.tokens[0]
	a.tokens = a.tokens[1:]
	return token
}

// indexOf finds a name in a list.
func indexOf(names []string, name string) uint64 {
	i := slices.Index(names, name)
	if i < 0 {
		fail("%q is none of %q", name, names)
	}
	return uint64(i)
}

func (a *assembler) statement() {
	switch first := a.tokens[0]; {
	case a.version == 0:
		a.setModel(a.next())
	case strings.HasSuffix(first, ":"):
		a.label(strings.TrimSuffix(a.next(), ":"))
	case strings.HasPrefix(first, "%"):
		name := a.next()
		if a.next() != "=" {
			fail("a name must be followed by =")
		}
		a.define(name, a.instruction())
	default:
		a.instruction()
	}
	if len(a.tokens) > 0 {
		fail("%q is left over", a.tokens[0])
	}
}

// lookUp returns a named value. That of a phi's operand may be yet to come, and then has no type.
func (a *assembler) lookUp(name string) *value {
	if a.named[name] == nil {
		a.named[name] = new(value)
	}
	return a.named[name]
}

func (a *assembler) define(name string, v *value) {
	if v == nil {
		fail("it has no result")
	}
	if early := a.named[name]; early != nil && early.typ == nil {
		*early = *v
	}
	a.named[name] = v
}
