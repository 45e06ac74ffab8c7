package library

import (
	"bufio"
	"cmp"
	"context"
	"os"

	"shadercache/capture"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// stateCopies are captured states in a temporary file. An export reads them in order of rank, which
// has nothing to do with their packs, and they are too large to keep in memory.
type stateCopies struct {
	file    *os.File
	offsets map[*index.Object][]int64 // by row
	err     error                     // the first in reading
}

func copyStates(ctx context.Context, store blob.Store, states rowSet, to *os.File) (*stateCopies, error) {
	c := &stateCopies{file: to, offsets: map[*index.Object][]int64{}}
	out, size := bufio.NewWriterSize(to, 256<<10), int64(0)
	for o := range states {
		c.offsets[o] = make([]int64, o.Listing().Blobs())
		err := withPack(ctx, store, o, func(r *pack.Reader) error {
			for row := range states.rows(o) {
				state, err := r.Blob(row)
				if err != nil {
					return err
				}
				c.offsets[o][row] = size
				size += int64(len(state))
				_, _ = out.Write(state) // Flush returns the error
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return c, out.Flush()
}

// read returns one of the states that were copied.
func (c *stateCopies) read(at index.Place) capture.Object {
	state := make(capture.Object, at.Pack.Listing().BlobSize(at.Row))
	_, err := c.file.ReadAt(state, c.offsets[at.Pack][at.Row])
	c.err = cmp.Or(c.err, err)
	return state
}
