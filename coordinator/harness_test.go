package coordinator_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"shadercache/coordinator"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/pack"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/worker"
)

// quickBeat is for tests of faults. On a busy machine it also loses healthy workers, so those
// tests check results and never how often something was translated.
const quickBeat = 25 * time.Millisecond

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func codeOf(err error) wire.Code {
	if answer, ok := errors.AsType[*wire.Error](err); ok {
		return answer.Code
	}
	return 0
}

// A hookedStore counts requests, and lets a test fail or hold them.
type hookedStore struct {
	blob.Store
	hook     atomic.Pointer[func(verb, key string) error]
	requests atomic.Int64
}

func (s *hookedStore) setHook(hook func(verb, key string) error) { s.hook.Store(&hook) }

func (s *hookedStore) before(verb, key string) error {
	if !strings.HasPrefix(key, "leases/") {
		s.requests.Add(1)
	}
	if hook := s.hook.Load(); hook != nil && *hook != nil {
		return (*hook)(verb, key)
	}
	return nil
}

func (s *hookedStore) Put(ctx context.Context, key string, data []byte) error {
	if err := s.before("put", key); err != nil {
		return err
	}
	return s.Store.Put(ctx, key, data)
}

func (s *hookedStore) Create(ctx context.Context, key string, data []byte) error {
	if err := s.before("put", key); err != nil {
		return err
	}
	return s.Store.Create(ctx, key, data)
}

func (s *hookedStore) Get(ctx context.Context, key string) ([]byte, error) {
	if err := s.before("get", key); err != nil {
		return nil, err
	}
	return s.Store.Get(ctx, key)
}

func (s *hookedStore) Suffix(ctx context.Context, key string, n int) ([]byte, error) {
	if err := s.before("suffix", key); err != nil {
		return nil, err
	}
	return s.Store.Suffix(ctx, key, n)
}

func (s *hookedStore) Delete(ctx context.Context, key string) error {
	if err := s.before("delete", key); err != nil {
		return err
	}
	return s.Store.Delete(ctx, key)
}

// A gate holds whoever passes it until it is opened.
type gate struct {
	arrived, open chan struct{}
	once          sync.Once
}

func newGate() *gate { return &gate{arrived: make(chan struct{}), open: make(chan struct{})} }

func (g *gate) pass() {
	g.once.Do(func() { close(g.arrived) })
	<-g.open
}

// hold makes requests of one verb on one kind of object wait at a gate.
func (s *hookedStore) hold(verb string, kind pack.Kind) *gate {
	g := newGate()
	s.setHook(func(v, key string) error {
		if v == verb && strings.HasPrefix(key, kind.Key("")) {
			g.pass()
		}
		return nil
	})
	return g
}

// A cluster is a real NATS server, a coordinator and workers on loopback. Its shaders are
// text: the module is what comes before any "#", and a shader that starts with "refuse" is refused.
type cluster struct {
	*remote.Client
	t      *testing.T
	dir    string
	store  *hookedStore
	config coordinator.Config
	access coordinator.Access

	nats            *server.Server
	natsPort        int
	address         string
	coordinator     *coordinator.Coordinator
	stopCoordinator func()

	translations atomic.Int64
}

func newCluster(t *testing.T, heartbeat time.Duration) *cluster {
	t.Parallel()
	c := &cluster{t: t, dir: t.TempDir(), natsPort: server.RANDOM_PORT, address: "127.0.0.1:0"}
	folder, err := blob.OpenFolder(filepath.Join(c.dir, "store"))
	must(t, err)
	c.store = &hookedStore{Store: folder}
	c.config = coordinator.Config{Store: c.store, IndexPath: filepath.Join(c.dir, "index"), Owner: "owner", Resume: true, Heartbeat: heartbeat}
	c.startNATS()
	c.startCoordinator()
	c.Client = remote.New(remote.Options{URL: "http://" + c.address, Patience: time.Minute})
	return c
}

// startNATS starts a server with no data.
func (c *cluster) startNATS() {
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: c.natsPort, JetStream: true, StoreDir: c.t.TempDir(), NoSigs: true, NoLog: true,
	})
	must(c.t, err)
	if s.Start(); !s.ReadyForConnections(time.Minute) {
		c.t.Fatal("NATS did not start")
	}
	c.nats, c.natsPort = s, s.Addr().(*net.TCPAddr).Port
	c.t.Cleanup(s.Shutdown)
}

func (c *cluster) connect() *nats.Conn {
	conn, err := nats.Connect(fmt.Sprintf("127.0.0.1:%d", c.natsPort), nats.Timeout(time.Minute), nats.MaxReconnects(-1),
		nats.ReconnectWait(10*time.Millisecond), nats.ReconnectBufSize(-1))
	must(c.t, err)
	c.t.Cleanup(conn.Close)
	return conn
}

func (c *cluster) startCoordinator() {
	co, err := coordinator.Open(c.t.Context(), c.config)
	must(c.t, err)
	must(c.t, co.Start(c.connect()))
	listener, err := net.Listen("tcp", c.address)
	must(c.t, err)
	server := co.Server(c.access)
	go server.Serve(listener) //nolint:errcheck // it ends when it is closed
	c.coordinator, c.address = co, listener.Addr().String()
	c.stopCoordinator = sync.OnceFunc(func() {
		server.Close()
		listener.Close()
		co.Close()
	})
	c.t.Cleanup(c.stopCoordinator)
}

func (c *cluster) restart() {
	c.stopCoordinator()
	c.startCoordinator()
}

func (c *cluster) reindex() {
	c.stopCoordinator()
	must(c.t, os.Remove(c.config.IndexPath))
	c.startCoordinator()
}

type workerOptions struct {
	worker.Config
	// before runs ahead of each translation. Calling kill cuts the worker off without a word.
	before func(code string, kill func())
}

type translateFunc func(*contract.Shader, *contract.Profile) (*translator.Result, error)

func (f translateFunc) Translate(s *contract.Shader, p *contract.Profile) (*translator.Result, error) {
	return f(s, p)
}

func moduleOf(code, profile string) string {
	module, _, _ := strings.Cut(code, "#")
	return module + " for " + profile
}

// startWorker returns a function that stops the worker cleanly.
func (c *cluster) startWorker(options workerOptions) (stop func()) {
	conn := c.connect()
	config := options.Config
	config.Store, config.Threads = cmp.Or(config.Store, blob.Store(c.store)), cmp.Or(config.Threads, 2)
	config.NewTranslator = func() worker.Translator {
		return translateFunc(func(s *contract.Shader, p *contract.Profile) (*translator.Result, error) {
			c.translations.Add(1)
			code := string(s.Code)
			if options.before != nil {
				options.before(code, conn.Close)
			}
			if reason, ok := strings.CutPrefix(code, "refuse"); ok {
				reason, _, _ = strings.Cut(reason, "#")
				reason = strings.ReplaceAll(reason, "this profile", p.Name)
				return nil, contract.Refuse(contract.Unsupported, len(code), "op", "%s", strings.TrimSpace(reason))
			}
			return &translator.Result{SPIRV: []byte(moduleOf(code, p.Name) + string(s.State))}, nil
		})
	}
	w, err := worker.New(conn, config)
	must(c.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	_ = w.Announce(ctx)
	var running sync.WaitGroup
	running.Go(func() { _ = w.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	c.t.Cleanup(stop)
	return stop
}

func shaders(prefix string, n int) []string {
	codes := make([]string, n)
	for i := range codes {
		codes[i] = fmt.Sprintf("%s%d", prefix, i)
	}
	return codes
}

func draftOf(t *testing.T, u *remote.Upload, codes []string) *remote.Draft {
	t.Helper()
	draft := new(remote.Draft)
	for _, code := range codes {
		must(t, u.Add(draft, &contract.Shader{ISA: contract.DXBC, Code: []byte(code)}, "dump/"+code[:min(len(code), 20)]))
	}
	return draft
}

func submission(game string, profiles ...string) wire.Submission {
	if len(profiles) == 0 {
		profiles = []string{contract.DefaultProfile}
	}
	return wire.Submission{Game: game, Targets: wire.Targets{Profiles: profiles}}
}

func (c *cluster) submit(game string, codes []string, profiles ...string) wire.Job {
	c.t.Helper()
	u := c.NewUpload(c.t.Context())
	defer u.Close()
	job, err := u.Submit(submission(game, profiles...), draftOf(c.t, u, codes))
	must(c.t, err)
	return job
}

func (c *cluster) await(job wire.Job) wire.Job {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 2*time.Minute)
	defer cancel()
	job, err := c.Await(ctx, job, func(wire.Job) error { return nil })
	if err != nil {
		c.t.Fatalf("%v: %+v", err, job)
	}
	return job
}

func (c *cluster) build(game string, codes []string, profiles ...string) wire.Job {
	c.t.Helper()
	return c.await(c.submit(game, codes, profiles...))
}

func (c *cluster) wantCounts(job wire.Job, want wire.Counts) {
	c.t.Helper()
	if job.State != wire.Done || job.Counts != want {
		c.t.Errorf("job is %s with %+v, want %+v", job.State, job.Counts, want)
	}
}

func (c *cluster) awaitWaiting(job wire.Job, reason string) {
	c.t.Helper()
	eventually(c.t, "the job waits for "+reason, func() bool {
		now, err := c.Job(c.t.Context(), job.ID)
		must(c.t, err)
		return now.State == wire.Running && strings.Contains(now.Waiting, reason)
	})
}

// A gathering is an export in memory.
type gathering struct {
	entries []wire.Entry
	modules map[contract.ID]string
}

func (g *gathering) Begin(*wire.ExportHeader) error {
	*g = gathering{modules: map[contract.ID]string{}}
	return nil
}

func (g *gathering) Entry(e *wire.Entry) error {
	g.entries = append(g.entries, wire.Entry{Shader: e.Shader, Module: e.Module, Rank: e.Rank})
	return new(contract.Reflection).UnmarshalBinary(e.Detail)
}

func (g *gathering) Module(id contract.ID, spirv []byte) error {
	if _, twice := g.modules[id]; twice {
		return errors.New("a module came twice")
	}
	g.modules[id] = string(spirv)
	return nil
}

func (c *cluster) checkExport(game, profile string, codes []string) error {
	var g gathering
	if _, err := c.Export(c.t.Context(), remote.Export{Game: game, Profile: profile}, &g); err != nil {
		return err
	}
	got, want := map[contract.ID]string{}, map[contract.ID]string{}
	for _, e := range g.entries {
		got[e.Shader] = g.modules[e.Module]
	}
	for _, code := range codes {
		if !strings.HasPrefix(code, "refuse") {
			want[contract.Sum([]byte(code))] = moduleOf(code, profile)
		}
	}
	if !maps.Equal(got, want) || len(g.entries) != len(want) {
		return fmt.Errorf("the export of %s has %d entries that are not the %d wanted", game, len(g.entries), len(want))
	}
	return nil
}

func (c *cluster) wantExport(game string, codes []string) {
	c.t.Helper()
	must(c.t, c.checkExport(game, contract.DefaultProfile, codes))
}

func (c *cluster) wantSound() {
	c.t.Helper()
	result, err := c.Verify(c.t.Context(), false)
	if err != nil || len(result.Problems) > 0 {
		c.t.Fatalf("verify: %v, %v", result.Problems, err)
	}
}

func (c *cluster) collect() wire.Collected {
	c.t.Helper()
	collected, err := c.Collect(c.t.Context())
	must(c.t, err)
	return collected
}

func (c *cluster) remove(game string) {
	c.t.Helper()
	_, err := c.RemoveGame(c.t.Context(), game)
	must(c.t, err)
}

// files returns the paths of the store's objects of one kind.
func (c *cluster) files(kind pack.Kind) []string {
	paths, err := filepath.Glob(filepath.Join(c.dir, "store", string(kind), "*"))
	must(c.t, err)
	return paths
}

// storedBlobs counts the shaders or modules in the store itself, with any duplicates.
func (c *cluster) storedBlobs(kind pack.Kind) (n int) {
	for _, path := range c.files(kind) {
		data, err := os.ReadFile(path)
		must(c.t, err)
		r, err := pack.NewReader(data)
		must(c.t, err)
		n += r.Blobs()
	}
	return n
}

// flip changes a byte of a file, counted from its end if negative.
func flip(t *testing.T, path string, at int) {
	data, err := os.ReadFile(path)
	must(t, err)
	data[(at+len(data))%len(data)] ^= 1
	must(t, os.WriteFile(path, data, 0o600))
}

func without(codes []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return slices.Contains(unwanted, code) })
}
