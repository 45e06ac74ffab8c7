package library

import (
	"cmp"
	"context"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A guessedEntry is one of a console shader's modules.
type guessedEntry struct {
	wire.GuessedShader
	state []byte
	row   int
}

// guesses returns a game's console shaders that have no module without a guess, in the order of
// their ids. Guards are in reflection, so it reads the packs.
func (s snapshot) guesses(ctx context.Context, store blob.Store, g *game, p *wire.Profile) ([]wire.GuessedShader, error) {
	if p.Captured || p.External != nil {
		return nil, nil
	}
	var entries []*guessedEntry
	inPack := map[*index.Object][]*guessedEntry{}
	s.walk(g, g.submissions(), p, func(f *finding) {
		if f.ISA.IsConsole() && f.module.Pack != nil {
			e := &guessedEntry{wire.GuessedShader{ID: f.ID, Stage: f.Stage, Name: string(f.Name)}, slices.Clone(f.State), f.result.Row}
			entries, inPack[f.result.Pack] = append(entries, e), append(inPack[f.result.Pack], e)
		}
	})
	for o, list := range inPack {
		if err := withPack(ctx, store, o, func(r *pack.Reader) error { return readGuesses(r, list) }); err != nil {
			return nil, err
		}
	}

	type lookup struct {
		id    contract.ID
		stage contract.Stage
	}
	var shaders []wire.GuessedShader
	numbered := map[lookup]int{}
	for _, e := range entries {
		key := lookup{e.ID, e.Stage}
		if _, ok := numbered[key]; !ok {
			numbered[key] = len(shaders)
			shaders = append(shaders, e.GuessedShader)
		}
		best := &shaders[numbered[key]]
		best.Name = cmp.Or(best.Name, e.Name)
		if len(e.Guesses) < len(best.Guesses) {
			best.Guesses = e.Guesses
		}
	}
	return slices.DeleteFunc(shaders, func(s wire.GuessedShader) bool { return len(s.Guesses) == 0 }), nil
}

func readGuesses(r *pack.Reader, entries []*guessedEntry) error {
	var reflection contract.Reflection
	var given console.State
	for _, e := range entries {
		detail, err := r.Detail(e.row)
		if err != nil {
			return err
		}
		if err := cmp.Or(reflection.UnmarshalBinary(detail), given.UnmarshalBinary(e.state)); err != nil {
			return wire.Errorf(wire.Broken, "shader %v: %v", e.ID, err)
		}
		e.Guesses = reflection.Plan().Guesses(&given)
	}
	return nil
}

func groupGuesses(profile string, shaders []wire.GuessedShader, examples int) (groups []wire.GuessGroup) {
	numbered := map[string]int{}
	for _, shader := range shaders {
		var keys []console.StateKey
		for _, guess := range shader.Guesses {
			keys = append(keys, guess.Key)
		}
		keys = slices.Compact(keys)
		name := string(keys)
		if _, ok := numbered[name]; !ok {
			numbered[name] = len(groups)
			groups = append(groups, wire.GuessGroup{Profile: profile, Keys: keys})
		}
		group := &groups[numbered[name]]
		group.Count++
		if group.Count <= examples {
			shader.Name = cmp.Or(shader.Name, fromPlayLog)
			group.Shaders = append(group.Shaders, shader)
		}
	}
	slices.SortStableFunc(groups, func(a, b wire.GuessGroup) int { return cmp.Compare(b.Count, a.Count) })
	return groups
}
