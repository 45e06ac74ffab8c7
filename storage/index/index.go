// Package index keeps a copy of every stored object's listing in bbolt, and finds shaders,
// modules and results by id. The store is the truth: an index that is damaged, or that
// was made for another store, is discarded and filled again.
package index

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"runtime/debug"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"shadercache/storage/pack"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
)

// A Condition says whether the store still has an object whole.
type Condition uint8

// The values of Condition. Only the contents of a Sound pack can be found.
const (
	Sound Condition = iota
	Missing
	Damaged
)

// An Object is one object of the store.
type Object struct {
	Key       string
	Kind      pack.Kind
	Size      int64
	Condition Condition

	number uint32
	// The listing points into bbolt's map, and is fetched again after each write.
	tx      *bolt.Tx
	data    []byte
	listing pack.Listing
}

// A Place is a row of a pack's listing.
type Place struct {
	Pack *Object
	Row  int
}

// An Index is not safe for concurrent use. The bytes and listings that it returns are
// valid until the next Apply.
type Index struct {
	db *bolt.DB
	// tx stays open between writes, so that a lookup costs no transaction.
	tx *bolt.Tx

	byKey    map[string]*Object
	byNumber []*Object // nil where an object was dropped

	sources, modules, results table
	states                    int     // how many of sources are captured state, and not code
	orphans                   []Place // results whose module is not there, or not yet
	generation, losses        uint64
}

// Open opens or makes the index at path. The tenure names an unbroken run of ownership of
// one store: after a break, others may have deleted objects, so the index starts empty.
// The caller must keep other processes away from the file.
func Open(path, tenure string) (*Index, error) {
	x, err := open(path, tenure)
	if err == nil || errors.Is(err, fs.ErrPermission) || errors.Is(err, bolterrors.ErrTimeout) {
		return x, err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return open(path, tenure)
}

func open(path, tenure string) (_ *Index, err error) {
	x := &Index{byKey: map[string]*Object{}}
	var file *os.File
	// bbolt panics on a damaged page, and faults on a file that was cut short.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
		if err == nil {
			return
		}
		err = fmt.Errorf("index %s: %w", path, err)
		if x.db != nil {
			x.Close()
		} else if file != nil {
			file.Close()
		}
	}()
	x.db, err = bolt.Open(path, 0o600, &bolt.Options{
		Timeout:      5 * time.Second,
		FreelistType: bolt.FreelistMapType,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	if err != nil {
		return nil, err
	}
	if err := x.load(tenure); err != nil {
		return nil, err
	}
	return x, nil
}

// Close releases the file.
func (x *Index) Close() error {
	x.endRead()
	return x.db.Close()
}

// Generation changes whenever the index does.
func (x *Index) Generation() uint64 { return x.generation }

// Losses changes whenever something that could be found may have gone or moved.
func (x *Index) Losses() uint64 { return x.losses }

// Object returns the object with the given key, or nil.
func (x *Index) Object(key string) *Object { return x.byKey[key] }

// Objects yields every object, in the order in which they were added.
func (x *Index) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, o := range x.byNumber {
			if o != nil && !yield(o) {
				return
			}
		}
	}
}

// Data returns an object's listing as it was stored.
func (x *Index) Data(o *Object) []byte {
	if o.tx != x.tx {
		o.tx, o.data = x.tx, x.readListing(o)
		if o.Kind.IsPack() {
			o.listing = pack.ViewListing(o.data)
		}
	}
	return o.data
}

// Listing returns a pack's listing.
func (x *Index) Listing(o *Object) *pack.Listing {
	x.Data(o)
	return &o.listing
}

// Source finds a shader's code, or a captured object.
func (x *Index) Source(id contract.ID) (Place, bool) { return x.sources.find(x, id) }

// Module finds a module.
func (x *Index) Module(id contract.ID) (Place, bool) { return x.modules.find(x, id) }

// Result finds what a build key gave: a refusal, or a module that Module can find.
func (x *Index) Result(key contract.ID) (Place, bool) { return x.results.find(x, key) }

// Counts returns the numbers of distinct shaders, modules and results.
func (x *Index) Counts() (sources, modules, results int) {
	return x.sources.len() - x.states, x.modules.len(), x.results.len()
}

// A Record is an object to add.
type Record struct {
	Key     string
	Size    int64
	Listing []byte
}

// Check reports a record that Apply would refuse.
func (r *Record) Check() error {
	kind, _, ok := pack.ParseKey(r.Key)
	switch {
	case !ok:
		return fmt.Errorf("%q is not the key of an object", r.Key)
	case kind.IsPack():
		_, err := pack.ParseListing(r.Listing)
		return err
	case kind == pack.Lists:
		return pack.List(r.Listing).Check()
	case kind == pack.Plays:
		if _, err := plays.Parse(r.Listing); err != nil {
			return fmt.Errorf("%w: %w", pack.ErrDamaged, err)
		}
	}
	return nil
}

// A Change is applied whole or not at all. Applying it again changes nothing.
type Change struct {
	Add  []Record
	Drop []*Object
	Mark map[*Object]Condition
}

// Apply commits a change to disk.
func (x *Index) Apply(change Change) error {
	var added []*Object
	listings := map[string][]byte{}
	for _, r := range change.Add {
		if _, twice := listings[r.Key]; twice || x.byKey[r.Key] != nil {
			continue
		}
		if err := r.Check(); err != nil {
			return fmt.Errorf("%s: %w", r.Key, err)
		}
		kind, _, _ := pack.ParseKey(r.Key)
		added = append(added, &Object{Key: r.Key, Kind: kind, Size: r.Size, number: uint32(len(x.byNumber) + len(added))})
		listings[r.Key] = r.Listing
	}
	dropped := slices.DeleteFunc(slices.Clone(change.Drop), func(o *Object) bool { return x.byKey[o.Key] != o })
	marked := map[*Object]Condition{}
	for o, condition := range change.Mark {
		if x.byKey[o.Key] == o && o.Condition != condition {
			marked[o] = condition
		}
	}
	if len(added)+len(dropped)+len(marked) == 0 {
		return nil
	}
	if err := x.write(added, listings, dropped, marked); err != nil {
		return fmt.Errorf("writing the index: %w", err)
	}

	x.generation++
	for _, o := range added {
		x.byKey[o.Key] = o
		x.byNumber = append(x.byNumber, o)
	}
	for o, condition := range marked {
		o.Condition = condition
	}
	for _, o := range dropped {
		delete(x.byKey, o.Key)
		x.byNumber[o.number] = nil
	}
	if len(dropped)+len(marked) > 0 {
		x.losses++
		x.fillTables()
	} else {
		x.enter(slices.Values(added))
	}
	return nil
}

func (x *Index) fillTables() {
	x.sources = newTable((*pack.Listing).BlobID)
	x.modules = newTable((*pack.Listing).BlobID)
	x.results = newTable((*pack.Listing).ResultKey)
	x.orphans, x.states = nil, 0
	x.enter(x.Objects())
}

// enter makes the contents of packs findable. Modules go first, because a result counts
// only when its module is there.
func (x *Index) enter(objects iter.Seq[*Object]) {
	for o := range objects {
		if o.Condition != Sound || !o.Kind.IsPack() {
			continue
		}
		blobs := &x.sources
		if o.Kind == pack.Modules {
			blobs = &x.modules
		}
		before := blobs.len()
		for row := range x.Listing(o).Blobs() {
			blobs.insert(x, Place{o, row})
		}
		if o.Kind == pack.States {
			x.states += blobs.len() - before
		}
	}
	x.orphans = slices.DeleteFunc(x.orphans, x.enterResult)
	for o := range objects {
		if o.Condition != Sound || o.Kind != pack.Modules {
			continue
		}
		for row := range x.Listing(o).Results() {
			if !x.enterResult(Place{o, row}) {
				x.orphans = append(x.orphans, Place{o, row})
			}
		}
	}
}

// enterResult reports false for a result whose module cannot be found.
func (x *Index) enterResult(at Place) bool {
	if module, translated := x.Listing(at.Pack).ResultModule(at.Row); translated {
		if _, ok := x.Module(module); !ok {
			return false
		}
	}
	x.results.insert(x, at)
	return true
}
