package fossilize

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/valyala/fastjson"

	"shadercache/capture"
	"shadercache/capture/schema"
)

// A module's words follow its JSON and a zero byte, as varints. Early archives have base64 instead.

var errModuleSize = because(Damaged, "a module's code is not of the size that it states")

func parseModule(v *fastjson.Value, rest []byte) (module capture.Object, err error) {
	if v == nil {
		return nil, errMisnamed
	}
	size := v.GetUint64("codeSize")
	if size > capture.MaxModuleSize {
		return nil, because(Oversized, "a module has %d bytes, and may have at most %d", size, capture.MaxModuleSize)
	}
	if code := v.Get("code"); code != nil {
		module, err = parseBytes(schema.Byte, code)
	} else {
		module, err = parseVarints(rest, v.GetUint64("varintOffset"), v.GetUint64("varintSize"), size)
	}
	if err != nil || uint64(len(module)) != size {
		return nil, errModuleSize
	}
	if module.Kind() != capture.ModuleKind {
		return nil, errors.New("a module is not SPIR-V")
	}
	_, err = module.References()
	return module, err
}

func parseVarints(data []byte, offset, length, size uint64) ([]byte, error) {
	if offset > uint64(len(data)) || length > uint64(len(data))-offset || size > 4*length {
		return nil, errModuleSize
	}
	data = data[offset:][:length]
	words := make([]byte, 0, size)
	for len(data) > 0 {
		word, n := binary.Uvarint(data)
		if n <= 0 || word>>32 != 0 || uint64(len(words)) >= size {
			return nil, errModuleSize
		}
		words, data = le.AppendUint32(words, uint32(word)), data[n:]
	}
	return words, nil
}

func moduleHash(spirv []byte) hash {
	h := emptyHash
	h.data(spirv)
	h.words(0) // its flags
	return h
}

func modulePayload(spirv []byte, label hash) []byte {
	var code []byte
	for at := 0; at+4 <= len(spirv); at += 4 {
		code = binary.AppendUvarint(code, uint64(le.Uint32(spirv[at:])))
	}
	payload := fmt.Appendf(nil, `{"version":%d,%q:{"%v":{"flags":0,"varintOffset":0,"varintSize":%d,"codeSize":%d}}}`,
		version, modulesKey, label, len(code), len(spirv))
	return append(append(payload, 0), code...)
}
