package index

import (
	"encoding/binary"
	"errors"
	"fmt"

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

// load reads and checks the whole file, or starts a new one.
func (x *Index) load(tenure string) error {
	stamp := fmt.Sprintf("%d %s", formatVersion, tenure)
	if err := x.beginRead(); err != nil {
		return err
	}
	if x.tx.Bucket(metaBucket) == nil {
		err := x.update(func(tx *bolt.Tx) error {
			for _, name := range [][]byte{metaBucket, objectsBucket, listingsBucket} {
				if _, err := tx.CreateBucket(name); err != nil {
					return err
				}
			}
			return tx.Bucket(metaBucket).Put(tenureKey, []byte(stamp))
		})
		if err != nil {
			return err
		}
	}
	if string(x.tx.Bucket(metaBucket).Get(tenureKey)) != stamp {
		return errors.New("it is of another format or tenure")
	}
	if err := x.tx.Bucket(objectsBucket).ForEach(x.loadObject); err != nil {
		return err
	}
	x.fillTables()
	return nil
}

func (x *Index) loadObject(counter, sealed []byte) error {
	value, err := pack.Unseal(sealed)
	if err != nil {
		return err
	}
	o := &Object{
		Key:       string(value[objectHeaderSize:]),
		Size:      int64(binary.LittleEndian.Uint64(value)),
		Condition: Condition(value[objectHeaderSize-1]),
		number:    binary.BigEndian.Uint32(counter),
	}
	o.Kind, _, _ = pack.ParseKey(o.Key)
	if _, err := pack.Unseal(x.sealedListing(o)); err != nil {
		return err
	}
	x.byNumber = append(x.byNumber, make([]*Object, int(o.number)-len(x.byNumber))...)
	x.byNumber = append(x.byNumber, o)
	x.byKey[o.Key] = o
	return nil
}

func (x *Index) sealedListing(o *Object) []byte {
	return x.tx.Bucket(listingsBucket).Bucket(o.counter()).Get(listingKey)
}

// readListing skips the checksum, which was checked when the file was opened.
func (x *Index) readListing(o *Object) []byte {
	sealed := x.sealedListing(o)
	return sealed[:len(sealed)-pack.TrailerSize]
}

func (x *Index) write(added []*Object, data map[string][]byte, dropped []*Object, marked map[*Object]Condition) error {
	return x.update(func(tx *bolt.Tx) error {
		objects, listings := tx.Bucket(objectsBucket), tx.Bucket(listingsBucket)
		var errs []error
		for _, o := range added {
			nested, err := listings.CreateBucket(o.counter())
			if err != nil {
				return err
			}
			errs = append(errs, objects.Put(o.counter(), o.encode(Sound)), nested.Put(listingKey, pack.Seal(nil, data[o.Key])))
		}
		for o, condition := range marked {
			errs = append(errs, objects.Put(o.counter(), o.encode(condition)))
		}
		for _, o := range dropped {
			errs = append(errs, objects.Delete(o.counter()), listings.DeleteBucket(o.counter()))
		}
		return errors.Join(errs...)
	})
}

// update ends the standing read first, since that would block a write that grows the map.
func (x *Index) update(write func(*bolt.Tx) error) error {
	x.endRead()
	return errors.Join(x.db.Update(write), x.beginRead())
}

func (x *Index) beginRead() (err error) {
	x.tx, err = x.db.Begin(false)
	return err
}

func (x *Index) endRead() {
	if x.tx != nil {
		_ = x.tx.Rollback() // fails only for a transaction that has ended
		x.tx = nil
	}
}
