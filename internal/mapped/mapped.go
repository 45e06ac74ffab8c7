// Package mapped maps files into memory for reading.
package mapped

import (
	"errors"
	"io/fs"
	"math"
	"os"
)

// A File is a mapping. While it is open the file may be renamed, on Windows too, but must
// not be changed in place.
type File struct {
	Data []byte
}

// Open maps the whole of a file.
func Open(path string) (*File, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Map(file)
}

// Map maps the whole of an open file.
func Map(file *os.File) (*File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	f := new(File)
	switch {
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > math.MaxInt:
		err = errors.New("too large for this process")
	case info.Size() > 0:
		f.Data, err = mapFile(file, int(info.Size()))
	}
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: file.Name(), Err: err}
	}
	return f, nil
}

// Close ends the mapping. Nothing may use Data after it.
func (f *File) Close() error {
	data := f.Data
	if f.Data = nil; data == nil {
		return nil
	}
	return unmap(data)
}
