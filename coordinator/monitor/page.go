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
	"net/url"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"shadercache/coordinator/library"
	"shadercache/coordinator/wire"
)

// A Source is a coordinator.
type Source interface {
	Status() wire.Status
	Overview() (*library.Overview, error)
	Finished() int64
}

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
			"bytes":     func(n int64) string { return humanize.Bytes(uint64(max(n, 0))) },
			"ago":       humanize.Time,
			"took":      took,
			"shadersIn": shadersIn,
			"minus":     func(a, b int) int { return a - b },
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
}

// NewPage measures throughput until ctx ends.
func NewPage(ctx context.Context, source Source) *Page {
	p := &Page{source: source}
	go p.meter.watch(ctx, source.Finished)
	return p
}

// Write sends the page. The query chooses which part of each list it shows.
func (p *Page) Write(w http.ResponseWriter, query url.Values) error {
	overview, err := p.source.Overview()
	if err != nil {
		return err
	}
	v := newView(address(query), overview, p.meter.throughput())
	var page bytes.Buffer
	if err := layout().Execute(&page, v); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; "+
		"connect-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'", digest(style), digest(script)))
	if v.Unknown {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = page.WriteTo(w) // a client that has gone needs no answer
	return nil
}
