package fossilize_test

import (
	"bytes"
	"compress/zlib"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

var (
	rehash = flag.String("rehash", "", "path of fossilize-rehash, to check the hashes with")
	replay = flag.String("replay", "", "path of fossilize-replay, to build pipelines with")
)

var le = binary.LittleEndian

// entries checks an archive's framing, and returns the payloads by tag and hash, as in "4 1c14…".
func entries(t *testing.T, archive []byte) map[string][]byte {
	t.Helper()
	rest, ok := bytes.CutPrefix(archive, []byte("\x81FOSSILIZEDB\x00\x00\x00\x06"))
	if !ok {
		t.Fatal("the archive has no header")
	}
	payloads := map[string][]byte{}
	for len(rest) > 0 {
		name, header := fmt.Sprintf("%s %s", rest[23:24], rest[24:40]), rest[40:56]
		payload := rest[56:][:le.Uint32(header)]
		rest = rest[56+len(payload):]
		if sum := le.Uint32(header[8:]); sum != crc32.ChecksumIEEE(payload) || payloads[name] != nil {
			t.Fatalf("%s fails its checksum or comes twice", name)
		}
		if le.Uint32(header[4:]) == 2 {
			r, err := zlib.NewReader(bytes.NewReader(payload))
			if err == nil {
				payload, err = io.ReadAll(r)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if text, _, _ := bytes.Cut(payload, []byte{0}); len(payload) != int(le.Uint32(header[12:])) || !json.Valid(text) {
			t.Fatalf("%s has the wrong size, or is not JSON: %s", name, text)
		}
		payloads[name] = payload
	}
	return payloads
}

func archiveOf(t *testing.T, pipelines ...*pipeline.Linked) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := fossilize.NewWriter(&archive)
	for _, l := range pipelines {
		if err := w.Add(l); err != nil {
			t.Fatal(err)
		}
	}
	if size, err := w.Finish(); err != nil || size != int64(archive.Len()) {
		t.Fatalf("%d of %d bytes, %v", size, archive.Len(), err)
	}
	return archive.Bytes()
}

func header(generator uint32) (spirv []byte) {
	for _, w := range []uint32{0x07230203, 0x10000, generator, 1, 0} {
		spirv = le.AppendUint32(spirv, w)
	}
	return spirv
}

func TestKnownHashes(t *testing.T) {
	entry := &contract.Reflection{
		Stage: contract.Compute, PushConstants: contract.PushConstants{Size: 16},
		Bindings: []contract.Binding{{Type: contract.StorageBuffer, Count: 1}},
	}
	l := &pipeline.Linked{Pipeline: pipeline.Compute(contract.ID{}, entry), Entries: []*contract.Reflection{entry}, Modules: [][]byte{header(0)}}
	got := entries(t, archiveOf(t, l, l))
	for name, ending := range map[string]string{
		"4 1c14a8731e0f4f3d": "}\x00\x83\x84\x8c\x39\x80\x80\x04\x00\x01\x00", "2 cb3984cfac50f2a2": "}", "3 d9241ee7451c30d4": "}",
	} {
		if !bytes.HasSuffix(got[name], []byte(ending)) || len(got) != 5 {
			t.Errorf("%s is %q, among %d entries", name, got[name], len(got))
		}
	}
}

// everyKindOfState has stand-ins for modules, so that its hashes do not change with the translator.
func everyKindOfState(t *testing.T) (pipelines []*pipeline.Linked) {
	shaders := pipelinetest.Shaders(t)
	for seed := range uint64(2000) {
		l := &pipeline.Linked{Pipeline: *pipelinetest.Random(t, shaders, seed)}
		if !l.IsCompute() && seed%8 == 0 {
			l.Stages = append(l.Stages, pipeline.Stage{Stage: contract.Hull}, pipeline.Stage{Stage: contract.Domain})
			l.Fixed.Topology, l.Fixed.PatchPoints = pipeline.PatchList, 3
			l.Normalize()
		}
		for i, s := range l.Stages {
			l.Modules = append(l.Modules, header(uint32(s.Stage)))
			l.Entries = append(l.Entries, &contract.Reflection{
				Stage: s.Stage, PushConstants: contract.PushConstants{Offset: uint32(8 * i), Size: uint32(seed % 2 * 8)},
				Bindings: []contract.Binding{{Set: uint32(i), Binding: 2, Type: contract.DescriptorType(seed % 8), Count: uint32(seed % 3)}},
			})
		}
		pipelines = append(pipelines, l)
	}
	return pipelines
}

// names leaves out the links that Fossilize adds between an application and each object.
func names(t *testing.T, archive []byte) (list []string) {
	for name := range entries(t, archive) {
		if name[0] <= '7' {
			list = append(list, name)
		}
	}
	slices.Sort(list)
	return list
}

// The digest is of the names in the archive that fossilize-rehash (commit de951cf) made of this
// one. -rehash repeats that.
func TestHashesAreFossilizes(t *testing.T) {
	const confirmed = "a2684aa244e39bda79d4d16744a5c82e5ccc687055ad705afabe4f0b4a4016db"
	archive := archiveOf(t, everyKindOfState(t)...)
	if ours := names(t, archive); digest(ours) != confirmed {
		t.Errorf("the hashes of %d objects are not those that Fossilize gave", len(ours))
	}
	checkWithFossilize(t, archive)
}

func digest(names []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(names, "\n"))))
}

// checkWithFossilize has fossilize-rehash work out an archive's hashes again, if -rehash is given.
// It returns the archive that Fossilize wrote.
func checkWithFossilize(t *testing.T, archive []byte) []byte {
	t.Helper()
	if *rehash == "" {
		return nil
	}
	in, out := filepath.Join(t.TempDir(), "in.foz"), filepath.Join(t.TempDir(), "out.foz")
	if err := os.WriteFile(in, archive, 0o600); err != nil {
		t.Fatal(err)
	}
	printed, err := exec.Command(*rehash, "--input-db", in, "--output-db", out).CombinedOutput()
	rehashed, readErr := os.ReadFile(out)
	if err != nil || readErr != nil {
		t.Fatalf("%v, %v: %s", err, readErr, printed)
	}
	theirs, payloads := names(t, rehashed), entries(t, archive)
	t.Logf("Fossilize has %d objects, with the digest %s\n%.1000s", len(theirs), digest(theirs), printed)
	for _, name := range names(t, archive) {
		if _, found := slices.BinarySearch(theirs, name); !found {
			t.Fatalf("Fossilize hashes this otherwise: %s", payloads[name])
		}
	}
	return rehashed
}

func TestRealModulesComeBack(t *testing.T) {
	shaders := pipelinetest.Shaders(t)
	var pipelines []*pipeline.Linked
	for seed := range uint64(100) {
		pipelines = append(pipelines, pipelinetest.Link(t, shaders, pipelinetest.Random(t, shaders, seed)))
	}
	archive := archiveOf(t, pipelines...)
	stored := map[string]bool{}
	for name, payload := range entries(t, archive) {
		var spirv []byte
		for _, rest, _ := bytes.Cut(payload, []byte{0}); name[0] == '4' && len(rest) > 0; {
			word, n := binary.Uvarint(rest)
			spirv, rest = le.AppendUint32(spirv, uint32(word)), rest[n:]
		}
		stored[string(spirv)] = true
	}
	for i, l := range pipelines {
		if slices.ContainsFunc(l.Modules, func(spirv []byte) bool { return !stored[string(spirv)] }) {
			t.Errorf("a module of pipeline %d is not in the archive", i)
		}
	}
	if *replay == "" {
		return
	}
	path := filepath.Join(t.TempDir(), "real.foz")
	if err := os.WriteFile(path, archive, 0o600); err != nil {
		t.Fatal(err)
	}
	printed, err := exec.Command(*replay, path, "--num-threads", "1").CombinedOutput()
	if t.Logf("%s", printed); err != nil || bytes.Contains(printed, []byte("ERROR")) {
		t.Errorf("the replay failed: %v", err)
	}
}
