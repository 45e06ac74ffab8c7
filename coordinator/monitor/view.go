package monitor

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"shadercache/coordinator/library"
	"shadercache/coordinator/wire"
)

// How many rows a list shows at a time.
const (
	shortList = 10 // jobs and workers, which stand above everything else
	longList  = 25
	examples  = 5 // of a cause, until all are asked for
)

// A view is what the template shows.
type view struct {
	Address    address
	Status     wire.Status
	Throughput throughput
	Threads    int
	Space      space

	Jobs     excerpt[wire.Job]
	Workers  excerpt[wire.Worker]
	Games    excerpt[*library.GameOverview]
	Captures excerpt[*library.GameOverview]
	Compiled excerpt[compiledGame]

	Chosen                 string // the game whose causes are shown, or "" for all
	Unknown                bool   // there is no such game
	Refusals, DriverCauses causeList
}

// space compares the games' modules as they are stored with a plain file for each shader and profile.
type space struct{ Stored, Plain int64 }

func (s space) Saved() int64 { return max(0, s.Plain-s.Stored) }

// Percent rounds down, so that it never claims everything.
func (s space) Percent() int64 { return 100 * s.Saved() / max(s.Plain, 1) }

type compiledGame struct {
	Game  string
	Cache wire.Compiled
}

type causeList struct {
	Subject          string // "shader" or "pipeline"
	Declined, Failed int
	Rows             excerpt[causeRow]
}

type causeRow struct {
	*cause
	Listed excerpt[subject]
	All    string // a link that lists all its subjects, if these are only examples
	Open   bool
}

func newView(a address, overview *library.Overview, rate throughput) *view {
	v := &view{Address: a, Status: overview.Status, Throughput: rate, Chosen: norm.NFC.String(a.Get("game"))}
	v.Jobs = excerptOf(liveFirst(v.Status.Jobs), shortList, a, "jobs")
	v.Workers = excerptOf(v.Status.Workers, shortList, a, "workers")
	for _, w := range v.Status.Workers {
		v.Threads += w.Threads
	}
	v.Space.Stored = overview.UsedModuleBytes
	for _, g := range overview.Games {
		for _, profile := range g.Profiles {
			v.Space.Plain += profile.SPIRVBytes
		}
	}
	v.listGames(overview.Games)

	chosen := overview.Games
	if v.Chosen != "" {
		chosen = filter(chosen, func(g *library.GameOverview) bool { return g.Name == v.Chosen })
		v.Unknown = len(chosen) == 0
	}
	v.Refusals = listCauses(tallyCauses(chosen, shaderCauses), a, "shader", "refusals")
	v.DriverCauses = listCauses(tallyCauses(chosen, driverCauses), a, "pipeline", "uncompiled")
	return v
}

func (v *view) listGames(all []*library.GameOverview) {
	sought := strings.ToLower(norm.NFC.String(strings.TrimSpace(v.Address.Get("find"))))
	games := filter(all, func(g *library.GameOverview) bool { return strings.Contains(strings.ToLower(g.Name), sought) })
	sortGames(games, v.Address.Get("order"))
	v.Games = excerptOf(games, longList, v.Address, "games")

	captured := filter(games, func(g *library.GameOverview) bool { return len(g.Variants) > 0 })
	v.Captures = excerptOf(captured, shortList, v.Address, "captures")

	var compiled []compiledGame
	for _, g := range games {
		for _, cache := range g.Compiled {
			compiled = append(compiled, compiledGame{g.Name, cache})
		}
	}
	v.Compiled = excerptOf(compiled, shortList, v.Address, "compiled")
}

func filter(games []*library.GameOverview, keep func(*library.GameOverview) bool) []*library.GameOverview {
	return slices.DeleteFunc(slices.Clone(games), func(g *library.GameOverview) bool { return !keep(g) })
}

// sortGames orders names as people do: "élan" before "Zone", and "Part 2" before "Part 10".
func sortGames(games []*library.GameOverview, order string) {
	names := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(games, func(a, b *library.GameOverview) int {
		switch {
		case order == "shaders" && mostShaders(a) != mostShaders(b):
			return cmp.Compare(mostShaders(b), mostShaders(a))
		case order == "updated" && !a.Updated.Equal(b.Updated):
			return b.Updated.Compare(a.Updated)
		}
		return names.CompareString(a.Name, b.Name)
	})
}

func shadersIn(p wire.GameProfile) int { return p.Built + p.Refused + p.Failed + p.Unbuilt }

func mostShaders(g *library.GameOverview) (most int) {
	for _, p := range g.Profiles {
		most = max(most, shadersIn(p))
	}
	return most
}

func listCauses(t tally, a address, subjectName, listName string) causeList {
	rows := make([]causeRow, len(t.Causes))
	for i, c := range t.Causes {
		rows[i] = causeRow{cause: c, Open: a.Get("cause") == c.Key}
		if rows[i].Open {
			rows[i].Listed = excerptOf(c.Subjects, longList, a, "shaders")
			continue
		}
		rows[i].Listed.Shown = c.Subjects[:min(len(c.Subjects), examples)]
		if len(c.Subjects) > examples {
			rows[i].All = a.With("cause", c.Key, "shaders", "")
		}
	}
	return causeList{Subject: subjectName, Declined: t.Declined, Failed: t.Failed, Rows: excerptOf(rows, longList, a, listName)}
}

// liveFirst puts unfinished jobs in the order in which they get workers, before those that have ended.
func liveFirst(newestFirst []wire.Job) []wire.Job {
	var live, ended []wire.Job
	for _, j := range newestFirst {
		if j.State.Ended() {
			ended = append(ended, j)
		} else {
			live = append(live, j)
		}
	}
	slices.Reverse(live)
	return append(live, ended...)
}
