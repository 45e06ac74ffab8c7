package pull

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"shadercache/distribution"
)

const parallelDownloads = 4

// A downloader keeps one game's objects in a folder, whole or in part, until the pull has
// succeeded. That is what lets the next pull resume.
type downloader struct {
	source   *Source
	game     string
	dir      string
	readOnly bool

	mu       sync.Mutex
	requests int
	moved    int64
	expected int64 // 0 until the packs are known
	progress func(moved, expected int64)
}

// Write counts bytes that have arrived.
func (d *downloader) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.moved += int64(len(p)); d.progress != nil && d.expected > 0 {
		d.progress(d.moved, d.expected)
	}
	return len(p), nil
}

func (d *downloader) get(ctx context.Context, key string, from int64, fresh bool) (*reply, error) {
	d.mu.Lock()
	d.requests++
	d.mu.Unlock()
	return d.source.get(ctx, key, from, fresh)
}

func (d *downloader) manifest(ctx context.Context) ([]byte, error) {
	reply, err := d.get(ctx, distribution.ManifestKey(d.game), 0, true)
	if errors.Is(err, errMissing) {
		return nil, fmt.Errorf("%w at %s; check the address, and the name to the letter", ErrNotPublished, d.source)
	}
	var file []byte
	if err == nil {
		defer reply.Close()
		file, err = io.ReadAll(io.TeeReader(io.LimitReader(reply, distribution.MaxManifestSize), d))
	}
	if err != nil {
		return nil, fmt.Errorf("get the manifest from %s: %w", d.source, err)
	}
	return file, nil
}

func (d *downloader) path(object distribution.Object) string {
	return filepath.Join(d.dir, object.ID.String())
}

// remaining returns the bytes of an object that are still to come.
func (d *downloader) remaining(object distribution.Object) int64 {
	if info, err := os.Stat(d.path(object)); err == nil && info.Size() <= object.Size {
		return object.Size - info.Size()
	}
	return object.Size
}

// fetch returns an object, getting whatever of it is not in the folder yet.
func (d *downloader) fetch(ctx context.Context, object distribution.Object) ([]byte, error) {
	if object.Size < 0 || object.Size > distribution.MaxObjectSize {
		return nil, fmt.Errorf("object %v has %d bytes, and may have %d", object.ID, object.Size, distribution.MaxObjectSize)
	}
	kept, _ := os.ReadFile(d.path(object)) // if unreadable, it is fetched again
	if object.Check(kept) == nil {
		return kept, ctx.Err()
	}
	if int64(len(kept)) >= object.Size {
		kept = nil
	}
	data, err := d.download(ctx, object, kept)
	if errors.Is(err, distribution.ErrDamaged) && len(kept) > 0 {
		data, err = d.download(ctx, object, nil) // the fault may be in the part that was kept
	}
	if errors.Is(err, distribution.ErrDamaged) && !d.readOnly {
		os.Remove(d.path(object))
	}
	if err != nil {
		return nil, fmt.Errorf("get %s/%s: %w", d.source, object.Key(d.game), err)
	}
	return data, nil
}

func (d *downloader) download(ctx context.Context, object distribution.Object, kept []byte) ([]byte, error) {
	reply, err := d.get(ctx, object.Key(d.game), int64(len(kept)), false)
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	data := bytes.NewBuffer(kept[:reply.from])
	sinks := []io.Writer{data, d}
	if !d.readOnly {
		flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
		if reply.from > 0 {
			flags = os.O_WRONLY | os.O_APPEND
		}
		file, err := os.OpenFile(d.path(object), flags, 0o666)
		if err != nil {
			return nil, err
		}
		defer file.Close() // what is read back from it is checked again
		sinks = append(sinks, file)
	}
	if _, err := io.Copy(io.MultiWriter(sinks...), io.LimitReader(reply, object.Size-reply.from+1)); err != nil {
		return nil, err
	}
	if int64(data.Len()) < object.Size {
		return nil, fmt.Errorf("it ends after %d of %d bytes: the server's copy is damaged, or %w", data.Len(), object.Size, errCut)
	}
	return data.Bytes(), object.Check(data.Bytes())
}

// fetchAll brings objects into the folder, several at a time.
func (d *downloader) fetchAll(ctx context.Context, objects []distribution.Object) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	for _, object := range objects {
		group.Go(func() error {
			err := ctx.Err()
			if err == nil {
				_, err = d.fetch(ctx, object)
			}
			return err
		})
	}
	return group.Wait()
}
