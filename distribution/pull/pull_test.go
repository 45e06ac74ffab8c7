package pull

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"shadercache/internal/mapped"
	"shadercache/storage/blob/blobtest"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

func TestThirtySmallPublishes(t *testing.T) {
	const shaders = 1000
	s := newSite(t, shaders)
	s.publish()
	s.pull()
	absent := filepath.Join(t.TempDir(), "absent.cache")
	must(t, os.WriteFile(absent, readFile(t, s.request.Out), 0o666))

	for range 30 {
		s.change(shaders / 100)
		s.publish()
		if r := s.pull(); r.Bytes*100 > r.Size*3 || r.Requests != 3 {
			t.Errorf("after 1%% changed: %+v", r)
		}
		if r := s.firstPull(); r.Bytes*100 > r.Size*112 || r.Requests > 20 {
			t.Errorf("a first pull: %+v", r)
		}
	}
	if r := s.pull(); r.Changed || r.Requests != 1 || r.Bytes > 8<<10 || r.Revision != 31 {
		t.Errorf("with no change: %+v", r)
	}
	if r := s.publish(); r.Changed || r.Objects != 0 || r.Revision != 31 {
		t.Errorf("publishing no change: %+v", r)
	}
	s.request.Out = absent
	if r := s.pull(); r.Bytes*100 > r.Size*45 {
		t.Errorf("thirty publishes behind: %+v", r)
	}
}

// Growth, loss, a new translator and rollbacks in a seeded order, with a player who comes
// by now and then and a host that keeps little.
func TestAnyHistory(t *testing.T) {
	s := newSite(t, 40)
	s.Keep = 2
	var earlier []int
	revision := s.publish().Revision
	for step := range 60 {
		before := slices.Clone(s.shaders)
		switch s.random.IntN(5) {
		case 0:
			s.change(len(s.shaders))
		case 1:
			s.shaders = s.shaders[:len(s.shaders)*2/3]
		case 2:
			if earlier != nil {
				_, err := s.Rollback(t.Context(), game, revision-1, noneBlocked)
				must(t, err)
				s.shaders = earlier
				break
			}
			fallthrough
		default:
			s.shaders = append(s.shaders, s.random.IntN(s.next), s.next)
			s.next++
		}
		for _, path := range s.files("objects/*") {
			must(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -2)))
		}
		if now := s.publish().Revision; now != revision {
			earlier, revision = before, now
		}
		if s.firstPull(); step%7 < 2 {
			s.pull()
		}
	}
	if objects, revisions := len(s.files("objects/*")), len(s.files("revisions/*")); objects > 40 || revisions != 2 {
		t.Errorf("%d objects and %d revisions are kept", objects, revisions)
	}
}

func TestDryRunSaysTheBytesAndWritesNothing(t *testing.T) {
	s := newSite(t, 100)
	for range 2 {
		s.change(5)
		s.publish()
		before, _ := filepath.Glob(s.request.Out + "*")
		dry := s.request
		dry.DryRun = true
		said, err := s.source.Pull(t.Context(), dry)
		must(t, err)
		if after, _ := filepath.Glob(s.request.Out + "*"); !slices.Equal(before, after) {
			t.Errorf("a dry run left %q", after)
		}
		if did := s.pull(); said != did {
			t.Errorf("said %+v, did %+v", said, did)
		}
	}
}

func TestRepairsTheLocalFile(t *testing.T) {
	s := newSite(t, 5000)
	s.publish()
	s.pull()
	flip(t, s.request.Out)
	if r := s.pull(); r.Requests != 3 {
		t.Errorf("one damaged entry should need one pack: %+v", r)
	}
	for _, size := range []int64{1 << 20, 0} {
		must(t, os.Truncate(s.request.Out, size))
		s.pull()
	}
}

func TestFlippedByteInAnyObject(t *testing.T) {
	s := newSite(t, 200)
	s.publish()
	s.pull()
	old := s.files("objects/*")
	s.change(2)
	s.publish()
	update, first := s.request.Out, filepath.Join(t.TempDir(), "first")
	for _, path := range append(s.files("objects/*"), s.files("manifest")...) {
		flip(t, path)
		for _, s.request.Out = range []string{first, update} {
			if s.request.Out == first || !slices.Contains(old, path) {
				_ = s.refuse("damaged or forged")
				must(t, os.RemoveAll(s.request.Out+".pull/objects"))
			}
		}
		flip(t, path)
	}
	s.pull()
}

func TestPublishingAgainRepairs(t *testing.T) {
	s := newSite(t, 50)
	s.publish()
	for _, pattern := range []string{"objects/*", "manifest", "revisions/*"} {
		for _, path := range s.files(pattern) {
			flip(t, path)
			s.publish()
			s.firstPull()
			must(t, os.Remove(path))
			s.publish()
			s.pull()
		}
	}
}

func TestWrongKey(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	s.pull()
	s.change(1)
	s.Key = newKey(2)
	if _, err := s.Publish(t.Context(), game, nil, s.open(s.export())); err == nil || !strings.Contains(err.Error(), "--new-key") {
		t.Errorf("got %v", err)
	}
	s.NewKey = true
	s.publish()
	_ = s.refuse("is signed by the key")
	s.request.Trust = s.Key.Public().(ed25519.PublicKey)
	s.pull()
}

func TestReplayRollbackAndUnpublish(t *testing.T) {
	s := newSite(t, 300)
	s.publish()
	manifest := s.files("manifest")[0]
	first, original := readFile(t, manifest), slices.Clone(s.shaders)
	s.change(3)
	s.publish()
	s.pull()

	must(t, os.WriteFile(manifest, first, 0o666))
	if err := s.refuse("sent revision 1"); !errors.Is(err, ErrOlder) {
		t.Errorf("got %v", err)
	}
	flip(t, s.request.Out)
	_ = s.refuse("older") // damage does not make it forget
	flip(t, s.request.Out)

	_, err := s.Rollback(t.Context(), game, 1, noneBlocked)
	must(t, err)
	s.shaders = original
	s.export()
	if r := s.pull(); r.Revision != 3 || r.Bytes*100 > r.Size*3 {
		t.Errorf("a rollback: %+v", r)
	}

	third := readFile(t, manifest)
	_, err = s.Unpublish(t.Context(), game)
	must(t, err)
	if err := s.refuse("withdrawn"); !errors.Is(err, ErrNotPublished) || len(s.files("objects/*")) != 0 {
		t.Errorf("got %v, and the objects %q", err, s.files("objects/*"))
	}
	must(t, os.WriteFile(manifest, third, 0o666))
	_ = s.refuse("older")

	// A host that starts again from nothing is not taken for a replay.
	must(t, os.RemoveAll(filepath.Join(s.root, "games")))
	_ = s.refuse("check the address")
	s.publish()
	s.pull()
}

func TestProfilesAndContractsStandSideBySide(t *testing.T) {
	s := newSite(t, 10)
	s.info.Profile = "phone"
	s.publish()
	s.pull()
	for _, s.info = range []cachefile.Info{{Game: game, Profile: "phone", Contract: 99}, {Game: game, Profile: "vulkan1.3"}} {
		s.change(1)
		s.publish()
		if r, err := s.source.Pull(t.Context(), s.request); err != nil || r.Changed {
			t.Errorf("the file changed to another variant: %+v, %v", r, err)
		}
		s.request.Profile, s.request.Contract = s.info.Profile, s.info.Contract
		s.firstPull()
		s.request.Profile, s.request.Contract = "", 0
	}
	s.firstPull()
	_, err := s.Unpublish(t.Context(), game, "phone")
	must(t, err)
	_ = s.refuse(`there are ["vulkan1.3" (contract 1, format 1)]`)
	s.firstPull()
}

func TestCutConnectionResumes(t *testing.T) {
	for _, ending := range []string{"cut", "stall", "no ranges", "bad start"} {
		t.Run(ending, func(t *testing.T) {
			s := newSite(t, 400)
			s.publish()
			s.pull()
			s.change(400)
			s.publish()
			s.intercept(func(w http.ResponseWriter, r *http.Request) bool {
				data := readFile(t, filepath.Join(s.root, strings.TrimPrefix(r.URL.Path, "/caches")))
				if !bytes.HasPrefix(data, []byte("SHCPACK")) {
					return false
				}
				if ending == "bad start" {
					data[100]++
				}
				w.Header().Set("Content-Length", fmt.Sprint(len(data)))
				_, _ = w.Write(data[:len(data)*9/10])
				w.(http.Flusher).Flush()
				if ending == "stall" {
					<-r.Context().Done()
				}
				panic(http.ErrAbortHandler)
			})
			if ending == "stall" {
				s.source.StallTimeout = time.Second
				_ = s.refuse("sent nothing for 1s")
				s.source.StallTimeout = 0
			} else {
				_ = s.refuse("the connection was cut")
			}
			s.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
				if ending == "no ranges" {
					r.Header.Del("Range")
				}
				return false
			})
			if r := s.pull(); (ending == "cut" || ending == "stall") != (r.Bytes < r.Size/8) {
				t.Errorf("the next pull: %+v", r)
			}
		})
	}
}

func TestTokenGoesOnlyToTheSource(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Referer() != "" {
			t.Errorf("another server got %v", r.Header)
		}
		http.StripPrefix("/caches", http.FileServer(http.Dir(s.root))).ServeHTTP(w, r)
	}))
	defer mirror.Close()
	s.intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer hunter2" {
			http.Redirect(w, r, mirror.URL+r.URL.Path, http.StatusFound)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return true
	})
	_ = s.refuse("401 Unauthorized): the site needs a token")
	s.source.Token = "hunter2"
	s.pull()

	mirror.Close()
	var err error
	s.source, err = NewSource(strings.Replace(mirror.URL, "://", "://me:hunter2@", 1) + "?sig=hunter2")
	must(t, err)
	if err := s.refuse("get the manifest"); strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestOpenCacheKeepsItsBytes(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	s.pull()
	open, err := mapped.Open(s.request.Out)
	must(t, err)
	defer open.Close()
	before := slices.Clone(open.Data)
	s.change(5)
	s.publish()
	if s.pull(); !bytes.Equal(open.Data, before) {
		t.Error("the mapped file changed")
	}
}

// Windows lets a mapped file be renamed but not replaced, and neither if it was opened
// without FILE_SHARE_DELETE. The pull is also killed before each of its renames.
func TestWindowsRules(t *testing.T) {
	s := newSite(t, 10)
	s.publish()
	s.pull()
	shared, renamesLeft := false, -1
	s.request.rename = func(from, to string) error {
		if renamesLeft == 0 || to == s.request.Out && !missing(to) || from == s.request.Out && !shared {
			return fs.ErrPermission
		}
		renamesLeft--
		return os.Rename(from, to)
	}
	s.change(1)
	s.publish()
	_ = s.refuse("close the program that has it open")

	shared = true
	for killedAfter := range 4 {
		old := readFile(t, s.request.Out)
		s.change(1)
		s.publish()
		renamesLeft = killedAfter
		_, _ = s.source.Pull(t.Context(), s.request)
		visible := s.request.Out
		if missing(visible) {
			visible += cachefile.StandbySuffix
		}
		if got := readFile(t, visible); !bytes.Equal(got, old) && !bytes.Equal(got, readFile(t, s.exported)) {
			t.Errorf("after %d renames, a reader gets neither file", killedAfter)
		}
		renamesLeft = -1
		s.pull()
		if left, _ := os.ReadDir(s.request.Out + ".pull"); len(left) != 2 {
			t.Errorf("left %v", left)
		}
	}
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

func TestOnePullAtATime(t *testing.T) {
	s := newSite(t, 1)
	s.publish()
	leave, err := workDir{s.request.Out, os.Rename}.enter()
	must(t, err)
	_ = s.refuse("another pull")
	leave()
	s.pull()
}

func TestRacingPublishersLoseNothingSilently(t *testing.T) {
	s := newSite(t, 10)
	var racers sync.WaitGroup
	results := make([]error, 6)
	paths := make([]string, len(results))
	for i := range paths {
		s.info.Profile, s.exported = fmt.Sprint(i), filepath.Join(t.TempDir(), "export")
		paths[i] = s.export()
	}
	for i, path := range paths {
		file := s.open(path)
		racers.Go(func() { _, results[i] = s.Publish(t.Context(), game, []string{fmt.Sprint(i)}, file) })
	}
	racers.Wait()
	for i, err := range results {
		if s.request.Profile, s.exported = fmt.Sprint(i), paths[i]; err == nil {
			s.firstPull()
		} else if !strings.Contains(err.Error(), "came first") {
			t.Error(err)
		}
	}
	if !slices.Contains(results, nil) {
		t.Error("nobody won")
	}
}

func TestThroughABucketAndAFolder(t *testing.T) {
	s := newSite(t, 20)
	s.Store = blobtest.StartMinIO(t).Open(t, "public/caches")
	s.publish()
	s.change(1)
	s.publish()
	objects, err := s.Store.List(t.Context(), "")
	must(t, err)
	for _, object := range objects {
		data, err := s.Store.Get(t.Context(), object.Key)
		must(t, err)
		path := filepath.Join(s.root, object.Key)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)))
	}
	s.source, err = NewSource(s.root)
	must(t, err)
	s.intercept(func(http.ResponseWriter, *http.Request) bool { return false })
	s.pull()
}

func TestFileName(t *testing.T) {
	for name, want := range map[string]string{
		"Half-Life 2": "Half-Life 2", "../x": "%2E.%2Fx", `a\b:100%`: "a%5Cb%3A100%25", "Con": "%43on", "nul.2": "%6Eul.2", "Contra": "Contra",
	} {
		if got := FileName(name); got != want+".cache" {
			t.Errorf("%q: got %q", name, got)
		}
	}
	if long := strings.Repeat("?", 200); len(FileName(long)) > 240 || FileName(long) == FileName(long+"2") {
		t.Errorf("a long name: got %q", FileName(long))
	}
}

func TestTheAddressOfThePageIsTheSites(t *testing.T) {
	s := newSite(t, 3)
	s.publish()
	for _, site := range []string{s.source.String(), s.root} {
		source, err := NewSource(site + "/index.html")
		must(t, err)
		if source.String() != site { // which names the pinned key
			t.Errorf("the source is %s, not %s", source, site)
		}
		_, err = source.Pull(t.Context(), s.request)
		must(t, err)
	}
}

func noneBlocked(contract.ID) bool { return false }
