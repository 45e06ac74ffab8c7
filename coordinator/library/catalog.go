package library

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/distribution"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// A job never changes once a catalog has it. A draft replaces it with a copy.
type job struct {
	id string
	jobRecord
	end   *endRecord
	ended chan struct{} // closed when it ends or is removed

	run *scheduler.Run // nil unless it is being built
	// running are its profiles with the fixes that were in force when the run began, so that its shards keep their keys.
	running []wire.Profile
}

// counts reports whether the job's shaders and profiles are part of its game.
func (j *job) counts() bool { return j.end == nil || j.end.State != wire.Cancelled }

// A game is replaced likewise, and so loses its summary, whenever its jobs or fixes change.
type game struct {
	name    string
	jobs    []*job // oldest first
	fixes   *gameFixes
	summary atomic.Pointer[gameSummary]
	// overview is the last that was made, which may be out of date.
	overview atomic.Pointer[GameOverview]
}

// A catalog is the store's jobs, ends, removals, renames and fixes, decoded. Once published, it never changes.
type catalog struct {
	jobs       map[string]*job // those not removed
	games      map[string]*game
	removed    map[string]bool
	fixes      map[string]*gameFixes // by game, even one that has no job left
	lastNumber int
	unreadable map[string]error // objects of the store whose listing is damaged

	renamesByGame map[string]*renameRecord // the last that gave each name

	// Only drafts use these, so all catalogs share them.
	renamesByJob map[string]*renameRecord // the last that moved each job
	read         map[*index.Object]bool
	fixLists     map[*index.Object]fixList
}

func newCatalog() *catalog {
	return &catalog{
		read: map[*index.Object]bool{}, jobs: map[string]*job{},
		games: map[string]*game{}, removed: map[string]bool{},
		fixes: map[string]*gameFixes{}, fixLists: map[*index.Object]fixList{},
		renamesByGame: map[string]*renameRecord{}, renamesByJob: map[string]*renameRecord{},
	}
}

func (c *catalog) clone() *catalog {
	clone := *c
	clone.jobs = maps.Clone(c.jobs)
	clone.games = maps.Clone(c.games)
	clone.removed = maps.Clone(c.removed)
	clone.fixes = maps.Clone(c.fixes)
	clone.renamesByGame = maps.Clone(c.renamesByGame)
	return &clone
}

// treatedProfiles returns a job's profiles, with its game's fixes as part of their build keys.
func (c *catalog) treatedProfiles(j *job) []wire.Profile {
	profiles := slices.Clone(j.Profiles)
	for i := range profiles {
		profiles[i].Treatments = c.fixesOf(j.Game).treatments
	}
	return profiles
}

func byNumber(a, b *job) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.id, b.id)) }

func (c *catalog) inOrder() []*job { return slices.SortedFunc(maps.Values(c.jobs), byNumber) }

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

// building leaves out compile jobs, which change no shader, and may wait long for a device.
func (g *game) building() bool {
	return slices.ContainsFunc(g.jobs, func(j *job) bool { return j.run != nil && j.Compile == nil })
}

// listObjects returns the distinct lists of some submissions.
func (s snapshot) listObjects(submissions ...*job) (objects []*index.Object) {
	seen := map[string]bool{}
	for _, j := range submissions {
		if o := s.index.Object(j.List); o != nil && !seen[j.List] {
			seen[j.List] = true
			objects = append(objects, o)
		}
	}
	return objects
}

func merge(objects []*index.Object) iter.Seq[*pack.Member] {
	lists := make([]pack.List, len(objects))
	for i, o := range objects {
		lists[i] = o.Data()
	}
	return pack.Merge(lists)
}

// members yields the members of some submissions in order, each once.
func (s snapshot) members(submissions []*job) iter.Seq[*pack.Member] {
	return merge(s.listObjects(submissions...))
}

// library returns the games that have a submission, by name.
func (c *catalog) library() []*game {
	games := slices.SortedFunc(maps.Values(c.games), func(a, b *game) int { return cmp.Compare(a.name, b.name) })
	return slices.DeleteFunc(games, func(g *game) bool { return len(g.submissions()) == 0 })
}

func (c *catalog) game(name string) (*game, error) {
	if g := c.games[norm.NFC.String(name)]; g != nil && len(g.submissions()) > 0 {
		return g, nil
	}
	if other := c.namesake(name, isAlikeToPlayers); other != "" {
		return nil, wire.Errorf(wire.NotFound, "there is no game %q; did you mean %q?", name, other)
	}
	return nil, wire.Errorf(wire.NotFound, "there is no game %q; `shadercache games` lists them", name)
}

// isAlikeToPlayers reports whether play and pull would take one name for the other.
func isAlikeToPlayers(a, b string) bool {
	folded := distribution.FoldName(a)
	return folded != "" && folded == distribution.FoldName(b)
}

// namesake returns the name of another game that is like this one, or "".
func (c *catalog) namesake(name string, alike func(a, b string) bool) string {
	name = norm.NFC.String(name)
	for _, g := range c.library() {
		if g.name != name && alike(g.name, name) {
			return g.name
		}
	}
	return ""
}

// named returns the games with these names, or the whole library for none.
func (c *catalog) named(names []string) (games []*game, err error) {
	if len(names) == 0 {
		return c.library(), nil
	}
	for _, name := range names {
		g, err := c.game(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(games, g) {
			games = append(games, g)
		}
	}
	return games, nil
}

// gameOf returns nil for a job that was removed. A running job must ask this, since its game may be renamed.
func (c *catalog) gameOf(id string) *game {
	if j := c.jobs[id]; j != nil {
		return c.games[j.Game]
	}
	return nil
}

// knows reports whether a job has been recorded, even if it was removed since.
func (c *catalog) knows(id string) bool { return c.jobs[id] != nil || c.removed[id] }

func (c *catalog) job(id string) (*job, error) {
	if j := c.jobs[id]; j != nil {
		return j, nil
	}
	if c.removed[id] {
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
