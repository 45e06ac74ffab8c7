package play

import (
	"errors"
	"io"
	"slices"
	"strings"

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
// the one that was nearest to that run, or else the most used, preferring a program that the command names.
func (c *captured) variantsToWarm(last facts, command []string) []contract.ID {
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
	if i := slices.IndexFunc(all, func(v contract.ID) bool { return c.isNamedIn(command, v) }); i >= 0 {
		return all[i : i+1]
	}
	return all[:min(len(all), 1)]
}

// isNamedIn looks at every word, since the program may follow another, such as wine or gamescope.
func (c *captured) isNamedIn(command []string, id contract.ID) bool {
	object, err := c.Object(id)
	if err != nil {
		return false
	}
	variant, err := object.Variant()
	if err != nil || variant.Executable == "" {
		return false
	}
	return slices.ContainsFunc(command, func(word string) bool {
		return strings.EqualFold(word[strings.LastIndexAny(word, `/\`)+1:], variant.Executable)
	})
}

// match counts the used pipelines that the warmed variants have, and names the variant that has most of them.
func (c *captured) match(used map[contract.ID]bool, warmed []contract.ID) (known int, nearest contract.ID) {
	found, most := map[contract.ID]bool{}, 0
	for _, g := range c.Groups() {
		shared, isWarmed := 0, slices.Contains(warmed, g.Variant)
		for _, place := range g.Pipelines {
			pipeline, err := c.Pipeline(place)
			if id := pipeline.ID(); err == nil && used[id] {
				shared++
				if isWarmed {
					found[id] = true
				}
			}
		}
		if shared > most {
			most, nearest = shared, g.Variant
		}
	}
	return len(found), nearest
}
