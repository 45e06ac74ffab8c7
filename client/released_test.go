package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"shadercache/internal/testsupport/released"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// holds reports whether decoded JSON has all that an older form had. It may have gained keys.
func holds(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key := range then {
			if !holds(object[key], then[key]) {
				return false
			}
		}
		return true
	case []any:
		list, _ := now.([]any)
		for i := range then {
			if len(list) != len(then) || !holds(list[i], then[i]) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(now, then)
}

// wantExported compares an entry with the two files that the release exported for it.
func (r *readers) wantExported(stem string) {
	module, moduleErr := os.ReadFile(stem + ".spv")
	text, textErr := os.ReadFile(stem + ".json")
	var reflection contract.Reflection
	var now, then any
	must(r.tb, errors.Join(moduleErr, textErr, json.Unmarshal(text, &reflection), json.Unmarshal(text, &then)))
	name, _, _ := strings.Cut(filepath.Base(stem), ".")
	var shader contract.ID
	must(r.tb, shader.UnmarshalText([]byte(name)))

	// A console entry may guard descriptors that this draw lacks. The readers must still agree.
	live := &console.Live{State: reflection.Plan().Assumed(), UserData: make([]uint32, 16)}
	if _, miss := r.lookup(Query{Shader: shader, Live: live}); miss != nil && reflection.ISA == contract.DXBC {
		r.tb.Errorf("%s: %v", stem, miss)
	}
	stage := pipeline.StageOf(shader, &reflection)
	entry, err := r.cache.Stage(&stage)
	must(r.tb, err)
	spirv, spirvErr := entry.SPIRV(nil)
	text, textErr = json.Marshal(&entry.Reflection)
	must(r.tb, errors.Join(spirvErr, textErr, json.Unmarshal(text, &now)))
	if !bytes.Equal(spirv, module) || !holds(now, then) {
		r.tb.Errorf("%s has another module, or the reflection %s", stem, text)
	}
}

func TestReleasedCachesOpenWholeInBothReaders(t *testing.T) {
	released.Each(t, func(t *testing.T, dir string) {
		for cache, export := range map[string]string{
			"newest.cache": "game.vulkan1.3", "said/game.vulkan1.1.cache": "game.vulkan1.1", "said/other.own.cache": "other.own",
		} {
			r := openPathBoth(t, filepath.Join(dir, cache), anyDevice)
			must(t, r.err)
			modules, err := filepath.Glob(filepath.Join(dir, "said", export, "*.spv"))
			if err != nil || len(modules) != r.cache.file.Len() {
				t.Fatalf("%s has %d entries for %d modules: %v", cache, r.cache.file.Len(), len(modules), err)
			}
			for _, path := range modules {
				r.wantExported(strings.TrimSuffix(path, ".spv"))
			}
			listed := r.list(0)
			if len(listed) == 0 {
				t.Errorf("%s lists no pipeline", cache)
			}
			for _, p := range listed {
				for i := range p.Stages {
					_, err := r.cache.Stage(&p.Stages[i])
					must(t, err)
				}
			}
		}
	})
}

func TestAReleasedLogIsReadAndAddedTo(t *testing.T) {
	released.Each(t, func(t *testing.T, dir string) {
		path := filepath.Join(dir, "play.log")
		log, err := OpenLog(path, LogLimits{})
		must(t, err)
		log.Pipeline(nil, computePipeline("new"))
		must(t, log.Close())
		if got := readLog(t, path); len(got.misses) != 1 || len(got.uses) != 2 {
			t.Errorf("the log has %d misses and %d pipelines", len(got.misses), len(got.uses))
		}
	})
}
