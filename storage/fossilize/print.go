package fossilize

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// An infoPrinter writes a create-info as Fossilize's JSON, whose reader needs every member there.
type infoPrinter struct {
	json   []byte
	hashes map[contract.ID]hash // of the objects that it refers to
}

func (p *infoPrinter) raw(text string) { p.json = append(p.json, text...) }

// separate comes before each member and element.
func (p *infoPrinter) separate() {
	if last := p.json[len(p.json)-1]; last != '{' && last != '[' && last != ':' {
		p.raw(",")
	}
}

func (p *infoPrinter) key(key string) {
	p.separate()
	p.raw(`"`)
	p.raw(key)
	p.raw(`":`)
}

func (p *infoPrinter) enclosed(brackets string, content func()) {
	p.separate()
	p.raw(brackets[:1])
	content()
	p.raw(brackets[1:])
}

func (p *infoPrinter) object(info *capture.Info, typed bool) {
	p.enclosed("{}", func() {
		if typed {
			p.key("sType")
			p.number(schema.Uint32, uint64(info.Type.SType))
		}
		p.members(info)
	})
}

func (p *infoPrinter) members(info *capture.Info) {
	for i := range info.Values {
		m, v := &info.Type.Members[i], &info.Values[i]
		switch {
		case m.Form == schema.Implied || m.Optional && v.Len(m) == 0:
		case m.Form == schema.Flattened:
			p.members(v.Structs[0])
		case m.Selector != "":
			p.key(m.Key)
			p.union(v.Structs[0], m.Struct.Selected(info.Uint(m.Selector)))
		default:
			p.key(m.Key)
			p.value(m, v)
		}
	}
	if len(info.Chain) > 0 {
		p.key("pNext")
		p.enclosed("[]", func() {
			for _, next := range info.Chain {
				p.object(next, true)
			}
		})
	}
}

func (p *infoPrinter) union(info *capture.Info, selected int) {
	p.enclosed("{}", func() {
		p.key(info.Type.Members[selected].Key)
		p.value(&info.Type.Members[selected], &info.Values[selected])
	})
}

func (p *infoPrinter) value(m *schema.Member, v *capture.Value) {
	switch {
	case m.Type == schema.Text:
		quoted, _ := json.Marshal(string(v.Data)) // a string cannot fail
		p.json = append(p.json, quoted...)
	case m.Type == schema.Byte:
		p.raw(`"` + base64.StdEncoding.EncodeToString(v.Data) + `"`)
	case m.Shape == schema.List || m.Shape == schema.Array:
		p.enclosed("[]", func() { p.elements(m, v) })
	case v.Len(m) > 0:
		p.elements(m, v)
	case m.Type == schema.Reference:
		p.reference(contract.ID{})
	default:
		p.number(m.Type, v.Number)
	}
}

func (p *infoPrinter) elements(m *schema.Member, v *capture.Value) {
	switch m.Type {
	case schema.Structure:
		for _, inner := range v.Structs {
			p.structure(m.Form, inner)
		}
	case schema.Reference:
		for id := range slices.Chunk(v.Data, len(contract.ID{})) {
			p.reference(contract.ID(id))
		}
	default:
		for element := range slices.Chunk(v.Data, m.ElementSize()) {
			var wide [8]byte
			copy(wide[:], element)
			p.number(m.Type, le.Uint64(wide[:]))
		}
	}
}

func (p *infoPrinter) structure(form schema.Form, info *capture.Info) {
	members := info.Type.Members
	switch form {
	case schema.Bare:
		p.value(&members[len(members)-1], &info.Values[len(members)-1])
	case schema.Tuple:
		p.enclosed("[]", func() {
			for i := range members {
				p.value(&members[i], &info.Values[i])
			}
		})
	default:
		p.object(info, form == schema.Typed)
	}
}

func (p *infoPrinter) reference(id contract.ID) {
	p.separate()
	p.raw(`"` + p.hashes[id].String() + `"`)
}

func (p *infoPrinter) number(t schema.Type, n uint64) {
	p.separate()
	switch t {
	case schema.Float32: // Fossilize reads it by way of a double, so it gets that double's digits
		p.json = strconv.AppendFloat(p.json, float64(math.Float32frombits(uint32(n))), 'e', -1, 64)
	case schema.Int32:
		p.json = strconv.AppendInt(p.json, int64(int32(n)), 10)
	default:
		p.json = strconv.AppendUint(p.json, n, 10)
	}
}
