package main

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/client"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

// A community is a host and a player, in a working folder of their own.
type community struct{ *testing.T }

func (c community) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c community) read(path string) []byte {
	c.Helper()
	data, err := os.ReadFile(path)
	c.check(err)
	return data
}

// as runs a command in someone's data folder, and expects an exit code and some output.
func (c community) as(who string, code int, want string, args ...string) string {
	c.Helper()
	var stdout, stderr bytes.Buffer
	got := run(c.Context(), append(args, "--data-dir", who), nil, &stdout, &stderr)
	if got != code || !strings.Contains(stdout.String()+stderr.String(), want) {
		c.Fatalf("%q: exit %d, want %d and %q\n%s%s", args, got, code, want, &stdout, &stderr)
	}
	return stdout.String()
}

func (c community) wantExported(path, game string, flags ...string) {
	c.Helper()
	c.as("host", 0, "Wrote", append([]string{"export", game, "--out", "exported"}, flags...)...)
	if !bytes.Equal(c.read(path), c.read("exported")) {
		c.Fatalf("%s is not the export of %s", path, game)
	}
}

func TestPublishAndPull(t *testing.T) {
	c := community{t}
	t.Chdir(t.TempDir())
	t.Setenv("SHADERCACHE_CONFIG", os.DevNull)
	t.Setenv("SHADERCACHE_TOKEN", "the coordinator's")
	const odd = "Pokémon: <A/B>"
	example := filepath.Join(testenv.Root(), "examples", "dump.tar")
	added := dxbctest.MustAssemble(t, "cs_5_0; dcl_uav_raw u0; dcl_thread_group 1,1,1; store_raw u0.x, l(0), l(42); ret")
	c.check(os.WriteFile("private-name.dxbc", added, 0o666))
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Authorization") {
		case "Bearer member":
			http.FileServer(http.Dir("site")).ServeHTTP(w, r)
		case "":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			t.Error("the coordinator's token was sent")
		}
	}))
	defer server.Close()
	c.check(os.WriteFile("ca.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o666))
	t.Setenv("SHADERCACHE_TLS_CA", "ca.pem")

	c.as("host", 0, "give keys/key.pub to players", "keygen", "--out", "keys/key")
	c.as("host", 1, "never replaced", "keygen", "--out", "keys/key")
	c.as("host", 0, "", "keygen", "--out", "keys/other")
	c.as("host", 0, "", "submit", example, "--profile", "vulkan1.3,vulkan1.1")
	c.as("host", 0, "", "submit", example, "--game", odd)
	host := func(code int, want string, args ...string) {
		t.Helper()
		c.as("host", code, want, append(args, "--to", "site", "--key", "keys/key")...)
	}
	c.as("host", 2, "holds the private key", "publish", "dump", "--to", ".", "--key", "keys/key")
	c.as("host", 2, "holds the library's guest shaders", "publish", "dump", "--to", "host", "--key", "keys/key")
	host(2, "or give --all", "publish")
	host(1, "1 of 2 games failed", "publish", "unknown", "dump")
	host(0, "dump has not changed since revision 1", "publish", "--all")

	pull := func(code int, want string, args ...string) string {
		t.Helper()
		return c.as("player", code, want, append([]string{"pull", server.URL}, args...)...)
	}
	pull(2, "give it with --trust", "dump", "--out", "a.cache")
	pull(1, "SHADERCACHE_PULL_TOKEN", "dump", "--out", "a.cache", "--trust", "keys/key.pub")
	pull(1, "is signed by the key", "dump", "--out", "a.cache", "--trust", "keys/other.pub", "--token", "member")
	t.Setenv("SHADERCACHE_PULL_TOKEN", "member")
	pull(0, "Would download", "dump", "--out", "a.cache", "--trust", "keys/key.pub", "--dry-run")
	pull(2, "no key is pinned", "dump", "--out", "a.cache")
	pull(0, "Wrote a.cache: revision 1 of dump for vulkan1.3, 4 entries", "dump", "--out", "a.cache", "--trust", "keys/key.pub")
	c.wantExported("a.cache", "dump")
	first := c.read("a.cache")
	pull(0, "", "dump", "--out", "phone.cache", "--profile", "vulkan1.1")
	c.wantExported("phone.cache", "dump", "--profile", "vulkan1.1")

	pull(1, "1 of 3 games failed", "unknown", "dump", "Poke\u0301mon: <A/B>", "--out", "all")
	c.wantExported("all/dump.cache", "dump")
	c.wantExported("all/Pokémon%3A %3CA%2FB%3E.cache", odd)
	pull(1, "not a plain file", "dump", "--out", os.DevNull, "--dry-run")
	c.as("player", 2, "needs an http://", "pull", "no-scheme/caches", "dump", "--out", "a.cache")
	pull(2, "would share a file", "other", "OTHER", "--out", "all")

	c.as("host", 0, "", "submit", "private-name.dxbc", "--game", "dump", "--profile", "vulkan1.3,vulkan1.1")
	host(0, "Published revision 2 of dump for vulkan1.1, vulkan1.3", "publish", "dump")
	var result struct{ Revision, Entries, Requests int }
	c.check(json.Unmarshal([]byte(pull(0, "", "dump", "--out", "a.cache", "--json")), &result))
	if result.Revision != 2 || result.Entries != 5 || result.Requests != 3 {
		t.Errorf("got %+v", result)
	}
	cache, err := client.Open("a.cache", client.Device{Vulkan: contract.Vulkan13, Features: contract.AllFeatures()})
	c.check(err)
	defer cache.Close()
	if entry, err := cache.Lookup(client.Query{Shader: contract.Sum(added)}); err != nil || entry.Reflection.Stage != contract.Compute {
		t.Errorf("the added shader: %v", err)
	}
	c.check(filepath.WalkDir("site", func(path string, entry fs.DirEntry, err error) error {
		for _, private := range []string{"DXBC", "SHEX", "private-name", "triangle", "dump.tar"} {
			if err == nil && !entry.IsDir() && bytes.Contains(c.read(path), []byte(private)) {
				t.Errorf("%s holds %q", path, private)
			}
		}
		return err
	}))

	host(1, "it has [1 2]", "publish", "dump", "--rollback", "7")
	host(0, "revision 3", "publish", "dump", "--rollback", "1")
	pull(0, "revision 3", "dump", "--out", "a.cache")
	host(0, "dump is withdrawn", "unpublish", "dump")
	pull(1, "withdrawn", "dump", "--out", "a.cache")
	if !bytes.Equal(c.read("a.cache"), first) {
		t.Error("the rollback did not bring the first cache back")
	}
}
