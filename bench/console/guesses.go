//go:build unix

package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"shadercache/internal/testsupport/consoletest"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// A score counts shaders.
type score struct{ guessed, checked, right int }

func guessesOf(s contract.Shader) ([]consoletest.Guess, error) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	result, err := new(translator.Translator).Translate(&contract.Shader{ISA: s.ISA, Stage: s.Stage, Code: s.Code}, &profile)
	if err != nil {
		return nil, err
	}
	return consoletest.Guesses(result.Reflection.Guards, s.State)
}

// printGuesses translates each program of the corpus without its registers, and counts how
// often the guards then hold for the real ones.
func printGuesses(data string) error {
	sets, keys := map[string]score{}, map[string]score{}
	count := func(scores map[string]score, name string, guesses []consoletest.Guess) {
		s := scores[name]
		s.guessed++
		if slices.ContainsFunc(guesses, func(g consoletest.Guess) bool { return g.Checked != 0 }) {
			s.checked++
			if !slices.ContainsFunc(guesses, func(g consoletest.Guess) bool { return g.Wrong != 0 }) {
				s.right++
			}
		}
		scores[name] = s
	}
	seen := map[contract.ID]bool{}
	var failure error
	err := eachInFolder(filepath.Join(data, "corpus/console"), func(s shader) {
		id := contract.Sum(s.Code)
		if seen[id] {
			return
		}
		seen[id] = true
		guesses, err := guessesOf(s.Shader)
		if err != nil {
			failure = fmt.Errorf("%s: %w", s.name, err)
		}
		count(sets, fmt.Sprint("every guard: ", s.ISA, " ", s.Stage), guesses)
		byKey := map[string][]consoletest.Guess{}
		for _, g := range guesses {
			byKey[g.Key.String()] = append(byKey[g.Key.String()], g)
			if g.Wrong != 0 {
				fmt.Printf("%s: %v[%d] & %#x is guessed as %#x, but is %#x\n", s.name, g.Key, g.Index, g.Checked, g.Value&g.Checked, g.Value&g.Checked^g.Wrong)
			}
		}
		for key, guesses := range byKey {
			count(keys, key, guesses)
		}
	})
	if err := cmp.Or(err, failure); err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "guesses with no state\tprograms\twith registers to check\tright")
	for _, scores := range []map[string]score{sets, keys} {
		for _, name := range slices.Sorted(maps.Keys(scores)) {
			s := scores[name]
			fmt.Fprintf(out, "%s\t%d\t%d\t%d\n", name, s.guessed, s.checked, s.right)
		}
	}
	return out.Flush()
}
