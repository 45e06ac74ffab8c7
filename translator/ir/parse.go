package ir

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads the text form that [Func.Text] describes, and checks the result.
func Parse(text string) (*Func, error) {
	p := parser{names: map[string]Value{}}
	p.Start(new(Func), Options{})
	for i, line := range strings.Split(text, "\n") {
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("ir: line %d: %w", i+1, err)
		}
	}
	for _, use := range p.uses {
		v, ok := p.names[use.name]
		if !ok {
			return nil, fmt.Errorf("ir: %s is not defined", use.name)
		}
		p.Args(use.user)[use.operand] = v
	}
	return p.Func, Check(p.Func)
}

type parser struct {
	Builder
	names map[string]Value
	uses  []use // resolved last, since a loop's phis look ahead
}

type use struct {
	user    Value
	operand int
	name    string
}

func appendJSON[T any](items *[]T, text string) error {
	*items = append(*items, *new(T))
	return json.Unmarshal([]byte(text), &(*items)[len(*items)-1])
}

func (p *parser) line(line string) error {
	switch keyword, rest, _ := strings.Cut(line, " "); keyword {
	case "":
		return nil
	case "info":
		return json.Unmarshal([]byte(rest), &p.Info)
	case "data":
		return json.Unmarshal([]byte(rest), &p.Data)
	case "resource":
		return appendJSON(&p.Resources, rest)
	case "port":
		return appendJSON(&p.Ports, rest)
	case "element":
		return appendJSON(&p.Elements, rest)
	}
	words := strings.Fields(line)
	var in Inst
	name := ""
	if len(words) >= 4 && words[1] == "=" {
		if err := in.Type.UnmarshalText([]byte(words[3])); err != nil {
			return err
		}
		name, words = words[0], slices.Delete(words[2:], 1, 2)
	}
	if err := parseOp(&in, words[0]); err != nil {
		return err
	}
	v, err := p.instruction(in, words[1:])
	if name != "" {
		p.names[name] = v
	}
	return err
}

func parseOp(in *Inst, word string) error {
	parts := strings.Split(word, ".")
	op := slices.IndexFunc(ops[:OpCount], func(info opInfo) bool { return info.name == parts[0] })
	if op < 0 || Op(op) == OpConst {
		return fmt.Errorf("%q is not an operation", parts[0])
	}
	in.Op = Op(op)
	for _, name := range parts[1:] {
		bit := slices.Index(flagNames, name)
		if bit < 0 {
			return fmt.Errorf("%q is not a flag", name)
		}
		in.Flags |= 1 << bit
	}
	return nil
}

func (p *parser) instruction(in Inst, words []string) (Value, error) {
	var args, imms []Value
	firstUse := len(p.uses)
	for _, word := range words {
		arg := None
		switch word[0] {
		case '#':
			imm, err := strconv.ParseUint(word[1:], 0, 32)
			if err != nil {
				return None, err
			}
			imms = append(imms, Value(imm))
			continue
		case '%':
			p.uses = append(p.uses, use{operand: len(args), name: word})
		case '_':
		default:
			var err error
			if arg, err = p.constant(word); err != nil {
				return None, err
			}
		}
		args = append(args, arg)
	}

	switch want := int(ops[in.Op].args); {
	case want == list:
		in.Args[0], in.Args[1] = Value(len(p.Lists)), Value(len(args))
		p.Lists = append(p.Lists, args...)
	case want != len(args):
		return None, fmt.Errorf("%v takes %d operands", in.Op, want)
	default:
		copy(in.Args[:], args)
	}
	switch {
	case in.Op == OpCase:
		in.Args[0] = Value(len(p.Lists))
		p.Lists = append(append(p.Lists, Value(len(imms))), imms...)
	case in.Op.is(hasImm) && len(imms) == 1:
		in.Args[2] = imms[0]
	case in.Op.is(hasImm) || len(imms) > 0:
		return None, errors.New("wrong number of immediates")
	}
	v := p.append(in.Op, in.Type, in.Flags, in.Args[0], in.Args[1], in.Args[2])
	for i := firstUse; i < len(p.uses); i++ {
		p.uses[i].user = v
	}
	return v, nil
}

func (p *parser) constant(word string) (Value, error) {
	number, typeName, _ := strings.Cut(word, ":")
	var t Type
	if err := t.UnmarshalText([]byte(typeName)); err != nil {
		return None, err
	}
	if (t == F32 || t == F64) && !strings.HasPrefix(number, "0x") {
		f, err := strconv.ParseFloat(number, t.Bits())
		return p.Float(t, f), err
	}
	bits, err := strconv.ParseUint(number, 0, 64)
	return p.ConstOf(t, bits), err
}
