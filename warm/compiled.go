package warm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/internal/durable"
	"shadercache/internal/mapped"
	"shadercache/storage/compiledcache"
	"shadercache/storage/mesa"
)

const (
	// maxReadOnly is how many read-only databases Mesa loads.
	maxReadOnly = 8
	// combiningMesa is a major version that reads them beside any kind of cache. Older ones read
	// them only beside the single-file kind, which has a folder of its own.
	combiningMesa = 24
	// toRoot leads from any likely cache folder to the root, since Mesa takes only names below that folder.
	toRoot = 32
)

// A Compiled is a compiled cache that is ready for its device's driver. The driver only reads it, so
// it takes no room in the driver's own cache. It is safe for concurrent use, and never closed.
type Compiled struct {
	// Env makes the driver read it, in the emulator and in Options.Env alike.
	Env []string

	device Device
	stamp  digest
	cache  *compiledcache.Cache
}

// OpenCompiled reads a device's compiled cache. It keeps the entries in a folder, in the form that
// Mesa reads, and deletes all else from there.
func OpenCompiled(path string, device Device, dir string) (*Compiled, error) {
	_, stamp, err := stampFile(path, "")
	if err != nil {
		return nil, err
	}
	data, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	if _, after, _ := stampFile(path, ""); after != stamp {
		return nil, errors.Join(errors.New("it is being replaced"), data.Close())
	}
	c := &Compiled{device: device, stamp: digestOf(stamp)}
	c.cache, err = compiledcache.Open(data.Data, device.Profile())
	if err == nil && device.IsMesa() {
		err = c.install(dir)
	}
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	return c, nil
}

// install names the database for the file that it is made from, so that no data file is ever read by
// the index of another.
func (c *Compiled) install(dir string) error {
	name, err := filepath.Abs(filepath.Join(dir, fmt.Sprintf("%x", c.stamp)))
	if err != nil {
		return err
	}
	own := strings.FieldsFunc(os.Getenv(readOnlyVariable), func(r rune) bool { return r == ',' })
	switch {
	case strings.Contains(name, ","):
		return fmt.Errorf("the driver cannot read %s, which has a comma in it", dir)
	case len(own) >= maxReadOnly:
		return fmt.Errorf("%s already names the %d caches that the driver can read", readOnlyVariable, maxReadOnly)
	}
	_, dataErr := os.Stat(name + mesa.DataSuffix)
	_, indexErr := os.Stat(name + mesa.IndexSuffix)
	if dataErr != nil || indexErr != nil {
		if err := c.writeDatabase(name); err != nil {
			return err
		}
	}

	mode := "MESA_DISK_CACHE_COMBINE_RW_WITH_RO_FOZ"
	if c.device.DriverVersion>>22 < combiningMesa {
		mode = singleFileVariable
	}
	names := append(own, strings.Repeat("../", toRoot)+strings.TrimPrefix(filepath.ToSlash(name), "/"))
	c.Env = []string{mode + "=true", readOnlyVariable + "=" + strings.Join(names, ",")}
	return nil
}

func (c *Compiled) writeDatabase(name string) error {
	dir := filepath.Dir(name)
	if err := cmp.Or(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	db := &database{cache: c.cache}
	if err := durable.WriteFile(name+mesa.DataSuffix, db); err != nil {
		return err
	}
	return durable.WriteFile(name+mesa.IndexSuffix, bytes.NewReader(db.index))
}

// A database writes the data file of a cache's entries, and then has their index.
type database struct {
	cache *compiledcache.Cache
	index []byte
}

func (d *database) WriteTo(out io.Writer) (int64, error) {
	buffered := bufio.NewWriter(out)
	w, err := mesa.NewWriter(buffered)
	if err != nil {
		return 0, err
	}
	for entry, err := range d.cache.Entries() {
		if err == nil {
			err = w.Add(entry)
		}
		if err != nil {
			return 0, err
		}
	}
	d.index = w.Index()
	return 0, buffered.Flush()
}

// outcome knows nothing for another device. The Compiled may be nil.
func (c *Compiled) outcome(device Device, p *Pipeline) compiledcache.Outcome {
	if c == nil || c.device != device {
		return compiledcache.Outcome{}
	}
	return c.cache.Outcome(p.ID())
}

// hits builds a pipeline with only the compiled cache to draw on, and reports whether the driver had
// nothing to add. An equal device may still miss: drivers also key their entries by the user's
// settings, and lavapipe by the processor.
func (p *Pool) hits(ctx context.Context, sample *Pipeline) (hit bool) {
	_ = p.harvesting().Build(ctx, slices.Values([]*Pipeline{sample}), func(_ *Pipeline, o Outcome) { // it fails only with ctx
		hit = o.Verdict == Built && len(o.Entries) == 0
	})
	return hit
}
