package play

import (
	"errors"
	"io"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/distribution"
	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/translator/contract"
)

// maxSiblings bounds the time that warming takes, since siblings mostly repeat each other's pipelines.
const maxSiblings = 3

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

// variantsToWarm returns the likeliest variants, and then their most used siblings, which differ only
// in extensions. Otherwise one short run with the player's own list would hide all that others have captured.
func (c *captured) variantsToWarm(last facts, command []string) []contract.ID {
	var all, siblings []contract.ID
	for _, g := range c.Groups() {
		all = append(all, g.Variant)
	}
	chosen := c.likeliestVariants(all, last, command)
	for _, other := range all {
		isSibling := func(id contract.ID) bool { return c.variant(id).DiffersOnlyInExtensions(c.variant(other)) }
		if len(siblings) < maxSiblings && !slices.Contains(chosen, other) && slices.ContainsFunc(chosen, isSibling) {
			siblings = append(siblings, other)
		}
	}
	return slices.Concat(chosen, siblings)
}

// variant returns the zero Variant for one that is damaged, which warming reports.
func (c *captured) variant(id contract.ID) *capture.Variant {
	if object, err := c.Object(id); err == nil {
		if v, err := object.Variant(); err == nil {
			return v
		}
	}
	return new(capture.Variant)
}

// likeliestVariants returns those of the player's last run. If the cache has none of them, it returns
// the one that was nearest to that run, or else the most used, preferring a program that the command names.
func (c *captured) likeliestVariants(all []contract.ID, last facts, command []string) []contract.ID {
	for _, wanted := range [][]contract.ID{last.Variants, {last.Nearest}} {
		found := slices.DeleteFunc(slices.Clone(all), func(v contract.ID) bool { return !slices.Contains(wanted, v) })
		if len(found) > 0 {
			return found
		}
	}
	for _, names := range []func(string, *capture.Variant) bool{namesExecutable, namesApplication} {
		if i := slices.IndexFunc(all, func(v contract.ID) bool { return isNamedIn(command, c.variant(v), names) }); i >= 0 {
			return all[i : i+1]
		}
	}
	return all[:min(len(all), 1)]
}

// isNamedIn looks at every word, since the program may follow another, such as wine or gamescope.
func isNamedIn(command []string, v *capture.Variant, names func(file string, v *capture.Variant) bool) bool {
	return slices.ContainsFunc(command, func(word string) bool { return names(word[strings.LastIndexAny(word, `/\`)+1:], v) })
}

func namesExecutable(file string, v *capture.Variant) bool {
	return v.Executable != "" && strings.EqualFold(file, v.Executable)
}

// namesApplication is for Fossilize's own captures, which have only the name that a program gives
// Vulkan. It compares first words, as those of "dolphin-emu-nogui" and "Dolphin Emulator".
func namesApplication(file string, v *capture.Variant) bool {
	firstWord := func(name string) string {
		word, _, _ := strings.Cut(distribution.FoldName(name), " ")
		return word
	}
	return firstWord(file) != "" && firstWord(file) == firstWord(v.Application)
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
