package client

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

var (
	anyDevice = AnyDevice
	ours      = cachefile.Info{Game: "Game", Profile: "vulkan1.3"}
)

// A sample is an entry whose shader and module are made from their names.
type sample struct {
	shader, module string
	reflection     contract.Reflection
	files          []cachefile.File
}

func idOf(name string) contract.ID { return contract.Sum([]byte(name)) }
func spirvOf(name string) []byte   { return bytes.Repeat([]byte(name), 8) }

func finish(tb testing.TB, w *cachefile.Writer) []byte {
	var out bytes.Buffer
	_, err := w.WriteTo(&out)
	must(tb, errors.Join(err, w.Close()))
	return out.Bytes()
}

func build(tb testing.TB, info cachefile.Info, samples ...sample) []byte {
	return finish(tb, writerOf(tb, info, samples...))
}

func writerOf(tb testing.TB, info cachefile.Info, samples ...sample) *cachefile.Writer {
	w, err := cachefile.NewWriter("", info)
	must(tb, err)
	for _, s := range samples {
		entry := cachefile.Entry{Shader: idOf(s.shader), Module: idOf(s.module), Files: s.files}
		if info.Translator == "" {
			entry.Reflection, _ = s.reflection.MarshalBinary()
		}
		must(tb, errors.Join(w.AddModule(entry.Module, spirvOf(s.module)), w.AddEntry(entry)))
	}
	return w
}

func (r *readers) wantModule(q Query, module string) *Entry {
	r.tb.Helper()
	entry, miss := r.lookup(q)
	if miss != nil {
		r.tb.Fatalf("got %v, want the module %s", miss, module)
	}
	if spirv, err := entry.SPIRV(nil); err != nil || !bytes.Equal(spirv, spirvOf(module)) {
		r.tb.Fatalf("got %q, %v; want the module %s", spirv, err, module)
	}
	return entry
}

func (r *readers) wantMiss(q Query, reason Reason, text string) {
	r.tb.Helper()
	if _, miss := r.lookup(q); miss == nil || miss.Reason != reason || !strings.Contains(miss.Error(), text) {
		r.tb.Errorf("got %v, want %q", miss, text)
	}
}

func (r *readers) wantNotOpen(goText, cText string) {
	r.tb.Helper()
	if r.err == nil || !strings.Contains(r.err.Error(), goText) || !strings.Contains(r.cError, cText) {
		r.tb.Errorf("Go says %v, and C says %q", r.err, r.cError)
	}
}

func TestDeviceDecides(t *testing.T) {
	data := build(t, ours,
		sample{shader: "plain", module: "A", reflection: contract.Reflection{ISA: contract.DXBC, Stage: contract.Pixel, Vulkan: contract.Vulkan11}},
		sample{shader: "doubles", module: "B", reflection: contract.Reflection{Features: (contract.ShaderFloat64 | contract.ShaderInt16).Set().With(contract.SubgroupVote)}},
		sample{shader: "new", module: "C", reflection: contract.Reflection{Vulkan: contract.Vulkan13}})

	phone := openBoth(t, data, Device{Vulkan: contract.Vulkan11, Features: contract.ShaderInt16})
	phone.wantModule(Query{Shader: idOf("plain"), ISA: contract.DXBC, Stage: contract.Pixel}, "A")
	phone.wantMiss(Query{Shader: idOf("plain"), Stage: contract.Vertex}, NotFound, "not in the cache")
	phone.wantMiss(Query{Shader: idOf("plain"), ISA: contract.GCN}, NotFound, "not in the cache")
	phone.wantMiss(Query{Shader: idOf("other")}, NotFound, "not in the cache")
	phone.wantMiss(Query{Shader: idOf("doubles")}, MissingFeatures, "needs shaderFloat64, VK_SUBGROUP_FEATURE_VOTE_BIT")
	phone.wantMiss(Query{Shader: idOf("new")}, OldVulkan, "needs Vulkan 1.3")

	desktop := openBoth(t, data, anyDevice)
	desktop.wantModule(Query{Shader: idOf("doubles")}, "B")
	desktop.wantModule(Query{Shader: idOf("new")}, "C")
}

func TestGuardsChooseTheEntry(t *testing.T) {
	const pointer = 0x1000
	word, _ := guestMemory(pointer + 12)
	wave := console.Guard{Key: console.KeyWaveSize, Mask: console.AllBits, Value: 64}
	general := contract.Reflection{Guards: []console.Guard{wave}, Expressions: []console.Expr{
		{Op: console.ExprUserData}, {Op: console.ExprUserData, Imm: 1}, {Op: console.ExprLoad, A: 0, B: 1, Imm: 12},
	}}
	special := general
	special.Guards = []console.Guard{wave, {Key: console.KeyDescriptor, Index: 2, Mask: 0xFFFF, Value: word & 0xFFFF}}
	r := openBoth(t, build(t, ours, sample{"s", "general", general, nil}, sample{"s", "special", special, nil}), anyDevice)

	draw := func(waveSize, address uint32) Query {
		live := &console.Live{UserData: []uint32{address, 0}, Read: guestMemory}
		live.State.Set(console.KeyWaveSize, 0, waveSize)
		return Query{Shader: idOf("s"), Live: live}
	}
	entry := r.wantModule(draw(64, pointer), "special")
	if entry.Values[2] != word {
		t.Errorf("the values are %x", entry.Values)
	}
	r.wantModule(draw(64, pointer+16), "general")
	r.wantMiss(draw(32, pointer), GuardFailed, "wave_size[0] & 0xffffffff to be 0x40, not 0x20")
	r.wantMiss(draw(64, 61*4-12), Unreadable, "0xf4 cannot be read")
	r.wantMiss(Query{Shader: idOf("s")}, GuardFailed, "does not give")
	if entry.Match(draw(64, pointer+16).Live) == nil || entry.Match(draw(64, pointer).Live) != nil {
		t.Error("Match disagrees with Lookup")
	}

	// A state file keeps the registers, and the memory that the entries read.
	saved, err := r.cache.StateFile(draw(64, pointer)).Live()
	must(t, err)
	if err := entry.Match(saved); err != nil {
		t.Errorf("the saved draw differs: %v", err)
	}
}

func TestAnotherTranslatorIsAskedForByName(t *testing.T) {
	files := []cachefile.File{{Name: "log", Data: []byte("1")}, {Name: "notes", Data: []byte("2")}}
	foreign := build(t, cachefile.Info{Translator: "vkd3d"}, sample{shader: "s", module: "A", files: files})
	openBoth(t, foreign, anyDevice).wantNotOpen(`bind as "vkd3d" does`, "another translator: vkd3d")
	openBoth(t, build(t, ours), Device{Translator: "vkd3d"}).wantNotOpen("bind as shadercache does", "another translator")
	entry := openBoth(t, foreign, Device{Translator: "vkd3d"}).wantModule(Query{Shader: idOf("s"), Stage: contract.Pixel}, "A")
	if got, err := entry.Files(); err != nil || fmt.Sprint(got) != fmt.Sprint(files) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestNewerVersionsAreNamed(t *testing.T) {
	data := build(t, ours)
	data[8] = 9
	const format, newContract = "format version 9, and this reader knows version 1", "contract version 7, and this reader knows version 1"
	openBoth(t, data, anyDevice).wantNotOpen(format, format)
	openBoth(t, build(t, cachefile.Info{Contract: 7}), anyDevice).wantNotOpen(newContract, newContract)
}

func TestOpenPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "jeu é.cache")
	if r := openPathBoth(t, path, anyDevice); !errors.Is(r.err, fs.ErrNotExist) || !strings.Contains(r.cError, "No such file") {
		t.Errorf("Go says %v, and C says %q", r.err, r.cError)
	}
	openPathBoth(t, filepath.Dir(path), anyDevice).wantNotOpen("not a regular file", "directory")

	standby := path + cachefile.StandbySuffix
	must(t, os.Mkdir(filepath.Dir(standby), 0o777))
	must(t, os.WriteFile(standby, build(t, ours, sample{shader: "s", module: "new"}), 0o666))
	openPathBoth(t, path, anyDevice).wantModule(Query{Shader: idOf("s")}, "new")

	must(t, os.WriteFile(path, nil, 0o666))
	openPathBoth(t, path, anyDevice).wantNotOpen("not a shadercache cache", "not a shadercache cache")

	must(t, os.WriteFile(path, build(t, ours, sample{shader: "s", module: "old"}), 0o666))
	open := openPathBoth(t, path, anyDevice)
	must(t, os.Rename(standby, path))
	open.wantModule(Query{Shader: idOf("s")}, "old")
}

func TestAnyDamagedByteIsAMissAndNeverAWrongModule(t *testing.T) {
	var samples []sample
	for i := range 4 {
		samples = append(samples, sample{shader: fmt.Sprint(i), module: fmt.Sprint("module ", i), reflection: contract.Reflection{Stage: contract.Stage(i)}})
	}
	data := build(t, ours, samples...)
	entriesAt := bytes.Index(data, []byte(ours.Profile)) + len(ours.Profile) + 2 + 8 + 3*4
	for at := range data {
		if r := openBoth(t, data[:at], anyDevice); r.err == nil {
			t.Errorf("opened when cut to %d bytes", at)
		}
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 8)
		r, misses := openBoth(t, flipped, anyDevice), 0
		for i := 0; r.err == nil && i < len(samples); i++ {
			if _, miss := r.lookup(Query{Shader: idOf(samples[i].shader)}); miss != nil {
				misses++
			} else if entry := r.wantModule(Query{Shader: idOf(samples[i].shader)}, samples[i].module); entry.Reflection.Stage != contract.Stage(i) {
				t.Errorf("byte %d: the wrong reflection", at)
			}
		}
		if at >= entriesAt && misses != 1 {
			t.Errorf("byte %d: %d misses, %v", at, misses, r.err)
		}
	}
}

func TestConcurrentLookups(t *testing.T) {
	r := openBoth(t, build(t, ours, sample{shader: "s", module: "module"}), anyDevice)
	r.wantModule(Query{Shader: idOf("s")}, "module")
	if got := cReader.ask(t, words(askThreads)); got != "500 500 500 500 " {
		t.Errorf("right results in each C thread: %s", got)
	}
	var threads sync.WaitGroup
	for range 4 {
		threads.Go(func() {
			for range 500 {
				var spirv []byte
				entry, err := r.cache.Lookup(Query{Shader: idOf("s")})
				if err == nil {
					spirv, err = entry.SPIRV(nil)
				}
				if !bytes.Equal(spirv, spirvOf("module")) {
					t.Errorf("got %q, %v", spirv, err)
				}
			}
		})
	}
	threads.Wait()
}

func TestShaderIDInC(t *testing.T) {
	for size := range 200 {
		code := bytes.Repeat([]byte("0123456789"), 20)[:size]
		if got := cReader.ask(t, words(askShaderID).block(code)); got != contract.Sum(code).String() {
			t.Errorf("%d bytes: got %s", size, got)
		}
	}
}

func TestHeaderCompilesStrictlyAsCAndCPlusPlus(t *testing.T) {
	source := filepath.Join(t.TempDir(), "user.c")
	must(t, os.WriteFile(source, []byte(`
#include <vulkan/vulkan.h>
#include "shadercache.h"
#define SHADERCACHE_IMPLEMENTATION
#include "shadercache.h"
#include "shadercache.h"
shc_entry entry = SHC_ZERO;
`), 0o666))
	compile(t, testenv.Compiler(t, "gcc", testenv.Zstd, testenv.VulkanHeaders), "-std=c99", "-fsyntax-only", "-Wshadow", "-Wconversion", "-Wcast-qual", source)
	compile(t, testenv.Compiler(t, "g++"), "-std=c++11", "-fsyntax-only", "-xc++", source)
}
