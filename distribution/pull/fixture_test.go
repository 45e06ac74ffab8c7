package pull

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"shadercache/distribution/publish"
	"shadercache/storage/blob"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

const game = `Tom & "Jerry"/../2?`

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	must(tb, err)
	return data
}

func newKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

// A site is a publisher, a static web server and a player, with one game between them.
type site struct {
	testing.TB
	publish.Publisher
	root      string // what is served
	source    *Source
	request   Request
	info      cachefile.Info
	shaders   []int        // each number stands for a shader and its module
	rebuilds  map[int]int  // give some shaders other modules
	real      []translated // if set, the numbers stand for these
	pipelines []pair
	next      int
	random    *rand.Rand
	exported  string

	mu       sync.Mutex
	served   int64
	requests int
	meddle   func(w http.ResponseWriter, r *http.Request) (handled bool)
}

type countingWriter struct {
	http.ResponseWriter
	site *site
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.site.mu.Lock()
	w.site.served += int64(len(p))
	w.site.mu.Unlock()
	return w.ResponseWriter.Write(p)
}

func newSite(tb testing.TB, shaders int) *site {
	s := &site{TB: tb, root: tb.TempDir(), random: rand.New(rand.NewPCG(1, 2)), exported: filepath.Join(tb.TempDir(), "export")}
	store, err := blob.OpenFolder(s.root)
	must(tb, err)
	s.Publisher = publish.Publisher{Store: store, Key: newKey(1)}
	s.rebuilds = map[int]int{}
	s.info = cachefile.Info{Game: game, Profile: contract.DefaultProfile}
	s.request = Request{Game: game, Out: filepath.Join(tb.TempDir(), "game.cache"), Trust: s.Key.Public().(ed25519.PublicKey)}
	for ; s.next < shaders; s.next++ {
		s.shaders = append(s.shaders, s.next)
	}

	files := http.StripPrefix("/caches", http.FileServer(http.Dir(s.root)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests++
		meddle := s.meddle
		s.mu.Unlock()
		if meddle == nil || !meddle(w, r) {
			files.ServeHTTP(countingWriter{w, s}, r)
		}
	}))
	tb.Cleanup(server.Close)
	s.source, err = NewSource(server.URL + "/caches/")
	must(tb, err)
	return s
}

func (s *site) intercept(meddle func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.meddle = meddle
}

// change replaces some shaders with new ones.
func (s *site) change(count int) {
	for _, i := range s.random.Perm(len(s.shaders))[:count] {
		s.shaders[i] = s.next
		s.next++
	}
}

// export writes the cache. Unless they are real, its blobs are random bytes of about their size.
func (s *site) export() string {
	w, err := cachefile.NewWriter("", s.info)
	must(s, err)
	defer w.Close()
	for _, n := range s.shaders {
		if s.real != nil {
			s.real[n].addTo(s, w)
			continue
		}
		link := cachefile.Link{Shader: contract.Sum(fmt.Append(nil, n))}
		for part, seed := range []int{-1 - n/3, n} {
			data := make([]byte, 150+part*(300+n%700))
			_, _ = rand.NewChaCha8(contract.Sum(fmt.Append(nil, seed, part*s.rebuilds[n]))).Read(data)
			link.Parts[part] = contract.Sum(data)
			must(s, w.AddBlob(data))
		}
		w.AddLink(link)
	}
	for _, p := range s.pipelines {
		must(s, w.AddPipeline(cachefile.Pipeline{Description: []byte(s.describe(p))}))
	}
	must(s, w.WriteFile(s.exported))
	return s.exported
}

func (s *site) open(path string) *os.File {
	file, err := os.Open(path)
	must(s, err)
	s.Cleanup(func() { file.Close() })
	return file
}

func (s *site) publish() publish.Result {
	s.Helper()
	result, err := s.Publish(s.Context(), game, []string{s.info.Profile}, s.open(s.export()))
	must(s, err)
	return result
}

// pull must end with the file that was exported last, and count what the server counts.
func (s *site) pull() Result {
	s.Helper()
	s.mu.Lock()
	s.served, s.requests = 0, 0
	s.mu.Unlock()
	result, err := s.source.Pull(s.Context(), s.request)
	must(s, err)
	s.wantExported(s.request.Out)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.meddle == nil && (result.Bytes != s.served || result.Requests != s.requests) {
		s.Errorf("the server sent %d bytes in %d replies, and pull says %+v", s.served, s.requests, result)
	}
	return result
}

// firstPull is a new player's.
func (s *site) firstPull() Result {
	s.Helper()
	defer func(out string) { s.request.Out = out }(s.request.Out)
	s.request.Out = filepath.Join(s.TempDir(), "new folder", "game.cache")
	return s.pull()
}

// refuse expects a pull to fail, and to leave the file as it was.
func (s *site) refuse(want string) error {
	s.Helper()
	before, _ := os.ReadFile(s.request.Out)
	_, err := s.source.Pull(s.Context(), s.request)
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want %q", err, want)
	}
	if after, _ := os.ReadFile(s.request.Out); !bytes.Equal(before, after) {
		s.Fatal("a failed pull changed the file")
	}
	return err
}

func (s *site) files(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(s.root, "games", "*", pattern))
	must(s, err)
	return paths
}

// flip changes a bit in the middle of a file, or changes it back.
func flip(tb testing.TB, path string) {
	data := readFile(tb, path)
	data[len(data)/2] ^= 1
	must(tb, os.WriteFile(path, data, 0o666))
}
