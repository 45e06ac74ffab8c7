package index

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// All these ids have one prefix or another of only four, so nearly every lookup clashes.
func testID(n int) contract.ID { return contract.ID{0: byte(n % 4), 31: byte(n)} }

// modulePack has the given modules, and results whose key n names module n.
func modulePack(modules, results []int) Record {
	var b pack.Builder
	for _, n := range modules {
		b.AddBlob(testID(n), nil, 0)
	}
	for _, n := range results {
		b.AddResult(testID(n), testID(n), nil)
	}
	object, listing := b.Finish(pack.NewName())
	return Record{pack.Modules.Key(pack.NewName()), int64(len(object)), listing}
}

func mustOpen(t *testing.T, path, tenure string) *Index {
	t.Helper()
	x, err := Open(path, tenure)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func mustApply(t *testing.T, x *Index, change Change) {
	t.Helper()
	if err := x.Apply(change); err != nil {
		t.Fatal(err)
	}
}

func TestAgainstAModel(t *testing.T) {
	const ids = 40
	random, path := rand.New(rand.NewPCG(4, 5)), filepath.Join(t.TempDir(), "index")
	x := mustOpen(t, path, "a")
	defer func() { x.Close() }()
	model := map[string][]int{} // the contents of each sound pack
	for step := range 80 {
		switch objects := slices.Collect(x.View().Objects()); {
		case len(objects) == 0 || random.IntN(2) == 0:
			contents := random.Perm(ids)[:5]
			r := modulePack(contents, contents)
			mustApply(t, x, Change{Add: []Record{r, r}})
			mustApply(t, x, Change{Add: []Record{r}})
			model[r.Key] = contents
		case step%3 == 0:
			x.Close()
			x = mustOpen(t, path, "a")
		default:
			o := objects[random.IntN(len(objects))]
			mustApply(t, x, []Change{{Drop: []*Object{o}}, {Mark: map[*Object]Condition{o: Damaged}}}[step%2])
			delete(model, o.Key)
		}
		present := 0
		for n := range ids {
			want := false
			for _, contents := range model {
				want = want || slices.Contains(contents, n)
			}
			at, ok := x.View().Module(testID(n))
			_, hasResult := x.View().Result(testID(n))
			if ok != want || hasResult != want || ok && model[at.Pack.Key][at.Row] != n {
				t.Fatalf("step %d, id %d: module %v, result %v, want %v", step, n, ok, hasResult, want)
			}
			if ok {
				present++
			}
		}
		if sources, modules, results := x.View().Counts(); sources != 0 || modules != present || results != present {
			t.Fatalf("step %d: counts %d, %d, %d, want %d", step, sources, modules, results, present)
		}
	}
}

func TestAResultGoesWithItsModule(t *testing.T) {
	x := mustOpen(t, filepath.Join(t.TempDir(), "index"), "a")
	defer x.Close()
	results, modules := modulePack(nil, []int{1, 2}), modulePack([]int{1}, nil)
	mustApply(t, x, Change{Add: []Record{results, modules}})
	_, first := x.View().Result(testID(1))
	_, second := x.View().Result(testID(2))
	mustApply(t, x, Change{Drop: []*Object{x.View().Object(modules.Key)}})
	if _, after := x.View().Result(testID(1)); !first || second || after {
		t.Fatalf("with its module %v, without %v, after the module went %v", first, second, after)
	}
	mustApply(t, x, Change{Add: []Record{modulePack([]int{2}, nil)}})
	if _, ok := x.View().Result(testID(2)); !ok {
		t.Error("a result that came before its module cannot be found")
	}
}

func TestAViewNeverChanges(t *testing.T) {
	x := mustOpen(t, filepath.Join(t.TempDir(), "index"), "a")
	defer x.Close()
	// The result 1 waits for its module, on the same page of the table as the result 0.
	first := modulePack([]int{0}, []int{0, 1})
	mustApply(t, x, Change{Add: []Record{first}})
	view := x.View()
	var last Record
	unchanged := func() {
		for n := range 100 {
			_, hasModule := view.Module(testID(n))
			result, hasResult := view.Result(testID(n))
			if hasModule != (n == 0) || hasResult != (n == 0) || hasResult && result.Module.Pack.Listing().BlobID(result.Module.Row) != testID(0) {
				t.Errorf("id %d: module %v, result %v", n, hasModule, hasResult)
			}
		}
	}
	var readers sync.WaitGroup
	for n := 1; n < 20; n++ {
		readers.Go(unchanged)
		last = modulePack([]int{n}, nil)
		mustApply(t, x, Change{Add: []Record{last}})
	}
	if _, ok := x.View().Result(testID(1)); !ok {
		t.Error("the latest view lacks the result")
	}
	mustApply(t, x, Change{Drop: []*Object{view.Object(first.Key)}})
	readers.Wait()
	unchanged()
	if view.Object(last.Key) != nil || view.Object(first.Key) == nil {
		t.Error("the view's objects have changed")
	}
}

func TestABadRecordChangesNothing(t *testing.T) {
	x := mustOpen(t, filepath.Join(t.TempDir(), "index"), "a")
	defer x.Close()
	good, bad := modulePack([]int{1}, nil), modulePack([]int{2}, nil)
	bad.Listing = bad.Listing[:len(bad.Listing)-1]
	if err := x.Apply(Change{Add: []Record{good, bad}}); err == nil || x.View().Object(good.Key) != nil {
		t.Fatal(err)
	}
}

// Whatever happens to the file, the index opens with the right contents or with none.
func TestDamageGivesAnEmptyIndexAndNeverAWrongOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	x := mustOpen(t, path, "a")
	contents := rand.New(rand.NewPCG(6, 7)).Perm(200)
	r := modulePack(contents, contents)
	mustApply(t, x, Change{Add: []Record{r}})
	x.Close()
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	flipped := bytes.Clone(whole)
	flipped[bytes.Index(whole, r.Listing)+100] ^= 1
	variants := [][]byte{flipped, []byte("not an index")}
	for at := 0; at < len(whole); at += os.Getpagesize() {
		zeroed := bytes.Clone(whole)
		clear(zeroed[at:][:os.Getpagesize()])
		variants = append(variants, zeroed, whole[:at])
	}
	emptied := 0
	for i, variant := range variants {
		path := filepath.Join(t.TempDir(), "index")
		if err := os.WriteFile(path, variant, 0o600); err != nil {
			t.Fatal(err)
		}
		x := mustOpen(t, path, "a")
		if o := x.View().Object(r.Key); o == nil {
			emptied++
		} else if !bytes.Equal(o.Data(), r.Listing) {
			t.Errorf("variant %d opens with a wrong listing", i)
		}
		mustApply(t, x, Change{Add: []Record{r}})
		x.Close()
	}
	if emptied < 5 {
		t.Errorf("only %d of %d variants counted as damage", emptied, len(variants))
	}
}

func TestAnotherTenureStartsEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	x := mustOpen(t, path, "a")
	mustApply(t, x, Change{Add: []Record{modulePack([]int{1}, nil)}})
	x.Close()
	x = mustOpen(t, path, "b")
	defer x.Close()
	if _, ok := x.View().Module(testID(1)); ok {
		t.Fatal("the index kept what another owner may have deleted")
	}
}
