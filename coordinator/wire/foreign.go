package wire

import (
	"crypto/md5"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

// A Foreign, in JSON, is the detail of an external translator's result.
type Foreign struct {
	// Aliases are the names that emulators give the shader. They are worked out with the
	// result, so that an export needs no source.
	Aliases map[string]string `json:"aliases"`
	Files   []cachefile.File  `json:"files,omitempty"`
}

// Aliases returns each hash by which some emulator names a shader's files.
func Aliases(code []byte) map[string]string {
	fnv1 := fnv.New64()
	fnv1.Write(code)
	var fromZero uint64 // FNV-1 with no offset basis
	for _, b := range code {
		fromZero = fromZero*0x100000001b3 ^ uint64(b)
	}
	var checksum [16]byte
	if len(code) >= 4+len(checksum) && string(code[:4]) == "DXBC" {
		copy(checksum[:], code[4:])
	}
	return map[string]string{
		"md5":           fmt.Sprintf("%x", md5.Sum(code)),
		"sha1":          fmt.Sprintf("%x", sha1.Sum(code)),
		"fnv1":          fmt.Sprintf("%016x", fnv1.Sum64()),
		"fnv1-zero":     fmt.Sprintf("%016x", fromZero),
		"dxbc-checksum": hex.EncodeToString(checksum[:]),
	}
}

var (
	placeholder  = regexp.MustCompile(`\{[^{}]*\}`)
	unsafeInName = regexp.MustCompile(`[\x00-\x1f\x7f/\\:*?"<>|]|^\.`)
)

// SafeName makes text fit to be the name of a file on any system.
func SafeName(text string) string { return unsafeInName.ReplaceAllString(text, "_") }

// FileName fills in an external profile's template for a module's file. The place is
// where the dump had the shader.
func FileName(template string, shader contract.ID, place string, aliases map[string]string) (string, error) {
	// A place is a path, and then "@offset" unless the shader starts its file.
	name, offset, _ := strings.Cut(path.Base(place), "@0x")
	if name = strings.TrimSuffix(name, path.Ext(name)); offset != "" {
		name += "@0x" + offset
	}
	values := map[string]string{"id": shader.String(), "name": name}
	maps.Copy(values, aliases)

	var err error
	text := placeholder.ReplaceAllStringFunc(template, func(key string) string {
		value, ok := values[strings.Trim(key, "{}")]
		if !ok {
			err = fmt.Errorf("names: %s is not one of {%s}", key, strings.Join(slices.Sorted(maps.Keys(values)), "}, {"))
		}
		return value
	})
	if !placeholder.MatchString(template) || SafeName(template) != template {
		err = fmt.Errorf("names: %q is not a file's name with a placeholder in it, such as {name}.spv", template)
	}
	return SafeName(text), err
}
