package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// CaseFile is the name of the file that makes a folder a case.
const CaseFile = "case.json"

// Find lists the case folders that a path stands for: a case folder, its file, or a
// folder with cases anywhere below it.
func Find(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if info.Name() != CaseFile {
			return nil, fmt.Errorf("%s is neither a folder nor a %s", path, CaseFile)
		}
		return []string{filepath.Dir(path)}, nil
	}
	var folders []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		folder := filepath.Join(path, name)
		if entry.IsDir() || entry.Type() == fs.ModeSymlink {
			if _, err := os.Stat(filepath.Join(folder, CaseFile)); err == nil {
				folders = append(folders, folder)
			}
		}
		return nil
	})
	if err == nil && len(folders) == 0 {
		err = fmt.Errorf("%s holds no %s", path, CaseFile)
	}
	return folders, err
}

// Load reads the case in a folder. A file that it names is sought in that folder, then
// in the corpus's folder for the instruction set, then in the corpus itself. An empty
// corpus means the one that lies beside the case's "cases" folder.
func Load(folder, corpus string) (*Case, error) {
	text, err := readBounded(filepath.Join(folder, CaseFile))
	if err != nil {
		return nil, err
	}
	c, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", CaseFile, err)
	}
	if c.Name == "" {
		c.Name = FolderName(folder)
	}
	if corpus == "" {
		corpus = filepath.Join(folder, "..", "..", "..", "corpus")
	}
	return c, c.Guest.Load(func(name string) ([]byte, error) {
		local := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
		if !filepath.IsLocal(local) {
			return nil, fmt.Errorf("%q is not a path inside the case or the corpus", name)
		}
		for _, root := range []string{folder, filepath.Join(corpus, strings.ToLower(c.ISA)), corpus} {
			if data, err := readBounded(filepath.Join(root, local)); !errors.Is(err, fs.ErrNotExist) {
				return data, err
			}
		}
		return nil, fmt.Errorf("%s is in neither the case's folder nor the corpus %s (see --corpus)", name, corpus)
	})
}

// FolderName returns the name of a folder, even if its path is ".".
func FolderName(folder string) string {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return filepath.Base(folder)
}

func readBounded(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > maxCaseBytes || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", path, maxCaseBytes>>20)
	}
	return os.ReadFile(path)
}

// Parse reads the text of a case file, but not the files that it names. An unknown key
// is an error, since a misspelt expectation would otherwise pass.
func Parse(text []byte) (*Case, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, err
	}
	var guestKeys map[string]json.RawMessage
	if err := json.Unmarshal(text, &guestKeys); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return nil, err
	}
	commonKeys := map[string]json.RawMessage{}
	for field := range reflect.TypeFor[Case]().Fields() {
		own, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		for key, value := range guestKeys {
			if strings.EqualFold(key, own) {
				commonKeys[key] = value
				delete(guestKeys, key)
			}
		}
	}
	c := new(Case)
	if err := decodeStrictly(commonKeys, c); err != nil {
		return nil, err
	}
	newGuest, ok := guestFormats[strings.ToLower(c.ISA)]
	if !ok {
		return nil, fmt.Errorf(`"isa" is %q, not one of %q`, c.ISA, slices.Sorted(maps.Keys(guestFormats)))
	}
	c.Guest = newGuest()
	if err := decodeStrictly(guestKeys, c.Guest); err != nil {
		return nil, err
	}
	return c, c.validate()
}

func decodeStrictly[T any](keys map[string]json.RawMessage, into T) error {
	text, err := json.Marshal(keys)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Text returns the case as Parse reads it.
func (c *Case) Text() ([]byte, error) {
	common, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	guest, err := json.Marshal(c.Guest)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = json.Indent(&text, slices.Concat(common[:len(common)-1], []byte(","), guest[1:], []byte("\n")), "", " ")
	return innermostList.ReplaceAllFunc(text.Bytes(), func(list []byte) []byte {
		return bytes.Join(bytes.Fields(list), nil)
	}), err
}

// Save writes the case, with the files that it names, to a folder.
func (c *Case) Save(folder string) error {
	text, err := c.Text()
	if err != nil {
		return err
	}
	files := c.Guest.Files()
	files[CaseFile] = text
	return writeFiles(folder, files)
}

// innermostList matches an indented list of numbers and single words, such as a row.
var innermostList = regexp.MustCompile(`\[\n(\s*[-+."\w]+,?\n)+\s*\]`)

func writeFiles(folder string, files map[string][]byte) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
