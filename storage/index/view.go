package index

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"shadercache/storage/pack"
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

// A View is the index at one moment. It never changes, so it may be read for any length of time
// and holds nobody up. Views share all that later ones have only added to.
type View struct {
	objects    []*Object
	byKey      *sync.Map // of *Object, those of later views included
	nextNumber uint32
	unsound    map[*Object]Condition

	sources, modules, results table
	moduleOf                  []ref   // by the ref of a result
	states                    int     // how many of sources are captured state, and not code
	entries                   int     // how many of modules are drivers' cache entries
	orphans                   []Place // results whose module is not there, or not yet
	generation, losses        uint64
}

// Generation changes whenever the index does.
func (v *View) Generation() uint64 { return v.generation }

// Losses changes whenever something that could be found may have gone or moved.
func (v *View) Losses() uint64 { return v.losses }

// Object returns the object with the given key, or nil.
func (v *View) Object(key string) *Object {
	found, _ := v.byKey.Load(key)
	if o, ok := found.(*Object); ok && o.number < v.nextNumber {
		return o
	}
	return nil
}

// Objects yields every object, in the order in which they were added.
func (v *View) Objects() iter.Seq[*Object] { return slices.Values(v.objects) }

// Condition returns what was last seen of an object in the store.
func (v *View) Condition(o *Object) Condition { return v.unsound[o] }

// IsSound reports whether the view has an object, and the store has it whole.
func (v *View) IsSound(o *Object) bool { return v.Object(o.Key) == o && v.Condition(o) == Sound }

// Source finds a shader's code, or a captured object.
func (v *View) Source(id contract.ID) (Place, bool) { return v.sources.find(&id) }

// Module finds a module, or an entry of a driver's cache.
func (v *View) Module(id contract.ID) (Place, bool) { return v.modules.find(&id) }

// A Result is what a build key gave. For a refusal or a compiled pipeline, Module has no Pack.
type Result struct {
	Place
	Module Place
}

// Result finds a refusal, or a result whose module or entries are there.
func (v *View) Result(key contract.ID) (Result, bool) {
	found, _ := v.results.probe(&key)
	return Result{v.results.place(found), v.modules.place(v.moduleOf[found])}, found != 0
}

// Batch is how many ids to prefetch at once. Looking them up afterwards is several times as quick.
const Batch = 256

// PrefetchSources prepares for calls of Source.
func (v *View) PrefetchSources(ids []contract.ID) { v.sources.prefetch(ids) }

// PrefetchResults prepares for calls of Result.
func (v *View) PrefetchResults(keys []contract.ID) { v.results.prefetch(keys) }

// HasModules says which of some modules are there.
func (v *View) HasModules(ids []contract.ID) []bool { return v.modules.has(ids) }

// HasResults says which of some build keys have a result.
func (v *View) HasResults(keys []contract.ID) []bool { return v.results.has(keys) }

// Counts returns the numbers of distinct shaders, modules and results.
func (v *View) Counts() (sources, modules, results int) {
	return v.sources.count - v.states, v.modules.count - v.entries, v.results.count
}

// newView makes a view that shares nothing with any other.
func newView(objects []*Object, unsound map[*Object]Condition) *View {
	v := &View{
		byKey: new(sync.Map), unsound: unsound, moduleOf: make([]ref, pageRows),
		sources: newTable((*pack.Listing).BlobID),
		modules: newTable((*pack.Listing).BlobID),
		results: newTable((*pack.Listing).ResultKey),
	}
	v.add(objects)
	return v
}

// next returns the view that follows the latest one.
func (v *View) next(e *edit) *View {
	if len(e.dropped)+len(e.marked) == 0 {
		next := *v
		next.generation++
		next.add(e.added)
		return &next
	}
	unsound := maps.Clone(v.unsound)
	maps.Copy(unsound, e.marked)
	maps.DeleteFunc(unsound, func(o *Object, condition Condition) bool { return condition == Sound || e.dropped[o] })
	kept := slices.DeleteFunc(slices.Concat(v.objects, e.added), func(o *Object) bool { return e.dropped[o] })
	next := newView(kept, unsound)
	next.nextNumber = max(next.nextNumber, v.nextNumber)
	next.generation = v.generation + 1
	next.losses = v.losses + 1
	return next
}

// add makes objects findable in a view that nobody has yet.
func (v *View) add(objects []*Object) {
	var code, built []*Object
	for _, o := range objects {
		v.objects = append(v.objects, o)
		v.byKey.Store(o.Key, o)
		v.nextNumber = o.number + 1
		switch {
		case v.Condition(o) != Sound:
		case o.Kind == pack.Inputs: // they are copies, which only their jobs use
		case o.Kind.HasResults():
			built = append(built, o)
		case o.Kind.IsPack():
			code = append(code, o)
		}
	}
	v.enterCode(code)
	if len(built) > 0 {
		v.enterBuilt(built)
	}
	for _, t := range []*table{&v.sources, &v.modules, &v.results} {
		t.published = len(t.pages)
	}
}

func countRows(packs []*Object, rows func(*pack.Listing) int) (total int) {
	for _, o := range packs {
		total += rows(&o.listing)
	}
	return total
}

func (v *View) enterCode(packs []*Object) {
	v.sources.reserve(countRows(packs, (*pack.Listing).Blobs))
	for _, o := range packs {
		before := v.sources.count
		for row, id := range v.sources.prefetched(o, o.listing.Blobs()) {
			v.sources.insert(id, Place{o, row})
		}
		if o.Kind == pack.States {
			v.states += v.sources.count - before
		}
	}
}

// enterBuilt enters modules before results, because a result counts only when its module is there.
func (v *View) enterBuilt(packs []*Object) {
	v.modules.reserve(countRows(packs, (*pack.Listing).Blobs))
	v.results.reserve(len(v.orphans) + countRows(packs, (*pack.Listing).Results))
	for _, o := range packs {
		before := v.modules.count
		for row, id := range v.modules.prefetched(o, o.listing.Blobs()) {
			v.modules.insert(id, Place{o, row})
		}
		if o.Kind == pack.Compiled {
			v.entries += v.modules.count - before
		}
		for row, key := range v.results.prefetched(o, o.listing.Results()) {
			v.enterResult(key, Place{o, row})
		}
	}
	orphans := v.orphans
	v.orphans = nil
	for _, at := range orphans {
		key := at.Pack.listing.ResultKey(at.Row)
		v.enterResult(&key, at)
	}
}

func (v *View) enterResult(key *contract.ID, at Place) {
	var module ref
	if id, translated := at.Pack.listing.ResultModule(at.Row); translated {
		module, _ = v.modules.probe(&id)
		if module == 0 {
			v.orphans = append(v.orphans, at)
			return
		}
	} else if slices.Contains(v.modules.has(at.Pack.listing.ResultEntries(at.Row)), false) {
		v.orphans = append(v.orphans, at)
		return
	}
	added := v.results.insert(key, at)
	if added == 0 {
		return
	}
	if int(added) >= len(v.moduleOf) {
		v.moduleOf = append(v.moduleOf, make([]ref, pageRows)...)
	}
	v.moduleOf[added] = module
}
