package wire

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"sync"
)

// A Message travels over NATS.
type Message interface {
	Shard | Claim | Report | Verdict | Heartbeat | Pace
}

// Encode returns a message's bytes.
func Encode[M Message](m *M) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		panic(err) // every Message can be encoded
	}
	return data.Bytes()
}

// Each message is a whole gob stream: definitions of its types, then one value. Compiling the
// definitions costs far more than decoding the value, so decoders that have read them are kept.
type decoder struct {
	*gob.Decoder
	input bytes.Reader
}

type dialect struct {
	message     reflect.Type
	definitions string
}

// Gob numbers types in the order in which a process first uses them, so senders differ, but in few ways.
var decoders sync.Map // of *sync.Pool, by dialect

// Decode reads what Encode wrote.
func Decode[M Message](data []byte) (*M, error) {
	m := new(M)
	value := firstValue(data)
	key := dialect{reflect.TypeFor[M](), string(data[:value])}
	var d *decoder
	if pool, ok := decoders.Load(key); ok {
		d, _ = pool.(*sync.Pool).Get().(*decoder)
	}
	if d == nil {
		d = new(decoder)
		d.Decoder = gob.NewDecoder(&d.input)
		value = 0
	}
	d.input.Reset(data[value:])
	if err := d.Decode(m); err != nil {
		return m, err
	}
	d.input.Reset(nil)
	pool, _ := decoders.LoadOrStore(key, new(sync.Pool))
	pool.(*sync.Pool).Put(d)
	return m, nil
}

// firstValue returns where the definitions of a gob stream end. Each item is its size and then a type
// number, whose low bit marks a definition.
func firstValue(stream []byte) int {
	for at := 0; ; {
		size, rest := cutUint(stream[at:])
		number, _ := cutUint(rest)
		if number&1 == 0 || size > uint64(len(rest)) {
			return at
		}
		at = len(stream) - len(rest) + int(size)
	}
}

// cutUint reads one byte below 128, or else the negated count of the big-endian bytes that follow.
// It returns 0 for a number that is cut short.
func cutUint(data []byte) (n uint64, rest []byte) {
	if len(data) == 0 {
		return 0, nil
	}
	if data[0] < 128 {
		return uint64(data[0]), data[1:]
	}
	end := 1 + int(-data[0])
	if end > len(data) {
		return 0, nil
	}
	for _, b := range data[1:end] {
		n = n<<8 | uint64(b)
	}
	return n, data[end:]
}
