package pull

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A pair is a pipeline, by the places of its two shaders in site.shaders.
type pair [2]int

func (s *site) describe(p pair) string {
	d := pipeline.Pipeline{
		Stages: []pipeline.Stage{
			{Stage: contract.Vertex, Shader: contract.Sum(fmt.Append(nil, s.shaders[p[0]]))},
			{Stage: contract.Pixel, Shader: contract.Sum(fmt.Append(nil, s.shaders[p[1]]))},
		},
		VertexBindings: []pipeline.VertexBinding{{Stride: uint32(p[0] % 16 * 4)}},
		Attributes:     []pipeline.Attribute{{Format: 106}, {Location: 1, Format: 103, Offset: 12}, {Location: 2, Format: 37, Offset: 20}},
		Targets:        []pipeline.Target{{Format: uint32(37 + p[1]%7), WriteMask: 15}},
		Fixed:          pipeline.Fixed{Topology: 3, LineWidth: pipeline.One, DepthFormat: 126, DepthTest: 1, DepthCompare: 3},
	}
	d.Normalize()
	return string(d.Append(nil))
}

// play adds pipelines at random ranks, and moves a share of the others, as a play log does.
func (s *site) play(added, moved int) {
	for range added {
		p := pair{s.random.IntN(len(s.shaders)), s.random.IntN(len(s.shaders))}
		if !slices.Contains(s.pipelines, p) {
			s.pipelines = slices.Insert(s.pipelines, s.random.IntN(len(s.pipelines)+1), p)
		}
	}
	for range moved {
		i, j := s.random.IntN(len(s.pipelines)), s.random.IntN(len(s.pipelines))
		s.pipelines[i], s.pipelines[j] = s.pipelines[j], s.pipelines[i]
	}
}

// since returns the pipelines that a file has gained since a revision, and its own revision.
func since(tb testing.TB, path string, earlier cachefile.Revision) (added []string, now cachefile.Revision) {
	cache, err := cachefile.Parse(readFile(tb, path))
	must(tb, err)
	for i := range cache.Pipelines() {
		p, err := cache.Pipeline(i)
		must(tb, err)
		if p.Added > cache.Known(earlier) {
			added = append(added, string(p.Description))
		}
	}
	return added, cache.Revision
}

// wantExported allows a file to differ from the export in which of its pipelines are new.
func (s *site) wantExported(path string) {
	s.Helper()
	got, want := readFile(s, path), readFile(s, s.exported)
	if len(s.pipelines) > 0 && len(got) == len(want) {
		const rowSize, headerSize = 20, 256
		pulled, _ := since(s, path, 0)
		if exported, _ := since(s, s.exported, 0); !slices.Equal(pulled, exported) {
			s.Fatal("the pulled pipelines are not the exported ones")
		}
		end := len(got) - rowSize*len(s.pipelines)
		got, want = got[headerSize:end], want[headerSize:end]
	}
	if !bytes.Equal(got, want) {
		s.Fatal("the pulled file is not the exported one")
	}
}

func TestPipelinesKeepUpdatesSmall(t *testing.T) {
	const shaders = 600
	s := newSite(t, shaders)
	s.play(2*shaders, 0)
	s.publish()
	if s.pull(); !bytes.Equal(readFile(t, s.request.Out), readFile(t, s.exported)) {
		t.Error("a first revision is not the export to the byte")
	}
	for step := range 12 {
		if step%2 == 0 {
			s.change(shaders / 100)
		} else {
			s.play(shaders/50, shaders)
		}
		s.publish()
		if r := s.pull(); r.Bytes*100 > r.Size*3 || r.Requests > 3 || r.Pipelines != len(s.pipelines) {
			t.Errorf("step %d: %+v", step, r)
		}
		if r := s.firstPull(); r.Bytes*100 > r.Size*112 {
			t.Errorf("a first pull: %+v", r)
		}
	}
	if r := s.publish(); r.Changed || r.Objects != 0 {
		t.Errorf("publishing no change: %+v", r)
	}
	whole := readFile(t, s.request.Out)
	must(t, os.WriteFile(s.request.Out, slices.Concat(whole[:len(whole)-50], make([]byte, 50)), 0o666))
	if s.pull(); !bytes.Equal(readFile(t, s.request.Out), whole) {
		t.Error("damaged pipelines were not repaired")
	}
}

// A player who builds what is new since its last visit must have built every pipeline, with its
// present modules, whatever the host did meanwhile.
func TestNewSinceARevisionLeavesNothingOut(t *testing.T) {
	s := newSite(t, 30)
	s.Keep = 3
	s.play(40, 0)
	revision := s.publish().Revision
	type moment struct {
		shaders   []int
		pipelines []pair
		rebuilds  map[int]int
	}
	var earlier *moment
	var seen cachefile.Revision
	built, partial := map[string]bool{}, 0
	for step := range 80 {
		before := moment{slices.Clone(s.shaders), slices.Clone(s.pipelines), maps.Clone(s.rebuilds)}
		switch s.random.IntN(6) {
		case 0:
			s.change(1)
		case 1:
			s.rebuilds[s.shaders[s.random.IntN(len(s.shaders))]] = step + 1
		case 2:
			s.pipelines = s.pipelines[1:]
		case 3:
			if earlier != nil {
				_, err := s.Rollback(t.Context(), game, revision-1, noneBlocked)
				must(t, err)
				s.shaders, s.pipelines, s.rebuilds = earlier.shaders, earlier.pipelines, earlier.rebuilds
			}
		default:
			s.play(2, 5)
		}
		if step == 60 {
			must(t, os.RemoveAll(filepath.Join(s.root, "games")))
			earlier, revision = nil, s.publish().Revision
		}
		if now := s.publish().Revision; now != revision {
			earlier, revision = &before, now
		}
		if s.random.IntN(2) == 0 {
			continue
		}
		s.pull()
		var added []string
		if added, seen = since(t, s.request.Out, seen); len(added) < len(s.pipelines)/2 {
			partial++
		}
		for _, p := range s.pipelines {
			name := fmt.Sprint(s.describe(p), s.rebuilds[s.shaders[p[0]]], s.rebuilds[s.shaders[p[1]]])
			if built[name] = built[name] || slices.Contains(added, s.describe(p)); !built[name] {
				t.Fatalf("step %d: pipeline %v was never listed", step, p)
			}
		}
	}
	if partial < 25 {
		t.Errorf("only %d visits listed less than half", partial)
	}
}
