package engine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// A Shader object keeps its programs in one of three ways.
//
//   - Until Unity 5.2 they are spelled out in its ShaderLab text.
//   - In 5.3 and 5.4 they are one LZ4 block after that text.
//   - Since 5.5 they are LZ4 blocks after a table: the platforms, then three arrays with an element
//     for each (offsets, stored sizes, plain sizes). Since 2019.3 each element is itself an array.
//
// Before that table comes the parsed shader, whose layout changes with most releases, and which
// built games strip of its description. So the table is found by its shape, which its counts and
// sizes pin down far beyond chance.
const maxUnityPlatforms = 32

func readUnityShader(f *file, name string, content extent, order binary.ByteOrder) error {
	object, err := content.bytes()
	if err != nil {
		return err
	}
	blocks := findProgramTable(object, order)
	if blocks == nil {
		blocks = scriptPrograms(object, order)
	}
	if blocks == nil {
		// It has no programs, or is laid out in some new way. The search tells which.
		return f.search(name, storedBlock(inMemory(object)))
	}
	for i, b := range blocks {
		if err := f.survive("", f.search(fmt.Sprintf("%s.%d", name, i), b)); err != nil {
			return err
		}
	}
	return nil
}

func findProgramTable(object []byte, order binary.ByteOrder) []block {
	for at := 0; at+4 <= len(object); at += 4 {
		if platforms := order.Uint32(object[at:]); platforms == 0 || platforms > maxUnityPlatforms {
			continue
		}
		for _, nested := range []bool{true, false} {
			if blocks := programTable(&fields{data: object, at: at, order: order}, nested); blocks != nil {
				return blocks
			}
		}
	}
	return nil
}

// programTable returns nil unless r is at a table whose blocks fill the bytes that follow it.
func programTable(r *fields, nested bool) []block {
	platforms := len(r.array(4)) / 4
	var columns [3][maxUnityPlatforms][]byte // of words
	for i := range columns {
		if r.count(4) != platforms {
			return nil
		}
		for platform := range platforms {
			if nested {
				columns[i][platform] = r.array(4)
			} else {
				columns[i][platform] = r.take(4)
			}
			if len(columns[i][platform]) != len(columns[0][platform]) {
				return nil
			}
		}
	}
	data := r.array(1)
	if len(data) == 0 {
		return nil
	}
	var blocks []block
	blob, filled := inMemory(data), int64(0)
	for platform := range platforms {
		for at := 0; at < len(columns[0][platform]); at += 4 {
			cell := func(column int) int64 { return int64(r.order.Uint32(columns[column][platform][at:])) }
			offset, storedSize, plainSize := cell(0), cell(1), cell(2)
			filled += storedSize
			if offset+storedSize > blob.size || filled > blob.size || storedSize == 0 && nested && at > 0 {
				return nil
			}
			if storedSize > 0 {
				blocks = append(blocks, block{extent{blob.in, offset, storedSize}, methodLZ4, plainSize})
			}
		}
	}
	if filled != blob.size {
		return nil
	}
	return blocks
}

// scriptPrograms returns nil unless the object is from before Unity 5.5, and has programs.
func scriptPrograms(object []byte, order binary.ByteOrder) []block {
	r := fieldsOf(object, order)
	unityString(r) // the name
	script := unityString(r)
	if !bytes.Contains(script, []byte("Shader")) {
		return nil
	}
	if code := decodeLetters(script); code != nil {
		return []block{storedBlock(inMemory(code))}
	}
	unityString(r) // the path
	plainSize := r.size32()
	stored := r.array(1)
	if len(stored) == 0 || plainSize < int64(len(stored))/2 {
		return nil
	}
	return []block{{inMemory(stored), methodLZ4, plainSize}}
}

// unityString reads a string or an array of bytes, which is padded to a word.
func unityString(r *fields) []byte {
	text := r.array(1)
	r.align(4)
	return text
}

// lettersDXBC is "DXBC" as Unity wrote bytecode in text: a letter from a to p for each four bits.
const lettersDXBC = "eefieced"

// decodeLetters returns every container that is spelled out in a ShaderLab text.
func decodeLetters(text []byte) (code []byte) {
	for {
		start := bytes.Index(text, []byte(lettersDXBC))
		if start < 0 {
			return code
		}
		var letters []byte
		letters, text, _ = bytes.Cut(text[start:], []byte(`"`))
		letters = bytes.Join(bytes.Fields(letters), nil)
		for pair := range slices.Chunk(letters[:len(letters)&^1], 2) {
			code = append(code, (pair[0]-'a')<<4|(pair[1]-'a'))
		}
	}
}
