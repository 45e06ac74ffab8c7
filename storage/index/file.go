package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"

	"shadercache/storage/pack"
)

// Both buckets are keyed by a counter, since a key that is a hash dirties a page of its
// own. Each listing has a nested bucket, so that adding one does not rewrite its
// neighbours. Every value is sealed with a checksum, which bbolt lacks.
var (
	metaBucket     = []byte("meta")
	objectsBucket  = []byte("objects")
	listingsBucket = []byte("listings")
	tenureKey      = []byte("tenure")
	listingKey     = []byte("listing")
)

const (
	formatVersion = 1

	// An object's value is its size, its condition, then its key.
	objectHeaderSize = 9
)

func (o *Object) counter() []byte { return binary.BigEndian.AppendUint32(nil, o.number) }

func (o *Object) encode(condition Condition) []byte {
	value := binary.LittleEndian.AppendUint64(nil, uint64(o.Size))
	return pack.Seal(nil, append(append(value, byte(condition)), o.Key...))
}

func options() *bolt.Options {
	return &bolt.Options{Timeout: 5 * time.Second, FreelistType: bolt.FreelistMapType}
}

// open loads the file and then opens it anew, which unmaps the pages that loading has read.
func open(path, tenure string) (x *Index, err error) {
	x = new(Index)
	view, err := load(path, fmt.Sprintf("%d %s", formatVersion, tenure))
	if err == nil {
		x.db, err = bolt.Open(path, 0o600, options())
	}
	if err != nil {
		return nil, fmt.Errorf("index %s: %w", path, err)
	}
	x.view.Store(view)
	return x, nil
}

// load reads and checks the whole file, or starts a new one.
func load(path, stamp string) (view *View, err error) {
	var db *bolt.DB
	var file *os.File
	// bbolt panics on a damaged page, and faults on a file that was cut short.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
		if db != nil {
			err = errors.Join(err, db.Close())
		} else if file != nil {
			file.Close()
		}
	}()
	watched := options()
	watched.OpenFile = func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	db, err = bolt.Open(path, 0o600, watched)
	if err != nil {
		return nil, err
	}
	// bbolt tells the system not to read ahead, so a file that is not cached would load a page at a time.
	if _, err := io.Copy(io.Discard, io.NewSectionReader(file, 0, math.MaxInt64)); err != nil {
		return nil, err
	}
	err = db.View(func(tx *bolt.Tx) (err error) {
		if tx.Bucket(metaBucket) != nil {
			view, err = readView(tx, stamp)
		}
		return err
	})
	if err != nil || view != nil {
		return view, err
	}
	return newView(nil, map[*Object]Condition{}), db.Update(func(tx *bolt.Tx) error {
		for _, name := range [][]byte{metaBucket, objectsBucket, listingsBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		return tx.Bucket(metaBucket).Put(tenureKey, []byte(stamp))
	})
}

func readView(tx *bolt.Tx, stamp string) (*View, error) {
	if string(tx.Bucket(metaBucket).Get(tenureKey)) != stamp {
		return nil, errors.New("it is of another format or tenure")
	}
	var objects []*Object
	unsound := map[*Object]Condition{}
	err := tx.Bucket(objectsBucket).ForEach(func(counter, sealed []byte) error {
		value, err := pack.Unseal(sealed)
		if err != nil {
			return err
		}
		o := &Object{
			Key:    string(value[objectHeaderSize:]),
			Size:   int64(binary.LittleEndian.Uint64(value)),
			number: binary.BigEndian.Uint32(counter),
		}
		o.Kind, _, _ = pack.ParseKey(o.Key)
		listing, err := pack.Unseal(sealedListing(tx, o))
		if err != nil {
			return err
		}
		if !o.staysOnDisk() {
			listing = bytes.Clone(listing)
		}
		o.hold(listing)
		objects = append(objects, o)
		if condition := Condition(value[objectHeaderSize-1]); condition != Sound {
			unsound[o] = condition
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return newView(objects, unsound), nil
}

// sealedListing returns nil for an object that has been dropped.
func sealedListing(tx *bolt.Tx, o *Object) []byte {
	nested := tx.Bucket(listingsBucket).Bucket(o.counter())
	if nested == nil {
		return nil
	}
	return nested.Get(listingKey)
}

func (e *edit) write(tx *bolt.Tx) error {
	objects, listings := tx.Bucket(objectsBucket), tx.Bucket(listingsBucket)
	var errs []error
	for _, o := range e.added {
		nested, err := listings.CreateBucket(o.counter())
		if err != nil {
			return err
		}
		errs = append(errs, objects.Put(o.counter(), o.encode(Sound)), nested.Put(listingKey, e.sealed[o.Key]))
	}
	for o, condition := range e.marked {
		errs = append(errs, objects.Put(o.counter(), o.encode(condition)))
	}
	for o := range e.dropped {
		errs = append(errs, objects.Delete(o.counter()), listings.DeleteBucket(o.counter()))
	}
	return errors.Join(errs...)
}
