// Package scratch makes temporary files and folders that do not pile up, however the process ends.
package scratch

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Create returns an empty file in dir, or in the system's temporary folder if that is empty.
// The file may have no name. Closing it deletes it.
func Create(dir string) (*os.File, error) {
	if dir == "" {
		dir = os.TempDir()
	}
	return create(filepath.Join(dir, "shadercache-"+rand.Text()))
}

// Write returns such a file with some content.
func Write(dir string, content io.WriterTo) (*os.File, error) {
	file, err := Create(dir)
	if err != nil {
		return nil, err
	}
	if _, err := content.WriteTo(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
