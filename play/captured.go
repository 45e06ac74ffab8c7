package play

import (
	"errors"
	"io"
	"slices"

	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/translator/contract"
)

// A captured is the game's cache of captures.
type captured struct {
	*capturecache.Cache
	io.Closer
}

func openCaptured(path string) (*captured, error) {
	mapping, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	file, err := cachefile.Parse(mapping.Data)
	if err != nil {
		return nil, errors.Join(err, mapping.Close())
	}
	cache, ok := capturecache.Open(file)
	if !ok {
		return nil, errors.Join(errors.New("it holds no captures"), mapping.Close())
	}
	return &captured{cache, mapping}, nil
}

// variantsToWarm returns those of the player's last run. If the cache has none of them, it returns
// the one that was nearest to that run, or else the most used.
func (c *captured) variantsToWarm(last facts) []contract.ID {
	var all []contract.ID
	for _, g := range c.Groups() {
		all = append(all, g.Variant)
	}
	for _, wanted := range [][]contract.ID{last.Variants, {last.Nearest}} {
		found := slices.DeleteFunc(slices.Clone(all), func(v contract.ID) bool { return !slices.Contains(wanted, v) })
		if len(found) > 0 {
			return found
		}
	}
	return all[:min(len(all), 1)]
}

// match counts the used pipelines that the cache has, and names the variant that has most of them.
func (c *captured) match(used map[contract.ID]bool) (known int, nearest contract.ID) {
	found, most := map[contract.ID]bool{}, 0
	for _, g := range c.Groups() {
		shared := 0
		for _, place := range g.Pipelines {
			pipeline, err := c.Pipeline(place)
			if id := pipeline.ID(); err == nil && used[id] {
				found[id] = true
				shared++
			}
		}
		if shared > most {
			most, nearest = shared, g.Variant
		}
	}
	return len(found), nearest
}
