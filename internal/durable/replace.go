package durable

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const tempInfix = ".tmp-"

// randomText matches what rand.Text returns, so that no file of the user's passes for ours.
var randomText = regexp.MustCompile(`^[A-Z2-7]{26}$`)

// WriteFile creates or replaces the file at path. Where the system can, the new content has no
// name until it is whole, so a killed writer leaves nothing. Elsewhere the next writer clears up.
func WriteFile(path string, content io.WriterTo) error {
	removeAbandoned(path)
	temp := path + tempInfix + rand.Text()
	file, link := createUnnamed(temp)
	if file == nil {
		var err error
		if file, err = os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return err
		}
	}
	defer os.Remove(temp)
	defer file.Close()
	markInUse(file)
	if _, err := content.WriteTo(file); err != nil {
		return err
	}
	if link != nil {
		if err := link(); err != nil {
			return err
		}
	}
	if err := file.Sync(); err != nil {
		return err
	}
	if runtime.GOOS == "windows" { // it cannot rename an open file
		file.Close()
	}
	return Rename(temp, path)
}

// removeAbandoned deletes what killed writers of a path have left beside it.
func removeAbandoned(path string) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // the write reports what is wrong with the folder
	for _, entry := range entries {
		suffix, beside := strings.CutPrefix(entry.Name(), filepath.Base(path)+tempInfix)
		if temp := filepath.Join(dir, entry.Name()); beside && randomText.MatchString(suffix) && !inUse(temp) {
			os.Remove(temp)
		}
	}
}
