// Package monitor shows a coordinator to people, as one page, and to Prometheus.
package monitor

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"shadercache/coordinator/wire"
)

// A Source is a coordinator.
type Source interface {
	Status() wire.Status
	Finished() int64
}

// A Library is a coordinator's games. Its answers may take a walk of all their shaders.
type Library interface {
	Games() []wire.Game
	Report(game, profile string, examples int) (wire.GameReport, error)
}

// The page lists this many of each, and counts the rest.
const (
	maxJobs    = 20
	maxWorkers = 24
	maxCauses  = 100
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string

	layout = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{
			"number": func(n int) string { return humanize.Comma(int64(n)) },
			"large":  humanize.Comma,
			"count": func(n int, thing string) string {
				return humanize.Comma(int64(n)) + " " + english.PluralWord(n, thing, "")
			},
			"bytes":  func(n int64) string { return humanize.Bytes(uint64(max(n, 0))) },
			"ago":    humanize.Time,
			"took":   took,
			"digest": func(parts ...string) string { return digest(fmt.Sprintf("%q", parts)) },
			// These go in as they are, so that they match their hashes in the policy.
			"style":  func() template.HTML { return template.HTML("<style>" + style + "</style>") },
			"script": func() template.HTML { return template.HTML("<script>" + script + "</script>") },
		}).Parse(markup))
	})
)

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func took(seconds float64) string {
	if seconds < 60 {
		return fmt.Sprintf("%.1f s", seconds)
	}
	return (time.Duration(seconds) * time.Second).String()
}

// A Page is safe for concurrent use.
type Page struct {
	source Source
	meter  meter
	survey survey
}

// NewPage measures throughput until ctx ends.
func NewPage(ctx context.Context, source Source, library Library) *Page {
	p := &Page{source: source, survey: survey{library: library}}
	go p.meter.watch(ctx, source.Finished)
	return p
}

// A view is what the template shows.
type view struct {
	Status     wire.Status
	Throughput throughput
	Games      []wire.GameReport
	Threads    int
	// Plain is what the games' modules would take as a file for each shader and profile.
	Plain, Saved int64

	Chosen  string // the game whose refusals are shown, or "" for all
	Unknown bool   // there is no such game
	Refused int

	Jobs    excerpt[wire.Job]
	Workers excerpt[wire.Worker]
	Causes  excerpt[*cause]
}

type excerpt[T any] struct {
	Shown []T
	More  int
}

func excerptOf[T any](all []T, most int) excerpt[T] {
	return excerpt[T]{all[:min(len(all), most)], max(0, len(all)-most)}
}

// Write sends the page, with the refusals of one game or, given "", of all.
func (p *Page) Write(w http.ResponseWriter, game string) error {
	v := p.view(game)
	var page bytes.Buffer
	if err := layout().Execute(&page, v); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; "+
		"connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'", digest(style), digest(script)))
	if v.Unknown {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = page.WriteTo(w) // a client that has gone needs no answer
	return nil
}

func (p *Page) view(game string) *view {
	v := &view{Games: p.survey.look(), Status: p.source.Status(), Throughput: p.meter.throughput(), Chosen: game}
	for _, g := range v.Games {
		for _, profile := range g.Profiles {
			v.Plain += profile.SPIRVBytes
		}
	}
	v.Saved = max(0, v.Plain-v.Status.Library.ModuleBytes)
	for _, w := range v.Status.Workers {
		v.Threads += w.Threads
	}

	chosen := v.Games
	if i, ok := find(v.Games, game); ok {
		chosen = v.Games[i : i+1]
	} else if game != "" {
		chosen, v.Unknown = nil, true
	}
	causes := gatherCauses(chosen)
	for _, c := range causes {
		v.Refused += c.Count
	}
	v.Jobs, v.Workers, v.Causes = excerptOf(liveFirst(v.Status.Jobs), maxJobs), excerptOf(v.Status.Workers, maxWorkers), excerptOf(causes, maxCauses)
	return v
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

// SavedPercent rounds down, so that it never claims everything.
func (v *view) SavedPercent() int64 { return 100 * v.Saved / max(v.Plain, 1) }
