package fossilize_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// The samples' first two pipelines share their modules, and the third is for compute.
var (
	sampleNumbers = []int{0, 1, 7}
	sample        = capturetest.Archive(capturetest.Variant("sample"), 1, sampleNumbers...)
)

const moduleTag, graphicsTag, computeTag = '4', '6', '7'

// survivors returns the numbers of the sample's pipelines that an archive still gives.
func survivors(t *testing.T, archive []byte) ([]int, *fossilize.Summary) {
	t.Helper()
	summary, _ := read(t, archive)
	var found []contract.ID
	for _, run := range summary.Runs {
		found = append(found, run.Pipelines...)
	}
	numbers := slices.DeleteFunc(slices.Clone(sampleNumbers), func(n int) bool {
		return !slices.Contains(found, capturetest.Pipeline(capture.Objects{}, n))
	})
	if len(numbers) != len(found) {
		t.Fatalf("the archive gives %d pipelines, of which only %v were written", len(found), numbers)
	}
	return numbers, summary
}

func TestACutArchiveIsReadUpToTheCut(t *testing.T) {
	most := 0
	for size := 16; size <= len(sample); size++ {
		numbers, summary := survivors(t, sample[:size])
		if len(numbers) < most || !slices.Equal(numbers, sampleNumbers[:len(numbers)]) || summary.Damaged > 0 {
			t.Fatalf("%d bytes give %v, and fewer gave %d pipelines: %q", size, numbers, most, summary.Notes())
		}
		most = len(numbers)
	}
	if _, summary := survivors(t, sample[:len(sample)-1]); most != len(sampleNumbers) || !summary.Cut {
		t.Errorf("the whole gives %d pipelines, and a cut gives %q", most, summary.Notes())
	}
}

func TestABadEntryCostsOnlyWhatNeedsIt(t *testing.T) {
	replace := func(old, with string) func([]byte) []byte {
		return func(payload []byte) []byte { return bytes.Replace(payload, []byte(old), []byte(with), 1) }
	}
	for name, c := range map[string]struct {
		tag    byte
		change func([]byte) []byte
		left   []int
		note   string
	}{
		"a module is cut":              {moduleTag, func(p []byte) []byte { return p[:len(p)-3] }, []int{7}, "2 pipelines for damage"},
		"a module claims too much":     {moduleTag, replace(`"codeSize":`, `"codeSize":999999`), []int{7}, "past a limit"},
		"a pipeline is not JSON":       {graphicsTag, replace("{", "["), []int{1, 7}, "1 pipeline for damage"},
		"a pipeline is oversized":      {computeTag, replace("{", "{"+strings.Repeat(" ", fossilize.MaxJSONSize)), []int{0, 1}, "past a limit"},
		"a layout is missing":          {computeTag, replace(`"layout":"`, `"layout":"1","was":"`), []int{0, 1}, "a missing object"},
		"a library is null":            {graphicsTag, replace(`"layout":`, `"pNext":[{"sType":1000290000,"libraries":["0"]}],"layout":`), []int{1, 7}, "no library"},
		"a structure is unknown":       {computeTag, replace(`"layout":`, `"pNext":[{"sType":2000000000}],"layout":`), []int{0, 1}, "an unknown structure"},
		"a value is of the wrong type": {graphicsTag, replace(`"topology":3`, `"topology":"3"`), []int{1, 7}, "invalid state"},
	} {
		entries := capturetest.Split(sample)
		first := &entries[slices.IndexFunc(entries, func(e capturetest.Entry) bool { return e.Tag() == c.tag })]
		first.Payload = c.change(first.Payload)
		left, summary := survivors(t, capturetest.Join(entries))
		if notes := strings.Join(summary.Notes(), " "); !slices.Equal(left, c.left) || !strings.Contains(notes, c.note) {
			t.Errorf("%s: %v are left, and not %v: %s", name, left, c.left, notes)
		}
	}
}

// No entry is needed by all three pipelines but the layouts and their sampler.
func TestADamagedByteIsNeverTakenForData(t *testing.T) {
	lostAll := 0
	for at := 16; at < len(sample); at++ {
		damaged := slices.Clone(sample)
		damaged[at] ^= 0x41
		if numbers, _ := survivors(t, damaged); len(numbers) == 0 {
			lostAll++
		}
	}
	if lostAll*3 > len(sample) {
		t.Errorf("%d of %d damaged bytes cost every pipeline", lostAll, len(sample))
	}
}

// Random bytes seldom stay JSON, so this changes one key, handle or number in each of many entries.
func TestWrongValuesInAnyStructureAreSurvived(t *testing.T) {
	v := invent(64)
	sound := capturetest.Split(write(t, v.objects, v.run))
	token := regexp.MustCompile(`"\w*"|-?[\d.]+`)
	wrong := map[bool][]string{true: {`"0"`, `"1"`, `""`}, false: {"0", "1", "9", "-1", "[]", "{}"}}
	for range 30 {
		entries := slices.Clone(sound)
		for i, e := range entries {
			if e.Tag() == moduleTag || e.Tag() != graphicsTag && v.IntN(20) > 0 || v.IntN(2) > 0 {
				continue
			}
			places := token.FindAllIndex(e.Payload, -1)
			place := places[v.IntN(len(places))]
			choices := wrong[e.Payload[place[0]] == '"']
			entries[i].Payload = slices.Concat(e.Payload[:place[0]], []byte(choices[v.IntN(len(choices))]), e.Payload[place[1]:])
		}
		summary, _ := read(t, capturetest.Join(entries)) // which checks each object that comes through
		if len(summary.LeftOut) == 0 {
			t.Error("no wrong value was noticed")
		}
	}
}

func TestAnArchiveThatExpandsWithoutMeasureIsRefused(t *testing.T) {
	const linkTag, zlibFormat = 8, 2
	var stored bytes.Buffer
	w := zlib.NewWriter(&stored)
	if _, err := w.Write(make([]byte, fossilize.MaxJSONSize)); err != nil || w.Close() != nil {
		t.Fatal("compressing failed")
	}
	entry := fmt.Appendf(nil, "%024x%016x", linkTag, 1)
	for _, word := range []uint32{uint32(stored.Len()), zlibFormat, 0, fossilize.MaxJSONSize} {
		entry = binary.LittleEndian.AppendUint32(entry, word)
	}
	archive := slices.Concat(sample, bytes.Repeat(append(entry, stored.Bytes()...), 400))
	_, err := fossilize.Read(bytes.NewReader(archive), int64(len(archive)), func(contract.ID, capture.Object) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "times its size") {
		t.Errorf("got %v", err)
	}
}

func TestEntriesMayComeInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	entries := capturetest.Split(sample)
	for range 20 {
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		if numbers, summary := survivors(t, capturetest.Join(entries)); len(numbers) != 3 || summary.Notes() != nil {
			t.Fatalf("got %v: %q", numbers, summary.Notes())
		}
	}
}

// FuzzRead changes one entry's payload, past its checksum, and then the archive's framing.
func FuzzRead(f *testing.F) {
	for i, e := range capturetest.Split(sample) {
		f.Add(uint8(i), e.Payload, []byte{})
	}
	f.Add(uint8(0), []byte{}, sample)
	f.Fuzz(func(t *testing.T, place uint8, payload, tail []byte) {
		entries := capturetest.Split(sample)
		entries[int(place)%len(entries)].Payload = payload
		summary, objects := read(t, append(capturetest.Join(entries), tail...))
		for _, run := range summary.Runs {
			again, _ := read(t, write(t, objects, run))
			if len(again.Runs) != 1 || !slices.Equal(again.Runs[0].Pipelines, run.Pipelines) {
				t.Errorf("writing and reading changed a run: %q", again.Notes())
			}
		}
	})
}
