package main

import (
	"fmt"
	"io"
	"strings"

	"shadercache/coordinator/wire"
)

func describeGuesses(w io.Writer, r *wire.GameReport) {
	var groups sections
	for _, group := range r.Guessed {
		groups.add(group.Profile, group.Count, describeGuessGroup(&group))
	}
	groups.write(w, len(r.Profiles))
}

func describeGuessGroup(group *wire.GuessGroup) string {
	var keys []string
	for _, key := range group.Keys {
		keys = append(keys, key.String())
	}
	w := new(strings.Builder)
	fmt.Fprintf(w, "built, but may miss: guessed %s\n", strings.Join(keys, ", "))
	for _, shader := range group.Shaders {
		fmt.Fprintf(w, "  %.12s  %s\n", shader.ID, nameInStage(shader.Name, shader.Stage))
	}
	if more := group.Count - len(group.Shaders); more > 0 {
		fmt.Fprintf(w, "  and %s more; --all names them\n", number(more))
	}
	return w.String()
}
