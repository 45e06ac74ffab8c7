package fossilize

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// An infoParser turns JSON into a create-info, with each reference's hash at the start of its ID.
// An absent member is zero, since Fossilize leaves out much that is unused. What it leaves wrong,
// such as a list that differs from its count, is for package capture to find.
type infoParser struct{ structures int }

func (p *infoParser) parse(t *schema.Struct, v *fastjson.Value) (*capture.Info, error) {
	info, err := p.newInfo(t)
	if err != nil {
		return nil, err
	}
	return info, p.members(info, v)
}

func (p *infoParser) newInfo(t *schema.Struct) (*capture.Info, error) {
	p.structures++
	if p.structures > capture.MaxStructures {
		return nil, because(Oversized, "an object has more than %d structures", capture.MaxStructures)
	}
	return capture.New(t), nil
}

func (p *infoParser) members(info *capture.Info, v *fastjson.Value) error {
	object, err := v.Object()
	if err != nil {
		return fmt.Errorf("%s is not a JSON object", info.Type.Name)
	}
	for i := range info.Type.Members {
		m, value := &info.Type.Members[i], v
		if m.Form != schema.Flattened {
			value = object.Get(m.Key)
		}
		if m.Form == schema.Implied || value == nil {
			continue
		}
		if err := p.member(info, i, value); err != nil {
			return err
		}
	}
	if chain := object.Get("pNext"); chain != nil {
		return p.chain(info, chain)
	}
	return nil
}

func (p *infoParser) chain(base *capture.Info, v *fastjson.Value) error {
	elements, err := v.Array()
	if err != nil {
		return fmt.Errorf("%s.pNext is not an array", base.Type.Name)
	}
	for _, e := range elements {
		sType := uint32(e.GetUint("sType"))
		t := base.Type.Extension(sType)
		if t == nil && slices.Contains(schema.Ignored, sType) {
			continue
		}
		if t == nil {
			return &capture.UnknownError{Base: base.Type, SType: sType}
		}
		next, err := p.parse(t, e)
		if err != nil {
			return err
		}
		base.Extend(next)
	}
	return nil
}

var errWrongType = errors.New("a value is of the wrong type")

func (p *infoParser) member(info *capture.Info, i int, v *fastjson.Value) (err error) {
	m, value := &info.Type.Members[i], &info.Values[i]
	switch {
	case m.Shape == schema.Single && m.Type == schema.Structure && m.Form != schema.Tuple && !info.Type.Union:
		err = p.members(value.Structs[0], v)
	case m.Shape == schema.Single && m.Type != schema.Structure && m.Type != schema.Reference:
		value.Number, err = parseNumber(m.Type, v)
	case m.Type == schema.Text || m.Type == schema.Byte:
		value.Data, err = parseBytes(m.Type, v)
	default:
		*value, err = p.elements(m, v)
	}
	if err == errWrongType { //nolint:errorlint // An outer member must not wrap it again.
		return fmt.Errorf("%s.%s: %w", info.Type.Name, m.Name, err)
	}
	if m.Shape == schema.List && !m.Optional {
		if count := info.Type.Index(m.Count); info.Type.Members[count].Form == schema.Implied {
			info.Values[count].Number = uint64(value.Len(m))
		}
	}
	return err
}

func (p *infoParser) elements(m *schema.Member, v *fastjson.Value) (value capture.Value, err error) {
	elements := []*fastjson.Value{v}
	if m.Shape == schema.List || m.Shape == schema.Array {
		elements, err = v.Array()
		if err != nil {
			return value, errWrongType
		}
	}
	for _, e := range elements {
		if err := p.appendElement(&value, m, e); err != nil {
			return value, err
		}
	}
	return value, nil
}

func (p *infoParser) appendElement(to *capture.Value, m *schema.Member, v *fastjson.Value) error {
	switch m.Type {
	case schema.Structure:
		inner, err := p.structure(m, v)
		to.Structs = append(to.Structs, inner)
		return err
	case schema.Reference:
		label, err := parseHash(v)
		if label != 0 || m.Shape == schema.List {
			var id contract.ID
			le.PutUint64(id[:], uint64(label))
			to.Data = append(to.Data, id[:]...)
		}
		return err
	}
	n, err := parseNumber(m.Type, v)
	to.Data = le.AppendUint64(to.Data, n)[:len(to.Data)+m.ElementSize()]
	return err
}

func (p *infoParser) structure(m *schema.Member, v *fastjson.Value) (*capture.Info, error) {
	info, err := p.newInfo(m.Struct)
	if err != nil {
		return nil, err
	}
	switch m.Form {
	case schema.Bare:
		return info, p.member(info, len(info.Values)-1, v)
	case schema.Tuple:
		values := v.GetArray()
		if len(values) != len(info.Values) {
			return nil, errWrongType
		}
		for i := 0; i < len(values) && err == nil; i++ {
			err = p.member(info, i, values[i])
		}
		return info, err
	}
	return info, p.members(info, v)
}

func parseNumber(t schema.Type, v *fastjson.Value) (uint64, error) {
	switch t {
	case schema.Float32:
		if f, err := v.Float64(); err == nil {
			return uint64(math.Float32bits(float32(f))), nil
		}
	case schema.Uint64:
		if n, err := v.Uint64(); err == nil {
			return n, nil
		}
	default: // Fossilize writes enumerations as signed numbers
		if n, err := v.Int64(); err == nil && math.MinInt32 <= n && n <= math.MaxUint32 {
			return uint64(uint32(n)), nil
		}
	}
	return 0, errWrongType
}

func parseBytes(t schema.Type, v *fastjson.Value) ([]byte, error) {
	text, err := v.StringBytes()
	data := bytes.Clone(text)
	if err == nil && t == schema.Byte {
		data, err = base64.StdEncoding.AppendDecode(nil, text)
	}
	if err != nil {
		return nil, errWrongType
	}
	return data, nil
}

func parseHash(v *fastjson.Value) (hash, error) {
	n, err := strconv.ParseUint(string(v.GetStringBytes()), 16, 64)
	if err != nil {
		return 0, errWrongType
	}
	return hash(n), nil
}
