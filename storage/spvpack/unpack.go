package spvpack

import (
	"encoding/binary"
	"math"
	"slices"
)

// A cursor reads numbers. After a fault it stays bad, and gives zeros.
type cursor struct {
	data []byte
	at   int
	bad  bool
}

func (c *cursor) number(most uint64) uint64 {
	n, size := binary.Uvarint(c.data[c.at:])
	if size <= 0 || n > most {
		c.bad, c.at = true, len(c.data)
		return 0
	}
	c.at += size
	return n
}

func (c *cursor) word() uint32 { return uint32(c.number(math.MaxUint32)) }

// Unpack appends the module that packed holds. It allocates only to grow dst.
func (p *Packer) Unpack(dst, packed []byte) ([]byte, error) {
	c := cursor{data: packed}
	// One byte stands for five words at most.
	words := int(c.number(min(MaxSize/4, 5*uint64(len(packed)))))
	tail := int(c.number(uint64(min(MaxSize-4*words, len(packed)))))
	if c.bad || tail > len(packed)-c.at {
		return nil, ErrDamaged
	}
	c.data = packed[:len(packed)-tail]

	start := len(dst)
	dst = slices.Grow(dst, 4*words+tail)[:start+4*words]
	out := dst[start:]
	for range min(words, headerWords) {
		le.PutUint32(out, c.word())
		out = out[4:]
	}
	if !p.expand(out, &c) || c.bad || c.at != len(c.data) {
		return nil, ErrDamaged
	}
	return append(dst, packed[c.at:]...), nil
}

// expand fills out with instructions.
func (p *Packer) expand(out []byte, c *cursor) bool {
	var last uint32
	defined := 0
	for len(out) > 0 && c.at < len(c.data) {
		step := int(c.data[c.at])
		c.at++
		switch {
		case step < slots:
			if step >= defined {
				return false
			}
		case step < longSkip:
			last += uint32(step - shortSkip + 1)
			continue
		case step == longSkip:
			skip := c.word()
			last += skip>>1 ^ -(skip & 1)
			continue
		default:
			step = defined % slots
			defined++
			if !p.shapes[step].read(c) {
				return false
			}
		}

		s := &p.shapes[step]
		size := 4 * int(s.head>>16)
		if size > len(out) {
			return false
		}
		inst := out[:size]
		out = out[size:]
		le.PutUint32(inst, s.head)
		switch s.layout {
		case result:
			last++
			le.PutUint32(inst[4:], last)
		case extended:
			le.PutUint64(inst[12:], uint64(s.fixed[2])<<32|uint64(s.fixed[1]))
			fallthrough
		case typed:
			last++
			le.PutUint64(inst[4:], uint64(last)<<32|uint64(s.fixed[0]))
		}

		operands := inst[4*operandsAt[s.layout]:]
		for ; len(operands) >= 4; operands = operands[4:] {
			var n uint64
			if c.at < len(c.data) && c.data[c.at] < 0x80 {
				n = uint64(c.data[c.at])
				c.at++
			} else {
				n = c.number(2*math.MaxUint32 + 1)
			}
			word := uint32(n >> 1)
			if n&1 != 0 {
				word = last + ahead - word
			}
			le.PutUint32(operands, word)
		}
	}
	return len(out) == 0
}

func (s *shape) read(c *cursor) bool {
	op, form := uint32(c.number(0xFFFF)), uint32(c.number(0xFFFF<<2|3))
	*s = shape{head: form>>2<<16 | op, layout: layout(form & 3)}
	if int(form>>2) < operandsAt[s.layout] {
		return false
	}
	for i := range fixedWords[s.layout] {
		s.fixed[i] = c.word()
	}
	return true
}
