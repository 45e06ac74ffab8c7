package coordinator_test

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"shadercache/coordinator"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

const someID = "0123456789abcdef"

// serve returns the status of a request as our own client sends it, changed by pairs of
// header names and values.
func (c *cluster) serve(access coordinator.Access, method, path string, body []byte, headers ...string) int {
	r := httptest.NewRequest(method, "http://localhost:7420"+path, bytes.NewReader(body))
	r.Header.Set(wire.ClientHeader, "1")
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	c.coordinator.Server(access).Handler.ServeHTTP(w, r)
	return w.Code
}

func TestEachTokenHasItsOwnPowers(t *testing.T) {
	c := newCluster(t, time.Second)
	access := coordinator.Access{Tokens: map[coordinator.Role]string{coordinator.Reader: "r", coordinator.Submitter: "s", coordinator.Admin: "a"}}
	holders := map[string]coordinator.Role{
		"": coordinator.Anyone, "Bearer ": coordinator.Anyone, "Bearer wrong": coordinator.Anyone, "Bearer r": coordinator.Reader,
		"Bearer s": coordinator.Submitter, "Bearer a": coordinator.Admin,
		"Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:r")): coordinator.Reader,
	}
	for needed, requests := range map[coordinator.Role][][2]string{
		coordinator.Reader: {{"GET", "/v1/status"}, {"GET", "/v1/games"}, {"GET", "/v1/report"}, {"GET", "/v1/fixes"}, {"GET", "/v1/export"}, {"GET", "/v1/jobs/" + someID}},
		coordinator.Submitter: {
			{"POST", "/v1/check"}, {"POST", "/v1/uploads/" + someID + "/lacking"}, {"POST", "/v1/uploads/" + someID + "/sources"},
			{"DELETE", "/v1/uploads/" + someID}, {"PUT", "/v1/jobs/" + someID},
			{"POST", "/v1/jobs/" + someID + "/resume"}, {"POST", "/v1/jobs/" + someID + "/cancel"},
		},
		coordinator.Admin: {{"POST", "/v1/rebuild"}, {"DELETE", "/v1/jobs/" + someID}, {"DELETE", "/v1/games"}, {"POST", "/v1/gc"}, {"POST", "/v1/verify"}},
	} {
		for _, r := range requests {
			for header, role := range holders {
				status := c.serve(access, r[0], r[1], nil, "Authorization", header)
				if denied := status == http.StatusUnauthorized || status == http.StatusForbidden; denied != (role < needed) {
					t.Errorf("%v with %q: %d", r, header, status)
				}
			}
		}
	}
}

func TestAWebPageCannotDriveALoopbackCoordinator(t *testing.T) {
	c := newCluster(t, time.Second)
	for _, r := range []struct {
		what, method, path string
		headers            []string
		want               int
	}{
		{"our client", "POST", "/v1/gc", nil, http.StatusOK},
		{"our client by address", "GET", "/v1/games", []string{"Host", "[::1]:7420"}, http.StatusOK},
		{"a form", "POST", "/v1/gc", []string{wire.ClientHeader, ""}, http.StatusForbidden},
		{"a preflight", "OPTIONS", "/v1/gc", nil, http.StatusMethodNotAllowed},
		{"a name pointed at loopback", "POST", "/v1/gc", []string{"Host", "localhost.example:7420"}, http.StatusForbidden},
		{"the same, reading", "GET", "/v1/games", []string{"Host", "127.0.0.1.example"}, http.StatusForbidden},
		{"an image", "GET", "/v1/games", []string{"Sec-Fetch-Site", "cross-site"}, http.StatusForbidden},
	} {
		if got := c.serve(coordinator.Access{}, r.method, r.path, nil, r.headers...); got != r.want {
			t.Errorf("%s: %d, want %d", r.what, got, r.want)
		}
	}
}

func TestASubmitterIsNotTrusted(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	sourcePack := func(fill func(*pack.Builder)) []byte {
		var b pack.Builder
		fill(&b)
		object, _ := b.Finish(someID)
		return object
	}
	honest := contract.Sum([]byte("honest"))
	member := string(pack.List(nil).Append(&pack.Member{ID: honest}))
	job := `{"game":"g","batch":"` + someID + `","profiles":["vulkan1.3"]}` + "\n"
	sources, jobs := "/v1/uploads/"+someID+"/sources", "/v1/jobs/"+someID
	for _, r := range []struct {
		what, method, path string
		body               []byte
		want               wire.Code
	}{
		{"a forged id", "POST", sources, sourcePack(func(b *pack.Builder) { b.AddBlob(honest, []byte("forged"), 6) }), wire.Invalid},
		{"a result", "POST", sources, sourcePack(func(b *pack.Builder) { b.AddRefusal(honest, &contract.Refusal{}) }), wire.TooLarge},
		{"a pack that unpacks to too much", "POST", sources, sourcePack(func(b *pack.Builder) { b.AddBlob(honest, make([]byte, wire.MaxUploadSize+1), 0) }), wire.TooLarge},
		{"no pack", "POST", sources, []byte("text"), wire.Invalid},
		{"a long body", "POST", "/v1/check", make([]byte, wire.MaxRequestSize+1), wire.TooLarge},
		{"a shader never sent", "PUT", jobs, []byte(job + member), wire.SourcesGone},
		{"a repeated shader", "PUT", jobs, []byte(job + member + member), wire.Invalid},
		{"a path for an id", "PUT", "/v1/jobs/..%2fleases", []byte(job + member), wire.NotFound},
		{"a command", "POST", "/v1/check", []byte(`{"game":"g","profiles":["x"],"defined":[{"name":"x","external":{"program":"sh"}}]}`), wire.Invalid},
		{"senseless options", "POST", "/v1/check", []byte(`{"game":"g","profiles":["x"],"defined":[{"name":"x","vulkan":"1.0"}]}`), wire.Invalid},
	} {
		if got := c.serve(coordinator.Access{}, r.method, r.path, r.body); got != int(r.want) {
			t.Errorf("%s: %d, want %d", r.what, got, r.want)
		}
	}
	if left := c.files("[a-z]*"); len(left) != 1 {
		t.Errorf("the store has more than its lease: %v", left)
	}
}
