package pull

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"time"

	"golang.org/x/text/unicode/norm"

	"shadercache/distribution"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/compiledcache"
	"shadercache/translator/contract"
)

// An Offer is what a source has for a game.
type Offer struct {
	Game      string
	Published time.Time
	Listed    bool // as in the manifest
	Withdrawn bool
	// Captures is nil if there is none that this program can read.
	Captures *distribution.Cache
	// Records has the caches of translated shaders, by profile.
	Records map[string]*distribution.Cache
	// Compiled has a cache for each device, by warm.Device.Profile.
	Compiled map[string]*distribution.Cache
}

// Offer takes one request, and writes nothing.
func (s *Source) Offer(ctx context.Context, game string, trust ed25519.PublicKey) (Offer, error) {
	game = norm.NFC.String(game)
	signed, err := (&downloader{source: s, game: game, readOnly: true}).manifest(ctx)
	if err != nil {
		return Offer{}, err
	}
	manifest, err := distribution.Verify(signed, trust, game)
	if err != nil {
		return Offer{}, fmt.Errorf("%s: %w", s, err)
	}
	offer := Offer{
		Game: game, Published: manifest.Published, Listed: manifest.Listed, Withdrawn: len(manifest.Caches) == 0,
		Records: map[string]*distribution.Cache{}, Compiled: map[string]*distribution.Cache{},
	}
	for _, cache := range manifest.Caches {
		switch {
		case cache.Format != cachefile.Format:
		case compiledcache.Is(cache.Info(game)):
			offer.Compiled[cache.Profile] = &cache
		case cache.Contract != contract.Version:
		case cache.Profile == capturecache.Profile:
			offer.Captures = &cache
		default:
			offer.Records[cache.Profile] = &cache
		}
	}
	return offer, nil
}
