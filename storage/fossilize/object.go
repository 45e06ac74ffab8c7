package fossilize

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
)

// A hash is Fossilize's name for an object. Like FNV-1, but it steps by 32-bit words.
type hash uint64

const emptyHash hash = 0xcbf29ce484222325

func (h *hash) words(words ...uint32) {
	for _, w := range words {
		*h = *h*0x100000001b3 ^ hash(w)
	}
}

func (h *hash) long(v uint64) { h.words(uint32(v), uint32(v>>32)) }

func (h *hash) bytes(data []byte) {
	for _, b := range data {
		h.words(uint32(b))
	}
}

func (h *hash) text(s string) {
	h.words(0xff)
	h.bytes([]byte(s))
}

func (h hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

var le = binary.LittleEndian

// An object is written as JSON and hashed in one walk. JSON takes its members in any order, so
// they are given in the order of the hash, which passes over some of them.
type object struct {
	json []byte
	hash
}

func newObject() *object { return &object{json: []byte("{"), hash: emptyHash} }

// key starts a member or, with no name, an element of a list.
func (o *object) key(name string) {
	if last := o.json[len(o.json)-1]; last != '{' && last != '[' {
		o.json = append(o.json, ',')
	}
	if name != "" {
		o.json = append(strconv.AppendQuote(o.json, name), ':')
	}
}

// number and quoted write a member that is not hashed.
func (o *object) number(name string, v int64) {
	o.key(name)
	o.json = strconv.AppendInt(o.json, v, 10)
}

func (o *object) quoted(name, text string) {
	o.key(name)
	o.json = strconv.AppendQuote(o.json, text)
}

func (o *object) word(name string, v uint32) { o.wordIf(true, name, v) }

func (o *object) wordIf(hashed bool, name string, v uint32) {
	if o.number(name, int64(v)); hashed {
		o.words(v)
	}
}

// floatIf takes a float's bits. The reader goes through a double, so it gets that double's digits.
func (o *object) floatIf(hashed bool, name string, bits uint32) {
	o.key(name)
	if o.json = strconv.AppendFloat(o.json, float64(math.Float32frombits(bits)), 'e', -1, 64); hashed {
		o.words(bits)
	}
}

func (o *object) reference(name string, h hash) {
	o.quoted(name, h.String())
	o.long(uint64(h))
}

func (o *object) nested(name string, members func()) {
	o.key(name)
	o.json = append(o.json, '{')
	members()
	o.json = append(o.json, '}')
}

func (o *object) list(name string, n int, element func(i int)) {
	o.key(name)
	o.json = append(o.json, '[')
	for i := range n {
		element(i)
	}
	o.json = append(o.json, ']')
}

func (o *object) objects(name string, n int, members func(i int)) {
	o.list(name, n, func(i int) { o.nested("", func() { members(i) }) })
}

// An extension is a structure of a pNext chain.
type extension struct {
	present bool
	sType   uint32
	members func()
}

func (o *object) chain(extensions ...extension) {
	var present []extension
	for _, e := range extensions {
		if e.present {
			present = append(present, e)
		}
	}
	if len(present) > 0 {
		o.objects("pNext", len(present), func(i int) {
			o.word("sType", present[i].sType)
			present[i].members()
		})
	}
}
