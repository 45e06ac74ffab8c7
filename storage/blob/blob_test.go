package blob_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"shadercache/storage/blob"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantObject(t *testing.T, s blob.Store, key, want string) {
	t.Helper()
	if got, err := s.Get(t.Context(), key); err != nil || string(got) != want {
		t.Fatalf("Get(%s) = %.40q, %v; want %.40q", key, got, err, want)
	}
}

func wantKeys(t *testing.T, s blob.Store, prefix string, want ...string) {
	t.Helper()
	objects, err := s.List(t.Context(), prefix)
	must(t, err)
	var got []string
	for _, object := range objects {
		got = append(got, object.Key)
	}
	if !slices.Equal(got, want) {
		t.Errorf("List(%q) = %q, want %q", prefix, got, want)
	}
}

// suite is what every back end must do. Each test gets an empty store.
var suite = map[string]func(*testing.T, blob.Store){
	"put replaces and delete repeats": func(t *testing.T, s blob.Store) {
		for _, content := range []string{"first", "", string(bytes.Repeat([]byte("large"), 1<<18))} {
			must(t, s.Put(t.Context(), "a/b/c.pack", []byte(content)))
			wantObject(t, s, "a/b/c.pack", content)
		}
		must(t, s.Delete(t.Context(), "a/b/c.pack"))
		must(t, s.Delete(t.Context(), "a/b/c.pack"))
		wantKeys(t, s, "")
	},
	"missing": func(t *testing.T, s blob.Store) {
		must(t, s.Put(t.Context(), "dir/x", nil))
		for _, key := range []string{"none", "no/folder", "dir"} {
			_, getErr := s.Get(t.Context(), key)
			_, suffixErr := s.Suffix(t.Context(), key, 4)
			if !errors.Is(getErr, blob.ErrNotFound) || !errors.Is(suffixErr, blob.ErrNotFound) {
				t.Errorf("%s: got %v and %v", key, getErr, suffixErr)
			}
		}
	},
	"suffix": func(t *testing.T, s blob.Store) {
		for _, content := range []string{"0123456789", ""} {
			must(t, s.Put(t.Context(), "x", []byte(content)))
			for _, n := range []int{1, 4, 10, 4096} {
				got, err := s.Suffix(t.Context(), "x", n)
				if want := content[max(0, len(content)-n):]; err != nil || string(got) != want {
					t.Errorf("Suffix(%d) = %q, %v; want %q", n, got, err, want)
				}
			}
		}
		if _, err := s.Suffix(t.Context(), "x", 0); err == nil {
			t.Error("a suffix of no bytes was accepted")
		}
	},
	"create has one winner": func(t *testing.T, s blob.Store) {
		results := make([]error, 12)
		var racers sync.WaitGroup
		for i := range results {
			racers.Go(func() { results[i] = s.Create(t.Context(), "lease/1", fmt.Append(nil, i)) })
		}
		racers.Wait()
		winner := slices.Index(results, nil)
		for i, err := range results {
			if i != winner && !errors.Is(err, blob.ErrExists) {
				t.Errorf("writer %d got %v, and writer %d won", i, err, winner)
			}
		}
		must(t, s.Create(t.Context(), "lease/1", fmt.Append(nil, winner)))
		wantObject(t, s, "lease/1", fmt.Sprint(winner))
	},
	"list": func(t *testing.T, s blob.Store) {
		keys := []string{"a-b", "a.b", "a/b", "a/c/d", "ab", "b"}
		for _, key := range keys {
			must(t, s.Put(t.Context(), key, []byte(key)))
		}
		wantKeys(t, s, "", keys...)
		wantKeys(t, s, "a", keys[:5]...)
		wantKeys(t, s, "a/", "a/b", "a/c/d")
		wantKeys(t, s, "a/c", "a/c/d")
		wantKeys(t, s, "z/")
		objects, err := s.List(t.Context(), "a/c/")
		if err != nil || objects[0].Size != 5 || time.Since(objects[0].Modified).Abs() > time.Hour {
			t.Errorf("got %v, %v", objects, err)
		}
	},
	"bad keys": func(t *testing.T, s blob.Store) {
		for _, key := range []string{"", "../x", "/x", "x/", "a//b", "A", ".work/lock", `a\b`, "a b", "a\n"} {
			_, getErr := s.Get(t.Context(), key)
			if s.Put(t.Context(), key, nil) == nil || s.Create(t.Context(), key, nil) == nil ||
				s.Delete(t.Context(), key) == nil || getErr == nil || errors.Is(getErr, blob.ErrNotFound) {
				t.Errorf("the key %q was accepted", key)
			}
		}
		if _, err := s.List(t.Context(), "../"); err == nil {
			t.Error("listed outside the store")
		}
	},
	"cancelled": func(t *testing.T, s blob.Store) {
		must(t, s.Put(t.Context(), "x", []byte("old")))
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, getErr := s.Get(ctx, "x")
		_, listErr := s.List(ctx, "")
		for i, err := range []error{getErr, listErr, s.Put(ctx, "x", nil), s.Create(ctx, "y", nil), s.Delete(ctx, "x")} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("call %d: got %v", i, err)
			}
		}
		wantObject(t, s, "x", "old")
	},
}

// wantUnreachable checks that a store that has gone does not pass for an empty one.
func wantUnreachable(t *testing.T, s blob.Store) {
	t.Helper()
	_, getErr := s.Get(t.Context(), "x")
	_, listErr := s.List(t.Context(), "")
	for i, err := range []error{getErr, listErr, s.Put(t.Context(), "x", nil), s.Delete(t.Context(), "x")} {
		if err == nil || errors.Is(err, blob.ErrNotFound) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}

func TestFolder(t *testing.T) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) {
			s, err := blob.Open(t.Context(), filepath.Join(t.TempDir(), "new", "store"), blob.Options{})
			must(t, err)
			test(t, s)
		})
	}
}

func TestFolderThatHasGone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	s, err := blob.OpenFolder(dir)
	must(t, err)
	must(t, os.Remove(dir))
	wantUnreachable(t, s)

	must(t, os.WriteFile(dir, nil, 0o666))
	if _, err := blob.OpenFolder(dir); err == nil {
		t.Error("a file was opened as a store")
	}
}

func TestFolderIgnoresStrayFilesAndSweepsAbandonedOnes(t *testing.T) {
	dir := t.TempDir()
	s, err := blob.OpenFolder(dir)
	must(t, err)
	must(t, s.Put(t.Context(), "x", nil))
	for _, name := range []string{".DS_Store", "Thumbs.db", ".work/put-old", ".work/put-new"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	must(t, os.Chtimes(filepath.Join(dir, ".work/put-old"), time.Time{}, time.Now().Add(-2*time.Hour)))

	s, err = blob.OpenFolder(dir)
	must(t, err)
	wantKeys(t, s, "", "x")
	if left, _ := filepath.Glob(filepath.Join(dir, ".work/put-*")); len(left) != 1 || filepath.Base(left[0]) != "put-new" {
		t.Errorf("left %q", left)
	}
}
