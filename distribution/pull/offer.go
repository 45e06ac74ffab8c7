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
)

// An Offer is what a source has for a game.
type Offer struct {
	Game      string
	Published time.Time
	Listed    bool // as in the manifest
	// Either is nil if there is none that this program can read.
	Captures, Records *distribution.Cache
	// Compiled has a cache for each device, by warm.Device.Profile.
	Compiled map[string]*distribution.Cache
}

// Offer takes one request, and writes nothing. The profile is that of the translated shaders, and
// defaults as in a Request.
func (s *Source) Offer(ctx context.Context, game, profile string, trust ed25519.PublicKey) (Offer, error) {
	game = norm.NFC.String(game)
	signed, err := (&downloader{source: s, game: game, readOnly: true}).manifest(ctx)
	if err != nil {
		return Offer{}, err
	}
	manifest, err := distribution.Verify(signed, trust, game)
	if err != nil {
		return Offer{}, fmt.Errorf("%s: %w", s, err)
	}
	offer := Offer{Game: game, Published: manifest.Published, Listed: manifest.Listed, Compiled: map[string]*distribution.Cache{}}
	for i, cache := range manifest.Caches {
		if compiledcache.Is(cache.Info(game)) && cache.Format == cachefile.Format {
			offer.Compiled[cache.Profile] = &manifest.Caches[i]
		}
	}
	offer.Captures, _ = choose(&Request{Profile: capturecache.Profile}, manifest, nil) // its only error is that there is none
	records, _ := choose(&Request{Profile: profile}, manifest, nil)
	if records != nil && records.Profile != capturecache.Profile && offer.Compiled[records.Profile] == nil {
		offer.Records = records
	}
	return offer, nil
}
