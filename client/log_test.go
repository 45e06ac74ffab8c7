package client

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// A recording is what a log holds.
type recording struct {
	misses []playlog.Miss
	uses   []playlog.Use
	runs   int
	losses playlog.Losses
}

// readLog numbers the runs from 1, so that two recordings compare.
func readLog(tb testing.TB, path string) (r recording) {
	tb.Helper()
	data, err := os.ReadFile(path)
	must(tb, err)
	var last playlog.Run
	r.losses, err = playlog.Read(bytes.NewReader(data), playlog.Visitor{
		Miss: func(m *playlog.Miss) error {
			m.Code, m.State = slices.Clone(m.Code), slices.Clone(m.State)
			r.misses = append(r.misses, *m)
			return nil
		},
		Use: func(u *playlog.Use) error {
			if u.Run != last {
				r.runs, last = r.runs+1, u.Run
			}
			r.uses = append(r.uses, playlog.Use{Run: playlog.Run(r.runs), Position: u.Position, Description: slices.Clone(u.Description)})
			return nil
		},
	})
	must(tb, err)
	return r
}

// writers is one run, logged by Go and by C. Their cache is the one that was opened last.
type writers struct {
	tb    testing.TB
	paths [2]string
	cache *Cache
	log   *Log
}

func logPaths(tb testing.TB) [2]string {
	dir := tb.TempDir()
	return [2]string{filepath.Join(dir, "jeu é.log"), filepath.Join(dir, "jeu é.c.log")}
}

func openLogInC(tb testing.TB, path string, limits LogLimits) string {
	return cReader.ask(tb, words(askOpenLog).block([]byte(path+"\x00")).words(uint32(limits.BufferBytes), uint32(limits.FileBytes)))
}

func openWriters(tb testing.TB, paths [2]string, cache *Cache, limits LogLimits) *writers {
	tb.Helper()
	log, err := OpenLog(paths[0], limits)
	must(tb, err)
	if got := openLogInC(tb, paths[1], limits); got != "found" {
		tb.Fatal(got)
	}
	return &writers{tb, paths, cache, log}
}

func (w *writers) ask(what uint32, q Query, data []byte) {
	hasCache := map[bool]uint32{true: 1}[w.cache != nil]
	cReader.ask(w.tb, words(what, hasCache).query(q).block(data))
}

func (w *writers) miss(q Query, code []byte) {
	q.Shader = contract.Sum(code)
	w.ask(askLogMiss, q, code)
	w.log.Miss(w.cache, q, code)
}

func (w *writers) pipeline(p *pipeline.Pipeline, live *console.Live) {
	w.ask(askLogPipeline, Query{Live: live}, p.Append(nil))
	w.log.Pipeline(w.cache, p, slices.Repeat([]*console.Live{live}, len(p.Stages))...)
}

// close fails unless both logs hold the same.
func (w *writers) close(dropped int) recording {
	w.tb.Helper()
	must(w.tb, w.log.Close())
	if inC := cReader.ask(w.tb, words(askCloseLog)); inC != strconv.Itoa(dropped) || w.log.Dropped() != dropped {
		w.tb.Errorf("C dropped %s and Go %d, want %d", inC, w.log.Dropped(), dropped)
	}
	inGo, inC := readLog(w.tb, w.paths[0]), readLog(w.tb, w.paths[1])
	if inGo.losses.Why, inC.losses.Why = nil, nil; !reflect.DeepEqual(inGo, inC) {
		w.tb.Fatalf("the writers differ:\n C: %.2000v\nGo: %.2000v", fmt.Sprint(inC), fmt.Sprint(inGo))
	}
	return inGo
}

func TestEachMissAndFirstUseIsLoggedOnceInOrder(t *testing.T) {
	r := openBoth(t, build(t, ours, sample{shader: "hit", module: "A"},
		sample{shader: "doubles", module: "B", reflection: contract.Reflection{Features: contract.ShaderFloat64.Set()}}), Device{})
	long := bytes.Repeat([]byte("no zero here, "), 100)
	paths := logPaths(t)
	w := openWriters(t, paths, r.cache, LogLimits{})
	first, second := graphicsPipeline("hit", "absent"), computePipeline("doubles")
	for range 3 {
		w.pipeline(first, nil)
		for _, code := range []string{"hit", "absent\x00\x00", "doubles", string(long)} {
			w.miss(Query{}, []byte(code))
		}
		w.pipeline(second, nil)
	}
	w.close(0)
	w = openWriters(t, paths, nil, LogLimits{})
	w.pipeline(second, nil)
	w.miss(Query{ISA: contract.DXBC}, []byte("hit"))
	got := w.close(0)

	var misses []string
	for _, m := range got.misses {
		misses = append(misses, fmt.Sprintf("%v %v %.8q", m.Reason, m.ISA, m.Code))
	}
	if want := `[not_found unknown "absent\x00\x00" missing_features unknown "doubles" not_found unknown "no zero " not_found dxbc "hit"]`; fmt.Sprint(misses) != want {
		t.Errorf("the misses are %s", misses)
	}
	want := []playlog.Use{{Run: 1, Description: first.Append(nil)}, {Run: 1, Position: 1, Description: second.Append(nil)}, {Run: 2, Description: second.Append(nil)}}
	if !reflect.DeepEqual(got.uses, want) || got.losses != (playlog.Losses{}) {
		t.Errorf("the uses are %v, and the losses %v", got.uses, got.losses)
	}
}

func TestWritersAgreeOnRandomDraws(t *testing.T) {
	const shaders = 400
	c := newChance(4)
	var samples []sample
	for i := range 2 * shaders {
		samples = append(samples, sample{shader: fmt.Sprint(i / 2), module: "A", reflection: c.reflection()})
		samples[i].reflection.Stage = contract.Stage(1 + c.IntN(3))
	}
	w := openWriters(t, logPaths(t), openBoth(t, build(t, ours, samples...), anyDevice).cache, LogLimits{})
	for i := range shaders + 20 {
		live := c.live()
		w.miss(Query{Stage: contract.Stage(c.IntN(4)), Live: live}, fmt.Append(nil, i))
		w.pipeline(graphicsPipeline(fmt.Sprint(i), fmt.Sprint(i)), live)
	}
	got := w.close(0)
	reasons := map[string]bool{}
	for _, m := range got.misses {
		reasons[m.Reason.String()] = true
	}
	if len(reasons) != 4 || len(got.uses) != shaders+20 || got.losses.Invalid > 0 {
		t.Errorf("got %v, %d uses and %v", reasons, len(got.uses), got.losses)
	}
}

func TestAppendingToALogThatACrashCut(t *testing.T) {
	paths := logPaths(t)
	w := openWriters(t, paths, nil, LogLimits{})
	w.miss(Query{}, []byte("first"))
	w.miss(Query{}, []byte("second"))
	w.close(0)
	whole, err := os.ReadFile(paths[0])
	must(t, err)
	firstEnd := bytes.Index(whole, []byte{0, 0})
	for size := range len(whole) + 1 {
		must(t, errors.Join(os.WriteFile(paths[0], whole[:size], 0o666), os.WriteFile(paths[1], whole[:size], 0o666)))
		w := openWriters(t, paths, nil, LogLimits{})
		w.miss(Query{}, []byte("later"))
		want, got := "later", ""
		if size >= len(whole)-1 {
			want = "firstsecondlater"
		} else if size >= firstEnd {
			want = "firstlater"
		}
		for _, m := range w.close(0).misses {
			got += string(m.Code)
		}
		if got != want {
			t.Errorf("cut to %d bytes: got %q, want %q", size, got, want)
		}
	}
}

func TestAnotherFileIsLeftAlone(t *testing.T) {
	path := logPaths(t)[0]
	for _, content := range []string{"a saved game", "x", "SHCPLAY\x02"} {
		must(t, os.WriteFile(path, []byte(content), 0o666))
		log, err := OpenLog(path, LogLimits{})
		if inC := openLogInC(t, path, LogLimits{}); err == nil || !strings.HasSuffix(err.Error(), inC) {
			t.Errorf("%q: Go says %v, and C says %s", content, err, inC)
		}
		w := writers{tb: t, log: log} // a log that failed to open takes calls, and does nothing
		w.miss(Query{}, []byte("code"))
		w.pipeline(computePipeline("s"), nil)
		if now, _ := os.ReadFile(path); string(now) != content || log.Close() != nil {
			t.Errorf("%q is now %q", content, now)
		}
	}
	if got := openLogInC(t, filepath.Join(path, "below"), LogLimits{}); got != "the play log cannot be written" {
		t.Errorf("a bad path: %s", got)
	}
}

func TestWhatIsDroppedAtEachLimit(t *testing.T) {
	w := openWriters(t, logPaths(t), nil, LogLimits{BufferBytes: 1000})
	w.miss(Query{}, make([]byte, 1000))
	w.miss(Query{}, []byte("fits"))
	if got := w.close(1); len(got.misses) != 1 {
		t.Errorf("a small buffer: got %d misses", len(got.misses))
	}

	w = openWriters(t, logPaths(t), nil, LogLimits{FileBytes: 1000})
	for i := range 5 {
		w.miss(Query{}, bytes.Repeat([]byte{byte(i + 1)}, 400))
	}
	if got := w.close(3); len(got.misses) != 2 || got.losses.Cut > 0 {
		t.Errorf("a small file: got %d misses, %v", len(got.misses), got.losses)
	}

	w = openWriters(t, logPaths(t), nil, LogLimits{})
	for i := range uint32(maxMissesOfShader + 3) {
		live := new(console.Live)
		live.State.Set(console.KeyRsrc1, 0, i)
		w.miss(Query{Live: live}, []byte("restless"))
	}
	w.miss(Query{}, []byte("another"))
	if got := w.close(3); len(got.misses) != maxMissesOfShader+1 {
		t.Errorf("many states: got %d misses", len(got.misses))
	}
}

func logMany(log *Log) {
	for i := range uint32(1000) {
		p := computePipeline("")
		p.Stages[0].Shader = contract.ID{}
		binary.LittleEndian.PutUint32(p.Stages[0].Shader[:], i)
		log.Pipeline(nil, p)
	}
}

func wantMany(t *testing.T, got recording) {
	t.Helper()
	for i, use := range got.uses {
		var p pipeline.Pipeline
		if p.UnmarshalBinary(use.Description) != nil || use.Position != uint32(i) || binary.LittleEndian.Uint32(p.Stages[0].Shader[:]) != uint32(i) {
			t.Fatalf("use %d is %v", i, use)
		}
	}
	if len(got.uses) != 1000 {
		t.Errorf("got %d uses", len(got.uses))
	}
}

func TestThreadsShareALog(t *testing.T) {
	w := openWriters(t, logPaths(t), nil, LogLimits{})
	cReader.ask(t, words(askLogThreads))
	var threads sync.WaitGroup
	for range 4 {
		threads.Go(func() { logMany(w.log) })
	}
	threads.Wait()
	wantMany(t, w.close(0))
}

// If logging waited for the file, these would never end.
func TestAStuckDiskBlocksNoFrame(t *testing.T) {
	path := logPaths(t)[0]
	openLogInC(t, path, LogLimits{})
	cReader.ask(t, words(askLogWhileStuck))
	cReader.ask(t, words(askCloseLog))
	wantMany(t, readLog(t, path))

	disk, file := io.Pipe()
	log := newLog(file, 0, LogLimits{BufferBytes: 10_000})
	log.Miss(nil, Query{Shader: idOf("s")}, []byte("s"))
	_, err := disk.Read(make([]byte, 1))
	must(t, err)
	logMany(log)
	dropped := log.Dropped()
	if logMany(log); dropped == 0 || dropped == 1000 || log.Dropped() != 2*dropped {
		t.Errorf("a full buffer dropped %d, and then %d in all; each should have been tried again", dropped, log.Dropped())
	}
	disk.CloseWithError(errors.New("the disk is full"))
	if err := log.Close(); err == nil || err.Error() != "the disk is full" || log.Dropped() != 1+1000+dropped {
		t.Errorf("closing gives %v, with %d dropped", err, log.Dropped())
	}
}
