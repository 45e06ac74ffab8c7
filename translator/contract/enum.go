package contract

import (
	"fmt"
	"slices"
	"strings"
)

// enumNames spells an enumeration, indexed by value. The values are stored in packs
// and cache files, so a list only ever grows at its end.
type enumNames[E ~uint8] []string

func (n enumNames[E]) name(e E) string {
	if int(e) < len(n) {
		return n[e]
	}
	return fmt.Sprintf("unknown(%d)", uint8(e))
}

func (n enumNames[E]) parse(e *E, text []byte) error {
	i := slices.IndexFunc(n, func(name string) bool { return strings.EqualFold(name, string(text)) })
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(n, ", "))
	}
	*e = E(i)
	return nil
}

func (n enumNames[E]) parseWith(aliases map[string]E, e *E, text []byte) error {
	if alias, ok := aliases[strings.ToLower(string(text))]; ok {
		*e = alias
		return nil
	}
	return n.parse(e, text)
}
