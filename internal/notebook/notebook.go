// Package notebook remembers small records between runs. Each is a file of its own, so processes
// need no lock to add theirs.
package notebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"shadercache/internal/durable"
)

// A Record replaces any other with its key.
type Record interface{ Key() string }

// A Book is the path of a folder, which only its user can read. An empty path remembers nothing.
type Book[R Record] string

// In returns the book of this name in a data folder, if there is one.
func In[R Record](dataDir, name string) Book[R] {
	if dataDir == "" {
		return ""
	}
	return Book[R](filepath.Join(dataDir, name))
}

func (b Book[R]) path(r R) string {
	return filepath.Join(string(b), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(r.Key()))))
}

// Put touches the disk only for a change.
func (b Book[R]) Put(r R) error {
	text, err := json.Marshal(r)
	if err != nil || b == "" {
		return err
	}
	if old, _ := os.ReadFile(b.path(r)); bytes.Equal(old, text) {
		return nil
	}
	if err := os.MkdirAll(string(b), 0o700); err != nil {
		return err
	}
	return durable.WriteFile(b.path(r), bytes.NewReader(text))
}

// Delete forgets the record with the same key, if there is one.
func (b Book[R]) Delete(r R) error {
	if b == "" {
		return nil
	}
	if err := os.Remove(b.path(r)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// All returns the records that can be read, and an error that names the others.
func (b Book[R]) All() (records []R, err error) {
	entries, err := os.ReadDir(string(b))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		path := filepath.Join(string(b), entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		var r R
		text, failure := os.ReadFile(path)
		if failure == nil {
			failure = json.Unmarshal(text, &r)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, failure))
			continue
		}
		records = append(records, r)
	}
	return records, err
}
