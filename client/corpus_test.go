package client

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// A translated shader is the translator's own result, which the readers must give back.
type translated struct {
	code, spirv, reflection []byte
}

func translateApps(tb testing.TB) (all []translated) {
	var t translator.Translator
	for _, file := range testenv.SharedFiles(tb, "corpus/dxbc/apps", ".dxbc") {
		result, err := t.Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, &contract.BuiltinProfiles()[0])
		must(tb, err)
		reflection, _ := result.Reflection.MarshalBinary()
		all = append(all, translated{file.Data, slices.Clone(result.SPIRV), reflection})
	}
	return all
}

func (s *translated) addTo(tb testing.TB, w *cachefile.Writer, id contract.ID) {
	module := contract.Sum(s.spirv)
	must(tb, errors.Join(w.AddModule(module, s.spirv), w.AddEntry(cachefile.Entry{Shader: id, Module: module, Reflection: s.reflection})))
}

func TestRealShadersAreSmallAndComeBack(t *testing.T) {
	shaders := translateApps(t)
	w, err := cachefile.NewWriter("", ours)
	must(t, err)
	for _, s := range shaders {
		s.addTo(t, w, contract.Sum(s.code))
	}
	data := finish(t, w)
	t.Logf("%d bytes a shader", len(data)/len(shaders))
	if len(data) > 1800*len(shaders) {
		t.Error("the cache is too large")
	}
	r := openBoth(t, data, anyDevice)
	for i, s := range shaders {
		entry, miss := r.lookup(Query{Shader: contract.Sum(s.code)})
		if miss != nil {
			t.Fatalf("shader %d: %v", i, miss)
		}
		spirv, err := entry.SPIRV(nil)
		if reflection, _ := entry.Reflection.MarshalBinary(); err != nil || !bytes.Equal(spirv, s.spirv) || !bytes.Equal(reflection, s.reflection) {
			t.Fatalf("shader %d changed: %v", i, err)
		}
	}
}

// BenchmarkCReader runs testdata/bench.c on a cache of 100,000 shaders. They are the corpus
// over and over, under new ids and with a new generator word, so that none shares a module.
func BenchmarkCReader(b *testing.B) {
	const entries = 100_000
	dir := b.TempDir()
	program, cache, work := filepath.Join(dir, "bench"), filepath.Join(dir, "cache"), filepath.Join(dir, "work")
	vkd3d := testenv.Library{Name: "libvkd3d-shader", Source: "#include <vkd3d_shader.h>", Flags: "-isystem /usr/include/vkd3d -lvkd3d-shader"}
	compile(b, testenv.Compiler(b, "gcc", testenv.Zstd, vkd3d), "-std=gnu99", "-O2", "-isystem", "/usr/include/vkd3d", "-o", program, "testdata/bench.c", "-lzstd", "-lvkd3d-shader")

	shaders := translateApps(b)
	w, err := cachefile.NewWriter(dir, ours)
	must(b, err)
	defer w.Close()
	input := words(uint32(len(shaders)), entries)
	for _, s := range shaders {
		input = input.block(s.code)
	}
	for i := range entries {
		s, id := &shaders[i%len(shaders)], idOf(fmt.Sprint(i))
		binary.LittleEndian.PutUint32(s.spirv[8:], uint32(i))
		s.addTo(b, w, id)
		input = append(input, id[:]...)
	}
	must(b, errors.Join(w.WriteFile(cache), os.WriteFile(work, input, 0o666)))

	for b.Loop() {
		command := exec.Command(program, cache, work)
		command.Env = append(os.Environ(), "VKD3D_SHADER_DEBUG=none")
		output, err := command.Output()
		must(b, err)
		var open, lookup, id, vkd3d, accepted float64
		_, err = fmt.Sscan(string(output), &open, &lookup, &id, &vkd3d, &accepted)
		must(b, err)
		for unit, value := range map[string]float64{
			"µs/open": open, "µs/lookup": lookup, "µs/shader-id": id, "µs/vkd3d": vkd3d, "×vkd3d": vkd3d / lookup, "shaders-compared": accepted,
		} {
			b.ReportMetric(value, unit)
		}
	}
}
