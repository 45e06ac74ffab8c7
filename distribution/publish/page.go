package publish

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"shadercache/distribution"
	"shadercache/storage/blob"
	"shadercache/storage/capturecache"
	"shadercache/storage/compiledcache"
)

// pageMark tells our page from one that the host has written.
const pageMark = `<meta name="generator" content="shadercache">`

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New(distribution.PageKey).Funcs(template.FuncMap{
	"bytes": func(n int64) string { return humanize.Bytes(uint64(n)) },
	"count": func(n int, thing string) string {
		return humanize.Comma(int64(n)) + " " + english.PluralWord(n, thing, "")
	},
	"date":       func(t time.Time) string { return t.Format(time.DateOnly) },
	"id":         distribution.GameID,
	"argument":   gameArgument,
	"warms":      hasPipelines,
	"loads":      hasTranslations,
	"translated": isTranslated,
}).Parse(pageSource))

// writePage reports false if it has left alone the host's own page, or another key's. New players trust
// the key that the page names, so a publish with the wrong one must not replace it.
func (p *Publisher) writePage(ctx context.Context, list *distribution.List, fingerprint string) (bool, error) {
	old, err := p.Store.Get(ctx, distribution.PageKey)
	isOurs := bytes.Contains(old, []byte(pageMark)) && (p.NewKey || bytes.Contains(old, []byte(fingerprint)))
	if err == nil && !isOurs {
		return false, nil
	}
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return false, err
	}
	var page bytes.Buffer
	err = pageTemplate.Execute(&page, struct {
		*distribution.List
		Fingerprint string
	}{list, fingerprint})
	if err != nil {
		return false, err
	}
	return true, p.Store.Put(ctx, distribution.PageKey, page.Bytes())
}

func hasPipelines(game distribution.ListedGame) bool {
	return slices.ContainsFunc(game.Caches, func(c distribution.ListedCache) bool { return c.Pipelines > 0 })
}

func isTranslated(cache distribution.ListedCache) bool {
	return cache.Profile != capturecache.Profile && !compiledcache.IsProfile(cache.Profile)
}

func hasTranslations(game distribution.ListedGame) bool {
	return slices.ContainsFunc(game.Caches, isTranslated)
}

// All else means nothing between double quotes, to sh, fish, PowerShell and cmd alike.
var unsafeInQuotes = regexp.MustCompile(`^-+|[^\pL\pN\pM .,:'&()+_-]+`)

// gameArgument names a game in a command that players paste. No quoting is safe in every shell, so
// it leaves out what is not. If the list would not find the game by the rest, it gives the game's id.
func gameArgument(list *distribution.List, game string) string {
	safe := strings.TrimLeft(strings.Join(strings.Fields(unsafeInQuotes.ReplaceAllString(game, " ")), " "), "- ")
	if found, ok := list.Find(safe); !ok || found != game {
		return distribution.GameID(game)
	}
	return `"` + safe + `"`
}

var plainURL = regexp.MustCompile(`^https?://[A-Za-z0-9][A-Za-z0-9._~:/%+-]*$`)

// CheckURL refuses an address that would need quotes in the page's commands, or would show a secret there.
func CheckURL(url string) error {
	if url != "" && !plainURL.MatchString(url) {
		return errors.New("it must be an http:// or https:// address with no password or query, and %XX for any space or sign")
	}
	return nil
}
