package main

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/distribution"
	"shadercache/distribution/pull"
)

// A puller does one command's pulls from one site.
type puller struct {
	*app
	source  *pull.Source
	key     ed25519.PublicKey
	catalog *pull.Catalog

	warned     bool
	downloaded int64
}

func (a *app) newPuller(ctx context.Context, source *pull.Source, trust string) (*puller, error) {
	key, err := a.trustedKey(ctx, source, trust)
	if err != nil {
		return nil, err
	}
	return &puller{app: a, source: source, key: key, catalog: source.Catalog(ctx, key)}, nil
}

func (p *puller) needList() (*distribution.List, error) {
	if errors.Is(p.catalog.Err, pull.ErrNoList) {
		return nil, fmt.Errorf("%w; pull them by name, or ask its host to run `shadercache renew`", p.catalog.Err)
	}
	p.warn(p.catalog.Doubt(false))
	return p.catalog.List, p.catalog.Err
}

func (p *puller) warn(doubt string) {
	if doubt != "" && !p.warned {
		p.warned = true
		p.progress.note("warning: %s", printable(doubt))
	}
}

// pin follows anything that the key has been seen to sign.
func (p *puller) pin(dryRun bool) {
	pins, ok := p.pins()
	if !ok || dryRun {
		return
	}
	warning, err := pins.Pin(p.source, p.key)
	if warning != "" {
		p.progress.note("warning: %s", warning)
	}
	if err != nil {
		p.progress.note("warning: the key was not pinned: %v", err)
	}
}

func (p *puller) subscribe(r pull.Request) {
	if r.DryRun {
		return
	}
	r.Trust = p.key
	if err := pull.Subscriptions(string(p.settings.DataDir)).Put(p.source.Subscription(&r)); err != nil {
		p.progress.note("warning: a pull with no arguments will not repeat this one: %v", err)
	}
}

func (p *puller) unsubscribe(r pull.Request) {
	if r.DryRun {
		return
	}
	if err := pull.Subscriptions(string(p.settings.DataDir)).Delete(p.source.Subscription(&r)); err != nil {
		p.progress.note("warning: a pull with no arguments will still repeat the earlier pull of %s: %v", r.Out, err)
	}
}

func (p *puller) list(dryRun bool) error {
	list, err := p.needList()
	if err != nil {
		return err
	}
	p.pin(dryRun)
	return show(p.app, list, func(w io.Writer) { describeList(w, list) })
}

// pullAll passes over a game that lacks the profile which was asked for. A file follows its latest
// pull: this takes over each one, except those that have been pulled alone since the folder was.
func (p *puller) pullAll(ctx context.Context, r pull.Request, pulledAlone map[string]bool) error {
	list, err := p.needList()
	if err != nil {
		return err
	}
	var games []string
	for _, g := range list.Games {
		if r.Profile == "" || slices.ContainsFunc(g.Caches, func(c distribution.ListedCache) bool { return c.Profile == r.Profile }) {
			games = append(games, g.Game)
		}
	}
	if len(games) == 0 {
		return fmt.Errorf("%s has no game to pull; --list shows what it has", p.source)
	}
	if info, err := os.Stat(r.Out); err == nil && !info.IsDir() {
		return usageError("--out must be a folder for --all, and %s is a file", r.Out)
	}
	owners := fileOwners{}
	return p.eachGame(ctx, games, func(game string) error {
		one := r
		one.Game, one.Out = game, filepath.Join(r.Out, pull.FileName(game))
		if err := owners.claim(one.Out, game); err != nil {
			return err
		}
		if pulledAlone[one.Out] {
			return nil
		}
		if err := p.pullOne(ctx, one); err != nil {
			return err
		}
		p.unsubscribe(one)
		p.subscribe(r) // to the folder, so that later games come too
		return nil
	})
}

func (p *puller) pullGames(ctx context.Context, r pull.Request, names []string) error {
	var games []string
	for _, name := range names {
		if game := p.catalog.Name(name); !slices.Contains(games, game) {
			games = append(games, game)
		}
	}
	paths, err := cachePaths(r.Out, games, len(names) > 1)
	if err != nil {
		return err
	}
	return p.eachGame(ctx, games, func(game string) error {
		r.Game, r.Out = game, paths[game]
		if err := p.pullOne(ctx, r); err != nil {
			return err
		}
		p.subscribe(r)
		return nil
	})
}

func (p *puller) pullOne(ctx context.Context, r pull.Request) error {
	r.Trust, r.Catalog = p.key, p.catalog
	r.Progress = func(moved, expected int64) {
		p.progress.update("Pulling "+printable(r.Game)+", kB", int(moved/1000), int(expected/1000)+1)
	}
	result, err := p.source.Pull(ctx, r)
	if err != nil {
		return err
	}
	p.warn(result.Doubt)
	p.pin(r.DryRun)
	p.downloaded += result.Bytes
	shown := pullResult{result, r.DryRun}
	return show(p.app, shown, shown.describe)
}

// cachePaths returns the file of each game.
func cachePaths(out string, games []string, several bool) (map[string]string, error) {
	info, err := os.Stat(out)
	switch {
	case !several && (err != nil || !info.IsDir()) && !os.IsPathSeparator(out[len(out)-1]):
		return map[string]string{games[0]: out}, nil
	case err == nil && !info.IsDir():
		return nil, usageError("--out must be a folder for several games, and %s is a file", out)
	}
	paths, owners := map[string]string{}, fileOwners{}
	for _, game := range games {
		paths[game] = filepath.Join(out, pull.FileName(game))
		if err := owners.claim(paths[game], game); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// fileOwners has the game of each path, in lower case.
type fileOwners map[string]string

func (o fileOwners) claim(path, game string) error {
	folded := strings.ToLower(path)
	if other, taken := o[folded]; taken {
		return usageError("%q and %q would share a file on some systems: pull each to a file of its own", other, game)
	}
	o[folded] = game
	return nil
}
