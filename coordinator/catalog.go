package coordinator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A jobRecord is the listing of a jobs object.
type jobRecord struct {
	Number   int            `json:"number"` // orders jobs without trusting a clock
	Game     string         `json:"game"`
	Batch    string         `json:"batch"`
	List     string         `json:"list,omitempty"`  // a key; none for a rebuild, which covers the whole game
	Plays    string         `json:"plays,omitempty"` // a key; none for a dump without play logs
	Logged   wire.Logged    `json:"logged,omitzero"`
	Captured wire.Captured  `json:"captured,omitzero"` // empty unless the list and plays are those of captures
	Profiles []wire.Profile `json:"profiles"`
	Shaders  int            `json:"shaders"`
	Skipped  int            `json:"skipped"`
	Created  time.Time      `json:"created"`
	Lifted   []wire.Lift    `json:"lifted,omitempty"`

	InlineFixes inlineFixes `json:"fixes,omitzero"`

	given wire.Fixes // by the command, for addJob to store
}

// An endRecord is the listing of an ends object, which has its job's name.
type endRecord struct {
	State    wire.JobState        `json:"state"`
	Ended    time.Time            `json:"ended"`
	Counts   wire.Counts          `json:"counts"`
	Profiles []wire.ProfileCounts `json:"profiles"`
	Failures []wire.Failure       `json:"failures,omitempty"`
}

// A removalRecord is the listing of a removals object.
type removalRecord struct {
	Jobs []string `json:"jobs"`
}

type job struct {
	id string
	jobRecord
	end   *endRecord
	run   *run          // nil unless it is being built
	ended chan struct{} // closed when it ends or is removed
}

// counts reports whether the job's shaders and profiles are part of its game.
func (j *job) counts() bool { return j.end == nil || j.end.State != wire.Cancelled }

// treat makes a game's fixes part of the job's build keys.
func (j *job) treat(fixes *gameFixes) {
	for i := range j.Profiles {
		j.Profiles[i].Treatments = fixes.treatments
	}
}

type game struct {
	name    string
	jobs    []*job // oldest first
	fixes   *gameFixes
	summary *gameSummary
}

// The catalog is the store's jobs, ends, removals and fixes, decoded.
type catalog struct {
	read       map[*index.Object]bool
	jobs       map[string]*job // those not removed
	games      map[string]*game
	removed    map[string]bool
	fixes      map[string]*gameFixes // by game, even one that has no job left
	fixLists   map[*index.Object]fixList
	lastNumber int
}

func newCatalog() catalog {
	return catalog{
		read: map[*index.Object]bool{}, jobs: map[string]*job{},
		games: map[string]*game{}, removed: map[string]bool{},
		fixes: map[string]*gameFixes{}, fixLists: map[*index.Object]fixList{},
	}
}

func byNumber(a, b *job) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.id, b.id)) }

func (l *catalog) inOrder() []*job { return slices.SortedFunc(maps.Values(l.jobs), byNumber) }

// readCatalog decodes the records that are new to the index.
func (c *Coordinator) readCatalog() error {
	for _, kind := range []pack.Kind{pack.Fixes, pack.Removals, pack.Jobs, pack.Ends} {
		for o := range c.index.Objects() {
			if o.Kind == kind {
				if err := c.readRecord(o); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (c *Coordinator) readRecord(o *index.Object) (err error) {
	if c.catalog.read[o] {
		return nil
	}
	switch _, name, _ := pack.ParseKey(o.Key); o.Kind {
	case pack.Jobs:
		j := &job{id: name, ended: make(chan struct{})}
		if err = json.Unmarshal(c.index.Data(o), &j.jobRecord); err == nil && !c.catalog.removed[name] {
			c.catalog.add(j)
		}
	case pack.Ends:
		end := new(endRecord)
		j := c.catalog.jobs[name]
		if j == nil {
			return nil
		}
		if err = json.Unmarshal(c.index.Data(o), end); err == nil && j.end == nil {
			c.halt(j)
			j.end = end
		}
	case pack.Fixes:
		var fixes *gameFixes
		if fixes, err = c.readFixes(o); err == nil && fixes.lost() {
			return nil // to be read again, in case its list comes back
		}
	case pack.Removals:
		var removal removalRecord
		err = json.Unmarshal(c.index.Data(o), &removal)
		for _, id := range removal.Jobs {
			c.forget(id)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", o.Key, err)
	}
	c.catalog.read[o] = true
	return nil
}

func (l *catalog) add(j *job) {
	for i, p := range j.Profiles {
		// A built-in profile means what this release says it does.
		if builtin, ok := contract.BuiltinProfile(p.Name); ok {
			j.Profiles[i] = wire.Profile{Profile: builtin}
		}
	}
	g := l.games[j.Game]
	if g == nil {
		g = &game{name: j.Game, fixes: l.fixesOf(j.Game)}
		l.games[j.Game] = g
	}
	j.treat(g.fixes)
	at, _ := slices.BinarySearchFunc(g.jobs, j, byNumber)
	g.jobs, g.summary = slices.Insert(g.jobs, at, j), nil
	l.jobs[j.id] = j
	l.lastNumber = max(l.lastNumber, j.Number)
}

func (c *Coordinator) forget(id string) {
	c.catalog.removed[id] = true
	j := c.catalog.jobs[id]
	if j == nil {
		return
	}
	c.halt(j)
	delete(c.catalog.jobs, id)
	g := c.catalog.games[j.Game]
	if g.jobs = slices.DeleteFunc(g.jobs, func(other *job) bool { return other == j }); len(g.jobs) == 0 {
		delete(c.catalog.games, g.name)
	}
}

// record stores and applies a record. The caller holds c.recording.
func record[R jobRecord | endRecord | removalRecord | fixesRecord](ctx context.Context, c *Coordinator, key string, r R) error {
	listing, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := c.storeListing(ctx, key, listing); err != nil {
		return err
	}
	c.storeSpares(ctx, key)
	return nil
}

func (c *Coordinator) storeListing(ctx context.Context, key string, listing []byte) error {
	err := c.store.Create(ctx, key, pack.SealAs(c.lease.Format(), nil, listing))
	if errors.Is(err, blob.ErrExists) { // an earlier try arrived though its reply did not
		listing, err = pack.FetchListing(ctx, c.store, key)
	}
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	added := index.Record{Key: key, Size: int64(len(listing) + pack.TrailerSize), Listing: listing}
	if err := c.index.Apply(index.Change{Add: []index.Record{added}}); err != nil {
		return err
	}
	return c.readRecord(c.index.Object(key))
}

// submissions returns the jobs whose dumps make up the game.
func (g *game) submissions() []*job {
	return slices.DeleteFunc(slices.Clone(g.jobs), func(j *job) bool { return j.List == "" || !j.counts() })
}

// profiles returns the latest meaning of each profile that the game was built for, with
// the game's latest fixes.
func (g *game) profiles() []wire.Profile {
	latest := map[string]wire.Profile{}
	captures := len(g.captures())
	dumps := len(g.submissions()) - captures
	hasSubject := func(p *wire.Profile) bool { // which a rebuild may have outlived
		return p.Captured && captures > 0 || !p.Captured && dumps > 0
	}
	for _, j := range g.jobs {
		for _, p := range j.Profiles {
			if j.counts() && hasSubject(&p) {
				p.Treatments = g.fixes.treatments
				latest[p.Name] = p
			}
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b wire.Profile) int { return cmp.Compare(a.Name, b.Name) })
}

// translatedProfiles leaves out the captured one, which nobody chooses.
func (g *game) translatedProfiles() []wire.Profile {
	return slices.DeleteFunc(g.profiles(), func(p wire.Profile) bool { return p.Captured })
}

func (g *game) profile(name string) (wire.Profile, bool) { return findProfile(g.profiles(), name) }

func (g *game) building() bool {
	return slices.ContainsFunc(g.jobs, func(j *job) bool { return j.run != nil })
}

// lists returns the distinct lists of some submissions. They are valid while c.mu is held.
func (c *Coordinator) lists(submissions ...*job) []pack.List {
	var lists []pack.List
	seen := map[string]bool{}
	for _, j := range submissions {
		if o := c.index.Object(j.List); o != nil && !seen[j.List] {
			seen[j.List] = true
			lists = append(lists, c.index.Data(o))
		}
	}
	return lists
}

// library returns the games that have a submission, by name.
func (l *catalog) library() []*game {
	games := slices.SortedFunc(maps.Values(l.games), func(a, b *game) int { return cmp.Compare(a.name, b.name) })
	return slices.DeleteFunc(games, func(g *game) bool { return len(g.submissions()) == 0 })
}

func (l *catalog) game(name string) (*game, error) {
	if g := l.games[norm.NFC.String(name)]; g != nil && len(g.submissions()) > 0 {
		return g, nil
	}
	for _, g := range l.library() {
		if strings.EqualFold(g.name, name) {
			return nil, wire.Errorf(wire.NotFound, "there is no game %q; did you mean %q?", name, g.name)
		}
	}
	return nil, wire.Errorf(wire.NotFound, "there is no game %q; `shadercache games` lists them", name)
}

// named returns the games with these names, or the whole library for none.
func (l *catalog) named(names []string) (games []*game, err error) {
	if len(names) == 0 {
		return l.library(), nil
	}
	for _, name := range names {
		g, err := l.game(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(games, g) {
			games = append(games, g)
		}
	}
	return games, nil
}

func (l *catalog) job(id string) (*job, error) {
	if j := l.jobs[id]; j != nil {
		return j, nil
	}
	if l.removed[id] {
		return nil, wire.Errorf(wire.NotFound, "job %s was removed", id)
	}
	return nil, wire.Errorf(wire.NotFound, "there is no job %q", id)
}

const maxGameName = 255

// gameName composes accents, which macOS keeps apart in the names of files.
func gameName(name string) (string, error) {
	if strings.TrimSpace(name) == "" || len(name) > maxGameName || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, unicode.IsControl) {
		return "", wire.Errorf(wire.Invalid, "a game's name is 1 to %d bytes of text with no control characters", maxGameName)
	}
	return norm.NFC.String(name), nil
}
