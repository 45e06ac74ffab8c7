package remote

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

func TestACoordinatorThatDiesOverTheFirstRequestIsWaitedFor(t *testing.T) {
	died := sync.OnceValue(time.Now)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if time.Since(died()) < firstContact+time.Second {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.WriteString(w, `{"deleted":1}`) // the client would report a failure
	}))
	defer server.Close()
	if collected, err := New(Options{URL: server.URL, Patience: time.Minute}).Collect(t.Context()); err != nil || collected.Deleted != 1 {
		t.Errorf("%+v, %v", collected, err)
	}
}
