package config

import (
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

func TestFixesKeepTheirNames(t *testing.T) {
	id := contract.Sum(nil)
	want := wire.Fixes{{Game: "Dr. Who::II", Shaders: []wire.ShaderID{wire.ShaderID(id)}, Quirks: []contract.Quirk{contract.ZeroSharedMemory}}}
	for name, content := range map[string]string{
		"a.yaml": "fixes:\r\n- game: 'Dr. Who::II'\r\n  shaders: [ID]\r\n  quirks: [zero-shared-memory]\r\n",
		"b.yaml": "Fixes: [{Game: 'Dr. Who::II', Shaders: " + strings.ToUpper(id.String()) + ", quirks: Zero-Shared-Memory}]",
		"c.toml": "[[fixes]]\ngame = 'Dr. Who::II'\nshaders = ['ID']\nquirks = ['zero-shared-memory']",
		"d.json": `{"fixes": [{"game": "Dr. Who::II", "shaders": ["ID"], "quirks": ["zero-shared-memory"]}]}`,
	} {
		if s, err := load(t, name, strings.Replace(content, "ID", id.String(), 1)); err != nil || !s.Fixes.Equal(want) {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}

func TestBadFixes(t *testing.T) {
	id := contract.Sum(nil).String()
	for fix, want := range map[string]string{
		"{game: g, quirk: [zero-shared-memory]}":                  "unknown keys: quirk",
		"{game: g, quirks: [zero-memory]}":                        "shared-memory-barriers, zero-shared-memory",
		"{shaders: [" + id[1:] + "], block: true}":                "64 hex digits, not 63",
		"{shaders: [" + id[1:] + "g], block: true}":               "invalid byte",
		"{shaders: [" + strings.Repeat("1", 64) + "], block: on}": "put the id in quotes",
		"{game: 1.10, quirks: zero-shared-memory}":                "put its name in quotes",
		"{game: g, shaders: [], quirks: zero-shared-memory}":      "empty list",
		"{quirks: zero-shared-memory}":                            "needs a game",
		"{game: g}":                                               "either quirks or block",
		"{game: g, block: true}":                                  "blocks no shader",
	} {
		if _, err := load(t, "config.yaml", "fixes: ["+fix+"]"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", fix, err, want)
		}
	}
}
