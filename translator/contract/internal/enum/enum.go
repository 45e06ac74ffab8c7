// Package enum gives enumerations their names.
package enum

import (
	"fmt"
	"slices"
	"strings"
)

// Names spells an enumeration, indexed by value. The values are stored in packs
// and cache files, so a list only ever grows at its end.
type Names[E ~uint8] []string

// Name spells e.
func (n Names[E]) Name(e E) string {
	if int(e) < len(n) {
		return n[e]
	}
	return fmt.Sprintf("unknown(%d)", uint8(e))
}

// Parse reads a name, in any letter case.
func (n Names[E]) Parse(e *E, text []byte) error {
	i := slices.IndexFunc(n, func(name string) bool { return strings.EqualFold(name, string(text)) })
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(n, ", "))
	}
	*e = E(i)
	return nil
}

// ParseWith also reads aliases, which are in lower case.
func (n Names[E]) ParseWith(aliases map[string]E, e *E, text []byte) error {
	if alias, ok := aliases[strings.ToLower(string(text))]; ok {
		*e = alias
		return nil
	}
	return n.Parse(e, text)
}
