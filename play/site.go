package play

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"shadercache/distribution"
	"shadercache/distribution/pull"
)

const (
	// newsPatience is how long a site may take to say that it has something new. Later news is
	// pulled and warmed while the game runs.
	newsPatience = 150 * time.Millisecond
	// A distant site needs longer just to open a connection. It gets roundTripPatience, but only
	// once in each newsInterval, so that restarting a game stays quick.
	roundTripPatience = time.Second
	newsInterval      = time.Hour
	// sitePatience is for a site's first answer ever, and for each pause in a download.
	sitePatience = 3 * time.Second
)

// A Site says where a game is published.
type Site struct {
	Location string // a URL or a folder; empty for the one given before
	Trust    string // a key's file or fingerprint; empty for the key given before
	Profile  string // of the cache of records; empty for the one given before, or else one that fits
	// AllowOlder is as in pull.Request.
	AllowOlder bool

	Pins pull.Pins
	Open func(location string) (*pull.Source, error)
}

type pulling struct {
	*task
	deadline time.Time // for the site to say that it has news
	first    bool      // this site has not been asked for this game before
	answered atomic.Bool
	hasNews  atomic.Bool
}

// startPull returns nil if the game has no site.
func (s *session) startPull(ctx context.Context) *pulling {
	if s.dir == "" {
		return nil
	}
	before := s.memory.recall()
	location := s.Site.Location
	switch {
	case location == "" && before.Site == "":
		s.note("%s has no site, so this run only captures; --from gives it one.", s.Game)
		return nil
	case location == "":
		location = before.Site
	case !strings.Contains(location, "://"):
		location, _ = filepath.Abs(location) // if empty, it is refused as no folder
	}
	now := time.Now()
	isDue := !s.Now && now.Sub(before.Awaited).Abs() > newsInterval
	p := &pulling{deadline: now.Add(newsPatience), first: location != before.Site}
	if isDue {
		p.deadline = now.Add(roundTripPatience)
	}
	p.task = startTask(func(alive func()) {
		if isDue {
			s.memory.update(func(f *facts) { f.Awaited = now })
		}
		err := s.pull(ctx, location, p, alive)
		unknown, _ := errors.AsType[*pull.UnknownGameError](err)
		switch {
		case err == nil || ctx.Err() != nil:
		case unknown != nil && unknown.Nearest != "":
			s.note("The site has no pipelines for %s. Did you mean %q?", s.Game, unknown.Nearest)
		case errors.Is(err, pull.ErrNotPublished) && unknown == nil && !p.answered.Load():
			s.note("The site has no pipelines for %s, and no list of games. Check the address given with --from.", s.Game)
		case errors.Is(err, pull.ErrNotPublished):
			s.note("The site has no pipelines for %s.", s.Game)
		default:
			s.note("Nothing was pulled: %v.", err)
		}
	}, &s.voice)
	return p
}

// awaitNews reports whether the site has something new, which has then been pulled if all went well.
func (s *session) awaitNews(ctx context.Context, p *pulling) bool {
	if p == nil {
		return false
	}
	patience := time.Until(p.deadline)
	if p.first || p.hasNews.Load() {
		patience = sitePatience
	}
	if !p.await(ctx, patience, sitePatience) && ctx.Err() == nil && (p.first || p.hasNews.Load()) {
		s.note("The site is slow to answer, so the pull goes on while you play.")
	}
	return p.hasNews.Load()
}

func (p *pulling) isUnderWay() bool { return p != nil && !p.isDone() }

// bringsNews waits for the pull to end.
func (p *pulling) bringsNews() bool {
	<-p.done
	return p.hasNews.Load()
}

// finishPull gives a download a moment more. One that is cut off resumes next time.
func (s *session) finishPull(ctx context.Context, p *pulling) {
	switch {
	case !p.isUnderWay():
	case p.answered.Load():
		ctx, cancel := context.WithTimeout(ctx, partingPatience)
		defer cancel()
		p.await(ctx, partingPatience, partingPatience)
	default:
		s.note("The site has not answered.")
	}
}

// pull shows signs of life only if there is news. Without any it still checks the files, and
// repairs one that is damaged.
func (s *session) pull(ctx context.Context, location string, p *pulling, alive func()) error {
	source, key, err := s.connect(ctx, location)
	if err != nil {
		return err
	}
	catalog := sync.OnceValue(func() *pull.Catalog { return source.Catalog(ctx, key) })
	offer, err := s.findGame(ctx, source, key, catalog)
	if err != nil {
		return err
	}
	p.answered.Store(true)
	s.rememberSite(location, key)
	s.pin(source, key)

	var requests []pull.Request
	news := !offer.Published.Equal(s.memory.recall().Published)
	want := func(cache *distribution.Cache, path string) {
		info, err := os.Stat(path)
		news = news || err != nil || info.Size() != cache.File.Size
		requests = append(requests, pull.Request{Game: offer.Game, Profile: cache.Profile, Contract: cache.Contract, Out: path, Trust: key})
	}
	if isWorthPulling(offer.Captures, s.capturedCache()) {
		want(offer.Captures, s.capturedCache())
	}
	records := s.chooseRecords(offer.Records, func() {
		p.hasNews.Store(true)
		s.identify(ctx, alive)
	})
	if isWorthPulling(records, s.recordsCache()) {
		want(records, s.recordsCache())
	}
	if len(requests) == 0 {
		return pull.ErrNotPublished
	}
	if len(offer.Compiled) > 0 && (news || s.memory.recall().Drivers != driversStamp(s.Device)) {
		p.hasNews.Store(true)
		s.identify(ctx, alive)
	}
	device := s.memory.recall().Device
	compiled := offer.Compiled[device.Profile()]
	if compiled != nil {
		want(compiled, s.compiledCache(device))
	}
	if news {
		p.hasNews.Store(true)
		alive()
	}
	if doubt := catalog().Doubt(offer.Listed); doubt != "" && ctx.Err() == nil {
		s.note("Warning: %s.", doubt)
	}
	for _, r := range requests {
		r.Catalog, r.AllowOlder = catalog(), s.Site.AllowOlder
		r.Progress = func(moved, expected int64) {
			alive()
			s.progress("Pulling, kB", int(moved/1000), int(expected/1000)+1)
		}
		_, failure := source.Pull(ctx, r)
		if failure == nil && offer.Compiled[r.Profile] == nil { // only play knows whether that is still the device's
			_ = pull.Subscriptions(s.DataDir).Put(source.Subscription(&r)) // the next play pulls it anyway
		}
		err = cmp.Or(err, failure)
	}
	if err == nil {
		s.memory.update(func(f *facts) { f.Published = offer.Published })
		s.dropCompiled(compiled)
	}
	return err
}

// isWorthPulling takes a cache with no pipeline only in place of an older one, whose pipelines the
// host has taken back. The cache may be nil.
func isWorthPulling(cache *distribution.Cache, path string) bool {
	_, err := os.Stat(path)
	return cache != nil && (cache.Pipelines > 0 || err == nil)
}

func (s *session) pin(source *pull.Source, key ed25519.PublicKey) {
	warning, err := s.Site.Pins.Pin(source, key)
	if warning != "" {
		s.note("Warning: %s.", warning)
	}
	if err != nil {
		s.note("The key was not pinned: %v.", err)
	}
}

// findGame asks for the list only if the name needs it, since news must come within one round trip.
func (s *session) findGame(ctx context.Context, source *pull.Source, key ed25519.PublicKey, catalog func() *pull.Catalog) (pull.Offer, error) {
	game := s.publishedName()
	offer, err := source.Offer(ctx, game, key)
	if offer.Withdrawn || errors.Is(err, pull.ErrNotPublished) || errors.Is(err, pull.ErrDenied) {
		if listed := catalog().Name(s.Game); listed != game {
			game = listed
			offer, err = source.Offer(ctx, game, key)
		}
		err = catalog().ExplainAbsence(game, err)
	}
	if err != nil {
		return offer, err
	}
	if offer.Game != s.publishedName() {
		s.dropCaches()
	}
	s.memory.update(func(f *facts) { f.Game = offer.Game })
	return offer, nil
}

// dropCaches deletes those of the game's former spelling, which a pull would not replace.
func (s *session) dropCaches() {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".cache" {
			_ = os.Remove(filepath.Join(s.dir, file.Name())) // the pull names one that is in its way
		}
	}
}

// publishedName is the site's spelling of the game, once that is known.
func (s *session) publishedName() string {
	if s.memory == nil {
		return s.Game
	}
	return cmp.Or(s.memory.recall().Game, s.Game)
}

// connect remembers a site that has yet to answer only if none has served the game, since its address may be a slip.
func (s *session) connect(ctx context.Context, location string) (*pull.Source, ed25519.PublicKey, error) {
	source, err := s.Site.Open(location)
	if err != nil {
		return nil, nil, err
	}
	before := s.memory.recall()
	key, err := s.trustedKey(ctx, source, location)
	if err != nil {
		if before.Published.IsZero() && distribution.IsFingerprint(s.Site.Trust) {
			s.memory.update(func(f *facts) { f.Site, f.Key, f.Fingerprint = location, nil, s.Site.Trust })
		}
		return nil, nil, err
	}
	if before.Published.IsZero() || before.Site == location {
		s.rememberSite(location, key)
	}
	return source, key, nil
}

func (s *session) rememberSite(location string, key ed25519.PublicKey) {
	s.memory.update(func(f *facts) { f.Site, f.Key, f.Fingerprint = location, key, "" })
}

func (s *session) trustedKey(ctx context.Context, source *pull.Source, location string) (ed25519.PublicKey, error) {
	before := s.memory.recall()
	key, err := s.Site.Pins.Key(source)
	switch {
	case s.Site.Trust != "":
		return source.Key(ctx, s.Site.Trust, key, before.Key)
	case !errors.Is(err, pull.ErrNotPinned):
		return key, err
	case before.Site == location && len(before.Key) == ed25519.PublicKeySize:
		return before.Key, nil
	case before.Site == location && before.Fingerprint != "":
		return source.Key(ctx, before.Fingerprint)
	}
	return nil, fmt.Errorf("%w; give the publisher's fingerprint or KEY.pub with --trust", err)
}
