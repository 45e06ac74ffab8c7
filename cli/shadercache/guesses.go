package main

import (
	"fmt"
	"io"
	"strings"

	"shadercache/coordinator/wire"
)

func describeGuesses(w io.Writer, r *wire.GameReport) {
	for _, group := range r.Guessed {
		heading := count(group.Count, "shader")
		if len(r.Profiles) > 1 {
			heading += " in " + group.Profile
		}
		var keys []string
		for _, key := range group.Keys {
			keys = append(keys, key.String())
		}
		fmt.Fprintf(w, "\n%s: built, but may miss: guessed %s\n", heading, strings.Join(keys, ", "))
		for _, shader := range group.Shaders {
			fmt.Fprintf(w, "  %.12s  %s\n", shader.ID, printable(shader.Name))
		}
		if more := group.Count - len(group.Shaders); more > 0 {
			fmt.Fprintf(w, "  and %s more; --all names them\n", number(more))
		}
	}
}
