package bitcode

// An abbreviation is the encodings of a record's code and operands: a run of abbreviations.fields.
type abbreviation struct{ start, end int }

type sharedAbbreviation struct {
	block uint32
	abbreviation
}

type abbreviations struct {
	fields []field
	shared []sharedAbbreviation // from BLOCKINFO
	inUse  []abbreviation       // those of each open block in turn
}

func (a *abbreviations) forgetAbbreviations() {
	a.fields, a.shared, a.inUse = a.fields[:0], a.shared[:0], a.inUse[:0]
}

type field struct {
	encoding encoding
	value    uint64 // of a literal; or else a width
}

type encoding uint8

const (
	literal encoding = iota
	fixedWidth
	variableWidth
	array // of the next field, which is the last
	char6
	blob
)

const char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

func (r *Reader) use(a abbreviation) {
	if len(r.inUse)-r.first == MaxAbbreviations {
		r.exceed("abbreviations", MaxAbbreviations)
	}
	r.inUse = append(r.inUse, a)
}

// abbreviation reads a definition.
func (r *Reader) abbreviation() abbreviation {
	start, count := len(r.fields), r.variable(5)
	if count > MaxAbbreviationOperands {
		r.exceed("operands in an abbreviation", MaxAbbreviationOperands)
		return abbreviation{}
	}
	for range count {
		r.fields = append(r.fields, r.field())
	}
	fields := r.fields[start:]
	if len(fields) == 0 {
		r.fail("an abbreviation is empty")
	}
	for i, f := range fields {
		switch rest := fields[i+1:]; {
		case f.encoding == array && (i == 0 || len(rest) != 1 || !rest[0].takesBits()):
			r.fail("an abbreviation has an array that is misplaced, or whose items take no bits")
		case f.encoding == blob && (i == 0 || len(rest) != 0):
			r.fail("an abbreviation has a misplaced blob")
		}
	}
	return abbreviation{start, len(r.fields)}
}

func (f field) takesBits() bool {
	return f.encoding == fixedWidth || f.encoding == variableWidth || f.encoding == char6
}

func (r *Reader) field() field {
	if isLiteral := r.fixed(1) != 0; isLiteral {
		return field{literal, r.variable(8)}
	}
	f := field{encoding: encoding(r.fixed(3))}
	switch f.encoding {
	case array, char6, blob:
	case fixedWidth, variableWidth:
		f.value = r.variable(5)
		if f.value == 0 { // LLVM reads a number of no bits as zero
			return field{literal, 0}
		}
		if f.value > 32 || f.value == 1 && f.encoding == variableWidth {
			r.fail("an abbreviation has an operand of %d bits", f.value)
		}
	default:
		r.fail("an abbreviation has the undefined encoding %d", f.encoding)
	}
	return f
}

func (r *Reader) scalar(f field) uint64 {
	switch f.encoding {
	case literal:
		return f.value
	case fixedWidth:
		return r.fixed(f.value)
	case variableWidth:
		return r.variable(f.value)
	}
	return uint64(char6Alphabet[r.fixed(6)])
}

func (r *Reader) abbreviatedRecord(number uint64) {
	known := r.inUse[r.first:]
	if number >= uint64(len(known)) {
		r.fail("a record uses an abbreviation that is not defined")
		return
	}
	fields := r.fields[known[number].start:known[number].end]
	r.Code, r.Operands = r.code(r.scalar(fields[0])), r.Operands[:0]
	for _, f := range fields[1:] {
		switch f.encoding {
		case array:
			r.items(r.count(), fields[len(fields)-1])
			return
		case blob:
			n := r.count()
			r.align()
			r.items(n, field{fixedWidth, 8})
			r.align()
		default:
			r.Operands = append(r.Operands, r.scalar(f))
		}
	}
}

func (r *Reader) items(n int, item field) {
	for range n {
		r.Operands = append(r.Operands, r.scalar(item))
	}
}
