package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"shadercache/translator/container"
	"shadercache/translator/contract/statefile"
)

// caseKeys are those of a shadercheck case that say nothing to the translator, so that
// a case can serve as a state file.
var caseKeys = []string{
	"name", "relies_on", "code", "linked", "tell", "dispatch", "draw", "gds", "expect_memory", "expect_gds", "expect_outputs",
}

var stateKeys = func() (keys []string) {
	for field := range reflect.TypeFor[statefile.StateFile]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}()

// ReadStateFile reads the state file at path.
func ReadStateFile(path string) (*statefile.StateFile, error) {
	data, err := readSmallFile(path)
	if err != nil {
		return nil, err
	}
	state, err := ParseStateFile(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// ParseStateFile reads a state file in UTF-8, or in UTF-16 with a byte order mark. A key
// that is unknown or given twice is an error: ignoring it would leave a guess in its place.
func ParseStateFile(data []byte) (*statefile.StateFile, error) {
	if len(data) > container.MaxShaderSize {
		return nil, pastLimit("a state file may have %d MiB", container.MaxShaderSize>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("line %d: the state file is not JSON: %w", line(syntax.Offset), syntax)
	}
	members := json.NewDecoder(bytes.NewReader(text))
	if first, _ := members.Token(); first != json.Delim('{') {
		return nil, errors.New("a state file is one JSON object")
	}
	state, seen := new(statefile.StateFile), map[string]bool{}
	for members.More() {
		token, _ := members.Token() // the syntax is checked
		name, _ := token.(string)
		key, at := strings.ToLower(name), members.InputOffset()
		var value json.RawMessage
		switch err = members.Decode(&value); {
		case seen[key]:
			err = errors.New("the key is given twice")
		case slices.Contains(stateKeys, key):
			err = setStateKey(state, key, value)
		case !slices.Contains(caseKeys, key):
			err = fmt.Errorf("unknown key; a state file may have %s", strings.Join(stateKeys, ", "))
		}
		if seen[key] = true; err != nil {
			return nil, fmt.Errorf("line %d: %.60q: %w", line(at), name, err)
		}
	}
	_, err = state.Live()
	return state, err
}

func setStateKey(state *statefile.StateFile, key string, value json.RawMessage) error {
	member := json.NewDecoder(bytes.NewReader(fmt.Appendf(nil, `{%q:%s}`, key, value)))
	member.DisallowUnknownFields()
	err := member.Decode(state)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return err
}

// hasStateKey reports whether text that failed to parse was meant as a state file.
func hasStateKey(text []byte) bool {
	text = bytes.ToLower(bytes.ReplaceAll(text, []byte{0}, nil))
	return slices.ContainsFunc([]string{`"isa"`, `"rsrc1"`, `"rsrc2"`, `"wave_size"`}, func(key string) bool {
		return bytes.Contains(text, []byte(key))
	})
}
