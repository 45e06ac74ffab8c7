package warm

import (
	"testing"

	"shadercache/translator/contract"
)

func TestALedgerOutlivesACutWrite(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	ids := []contract.ID{contract.Sum([]byte("a")), contract.Sum([]byte("b"))}
	for i := range len(ids) + 1 {
		l, err := new(Pool).openLedger()
		if err != nil || l.load() != nil {
			t.Fatal(err)
		}
		for n, id := range ids {
			if _, has := l.lookUp(id); has != (n < i) {
				t.Errorf("after %d additions, it has %d: %v", i, n, has)
			}
		}
		l.add(ids[i%len(ids)], Outcome{Verdict: Built})
		if _, err := l.file.WriteString("\n0123 bui"); err != nil || l.close() != nil {
			t.Fatal(err)
		}
	}
}
