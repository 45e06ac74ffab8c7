package playlog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cespare/xxhash/v2"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

func missOf(code string) []byte {
	m := Miss{ID: contract.Sum([]byte(code))}
	return append(m.AppendHead(nil), code...)
}

func useOf(position uint32) []byte {
	p := pipeline.Pipeline{Stages: []pipeline.Stage{{Stage: contract.Compute}}}
	return p.Append((&Use{Run: 7, Position: position}).AppendHead(nil))
}

func logOf(records ...[]byte) []byte {
	log := []byte(Header)
	for _, record := range records {
		log = AppendFrame(log, record)
	}
	return log
}

func read(file io.Reader) (found []string, losses Losses, err error) {
	losses, err = Read(file, Visitor{
		Miss: func(m *Miss) error { found = append(found, string(m.Code)); return nil },
		Use:  func(u *Use) error { found = append(found, fmt.Sprint(u.Run, "@", u.Position)); return nil },
	})
	return found, losses, err
}

func want(t *testing.T, log []byte, cut, invalid int, records ...string) Losses {
	t.Helper()
	found, losses, err := read(bytes.NewReader(log))
	if err != nil || !slices.Equal(found, records) || losses.Cut != cut || losses.Invalid != invalid {
		t.Errorf("got %.40q, %v, %v; want %.40q", found, losses, err, records)
	}
	return losses
}

// The stuffing is Cheshire and Baker's COBS: each block starts with its length, plus one.
func TestFrameIsAsDocumented(t *testing.T) {
	record := []byte{0x11, 0x22, 0, 0, 0x33}
	checksum := le.AppendUint64(nil, xxhash.Sum64(record))
	if got, want := AppendFrame(nil, record), slices.Concat([]byte{0, 3, 0x11, 0x22, 1, 10, 0x33}, checksum, []byte{0}); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
	if got := AppendFrame(nil, bytes.Repeat([]byte{7}, 255)); got[1] != 0xFF || got[256] != 10 || len(got) != 267 {
		t.Errorf("got %x", got)
	}
}

func TestAnyBytesSurviveFraming(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for size := 1; size < 1500; size++ {
		code := bytes.Repeat([]byte{0xFF}, size)
		for range random.IntN(3) * random.IntN(size) / 50 {
			code[random.IntN(size)] = 0
		}
		want(t, logOf(missOf(string(code))), 0, 0, string(code))
	}
}

func TestALogIsReadUpToAnyCut(t *testing.T) {
	records, names := [][]byte{missOf("one"), useOf(0), missOf("two\x00")}, []string{"one", "7@0", "two\x00"}
	log := logOf(records...)
	for size := len(Header); size <= len(log); size++ {
		whole := 0
		for whole < len(records) && size >= len(logOf(records[:whole+1]...))-1 {
			whole++
		}
		cut := 0
		if size > len(logOf(records[:whole]...))+1 {
			cut = 1
		}
		want(t, log[:size], cut, 0, names[:whole]...)
		// A power cut may leave zeros where the rest should be.
		want(t, AppendFrame(append(slices.Clone(log[:size]), make([]byte, 5000)...), useOf(9)), cut, 0, append(names[:whole:whole], "7@9")...)
	}
}

func TestADamagedByteCostsOneRecord(t *testing.T) {
	log := logOf(missOf("one"), useOf(0), missOf("two"))
	for at := len(Header) + 1; at < len(log); at++ {
		for _, change := range []byte{1, log[at]} { // the second makes a zero
			damaged := slices.Clone(log)
			damaged[at] ^= change
			found, losses, err := read(bytes.NewReader(damaged))
			if change != 0 && (err != nil || len(found) < 2 || len(found) == 2 && losses.Cut == 0) {
				t.Errorf("byte %d: got %q, %v, %v", at, found, losses, err)
			}
		}
	}
}

func TestLogsJoinEndToEnd(t *testing.T) {
	want(t, slices.Concat(logOf(missOf("one")), logOf(useOf(3))), 0, 0, "one", "7@3")
}

func TestAWrongRecordIsNamedAndPassedOver(t *testing.T) {
	badState := Miss{ID: contract.Sum([]byte("s")), Shader: contract.Shader{State: []byte{9}}}
	for why, record := range map[string][]byte{
		"of kind 99":            {99, 1, 2},
		"a miss is too short":   missOf("s")[:20],
		"has no code":           missOf(""),
		"other code":            append(missOf("s"), 0),
		"not in canonical form": append(badState.AppendHead(nil), 's'),
		"record is too short":   useOf(0)[:5],
		"cut short":             useOf(0)[:40],
	} {
		if losses := want(t, logOf(record, useOf(1)), 0, 1, "7@1"); !strings.Contains(fmt.Sprint(losses.Why), why) {
			t.Errorf("got %v, want %q", losses.Why, why)
		}
	}
	want(t, slices.Concat([]byte(Header+"\x00"), bytes.Repeat([]byte{1}, 2*MaxRecordSize), AppendFrame(nil, useOf(1))), 1, 0, "7@1")
}

func TestErrorsAreNotTakenForTheEnd(t *testing.T) {
	if _, _, err := read(io.MultiReader(bytes.NewReader(logOf(useOf(0))), iotest.ErrReader(io.ErrUnexpectedEOF))); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a cut archive: got %v", err)
	}
	if _, _, err := read(strings.NewReader("SHCPLAY\x02")); !strings.Contains(fmt.Sprint(err), "version 2, and this release reads version 1") {
		t.Errorf("a later version: got %v", err)
	}
	if IsLog([]byte("SHCPLAY is how a log starts")) {
		t.Error("a note passes for a log")
	}
}

// FuzzRead reads its input as a file's bytes, and as a record behind a right checksum.
func FuzzRead(f *testing.F) {
	f.Add(logOf(missOf("one"), useOf(0))[len(Header):])
	f.Add(missOf("one"))
	f.Add(useOf(0))
	f.Fuzz(func(t *testing.T, data []byte) {
		found, _, err := read(bytes.NewReader(AppendFrame(AppendFrame(append([]byte(Header), data...), data), missOf("last"))))
		if err != nil || len(found) == 0 || found[len(found)-1] != "last" {
			t.Errorf("the record after them is lost: %q, %v", found, err)
		}
	})
}
