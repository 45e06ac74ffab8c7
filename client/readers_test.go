package client

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var strictC = []string{"-Wall", "-Wextra", "-Werror", "-pedantic", "-I."}

func compile(tb testing.TB, compiler string, args ...string) {
	tb.Helper()
	if output, err := exec.Command(compiler, append(args, strictC...)...).CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", compiler, err, output)
	}
}

// The requests of testdata/driver.c.
const (
	askOpenMemory uint32 = iota
	askOpenPath
	askLookup
	askShaderID
	askFetch
	askThreads
	askPipelines
	askOpenLog
	askCloseLog
	askLogMiss
	askLogPipeline
	askLogThreads
	askLogWhileStuck
	askLink
)

// A driver is the C reader in a process of its own, under the address and undefined
// behaviour sanitizers. One serves every test.
type driver struct {
	dir     string
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

var (
	cReader     driver
	startDriver sync.Once
)

func TestMain(m *testing.M) {
	code := m.Run()
	if cReader.process != nil {
		cReader.in.Close()
		if err := cReader.process.Wait(); err != nil { // a leak, for one
			fmt.Println("the C reader:", err)
			code = 1
		}
	}
	os.RemoveAll(cReader.dir)
	os.Exit(code)
}

// prepare builds and starts the driver, which takes too long for a fuzzer's first input.
func (d *driver) prepare(tb testing.TB) {
	gcc := testenv.Compiler(tb, "gcc", testenv.Zstd, testenv.Sanitizers)
	startDriver.Do(func() {
		var err error
		d.dir, err = os.MkdirTemp("", "driver")
		must(tb, err)
		program := filepath.Join(d.dir, "driver")
		compile(tb, gcc, "-std=c99", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
			"-o", program, "testdata/driver.c", "-lzstd", "-pthread")
		process := exec.Command(program)
		process.Stderr = os.Stderr
		in, inErr := process.StdinPipe()
		out, outErr := process.StdoutPipe()
		must(tb, errors.Join(inErr, outErr, process.Start()))
		d.process, d.in, d.out = process, in, bufio.NewReader(out)
	})
	if d.process == nil {
		tb.Fatal("the C reader did not start")
	}
}

// A request is the words and sized blocks that the driver reads.
type request []byte

func (r request) words(words ...uint32) request {
	r, _ = binary.Append(r, binary.LittleEndian, words)
	return r
}

func (r request) block(data []byte) request { return append(r.words(uint32(len(data))), data...) }
func (r request) long(n uint64) request     { return binary.LittleEndian.AppendUint64(r, n) }
func words(values ...uint32) request        { return request(nil).words(values...) }

func (d *driver) ask(tb testing.TB, r request) string {
	tb.Helper()
	d.prepare(tb)
	_, writeErr := d.in.Write(r)
	line, err := d.out.ReadString('\n')
	if err = errors.Join(writeErr, err); err != nil {
		tb.Fatalf("the C reader crashed: %v", err)
	}
	return strings.TrimSuffix(line, "\n")
}

// guestMemory is the same as live_read in the driver.
func guestMemory(address uint64) (uint32, bool) {
	return uint32(address * 0x9E3779B97F4A7C15 >> 32), address%61 != 0
}

// readers is one cache, open in Go and in C. Each call fails if the two disagree.
type readers struct {
	tb     testing.TB
	cache  *Cache
	err    error
	cError string
}

func openBoth(tb testing.TB, data []byte, device Device) *readers {
	tb.Helper()
	r := &readers{tb: tb}
	r.cache, r.err = OpenBytes(data, device)
	return r.openC(words(askOpenMemory).block(data), device)
}

func openPathBoth(tb testing.TB, path string, device Device) *readers {
	tb.Helper()
	r := &readers{tb: tb}
	if r.cache, r.err = Open(path, device); r.err == nil {
		tb.Cleanup(func() { must(tb, r.cache.Close()) })
	}
	return r.openC(words(askOpenPath).block([]byte(path+"\x00")), device)
}

func (r *readers) openC(ask request, device Device) *readers {
	r.tb.Helper()
	got := cReader.ask(r.tb, ask.block([]byte(device.Translator+"\x00")).words(uint32(device.Vulkan)).long(uint64(device.Features)).long(uint64(device.MoreFeatures)).words(device.Limits[:]...))
	if message, failed := strings.CutPrefix(got, "error "); failed && r.err != nil {
		text, _ := hex.DecodeString(message)
		r.cError = string(text)
	} else if r.err != nil || got != fmt.Sprintf("%x %x %d", r.cache.Info().Game, r.cache.Info().Profile, r.cache.file.Len()) {
		r.tb.Fatalf("opening: Go says %v, and C says %s", r.err, got)
	}
	return r
}

// query also gives q the driver's guest memory.
func (r request) query(q Query) request {
	live, hasLive := &noState, uint32(0)
	if q.Live != nil {
		live, hasLive, q.Live.Read = q.Live, 1, guestMemory
	}
	var facts request
	for _, f := range live.State.Facts() {
		facts = facts.words(uint32(f.Key), f.Index, f.Mask, f.Value)
	}
	return r.block(q.Shader[:]).words(uint32(q.ISA), uint32(q.Stage), hasLive).block(facts).block(words(live.UserData...)).long(live.CodeAddress)
}

func (r *readers) lookup(q Query) (*Entry, *Miss) {
	r.tb.Helper()
	got := cReader.ask(r.tb, words(askLookup).query(q))
	entry, err := r.cache.Lookup(q)
	miss, _ := errors.AsType[*Miss](err)
	var want string
	if err == nil {
		want = describeHit(entry, cmp.Or(q.Live, &noState))
	} else {
		want = describeMiss(miss)
	}
	if got != want {
		r.tb.Fatalf("the readers differ:\n C: %s\nGo: %s", got, want)
	}
	return entry, miss
}

func describeMiss(m *Miss) string {
	text := fmt.Sprintf("%d ", m.Reason)
	if g, ok := errors.AsType[*console.Mismatch](m); ok {
		return text + fmt.Sprintf("%x %x %x %x %x %v", uint8(g.Guard.Key), g.Guard.Index, g.Guard.Mask, g.Guard.Value, g.Live, g.Unknown)
	}
	if read, ok := errors.AsType[*console.ReadError](m); ok {
		return text + fmt.Sprintf("%x", read.Address)
	}
	if m.Reason == OverLimit {
		return text + fmt.Sprintf("%v %d %d", m.Excess.Limit, m.Excess.Needed, m.Excess.Allowed)
	}
	if m.Reason == OldVulkan {
		text += fmt.Sprintf("%x", uint64(m.Vulkan))
	}
	if m.Reason == MissingFeatures {
		text += fmt.Sprintf("%x %x", uint64(m.Features), uint64(m.MoreFeatures))
	}
	return text
}

func describeHit(e *Entry, live *console.Live) string {
	r := &e.Reflection
	for _, list := range [][]contract.Variable{r.Inputs, r.Outputs} {
		for i := range list {
			list[i].Semantic, _, _ = strings.Cut(list[i].Semantic, "\x00") // as C sees it
		}
	}
	var text bytes.Buffer
	again, _ := r.MarshalBinary()
	fmt.Fprintf(&text, "0 %x values %x", again, words(e.Values...))
	offsets := []uint32{}
	for i, resource := range r.Resources {
		d := resource.Descriptor(e.Values)
		address, size := d.BufferRange(r.ISA)
		fmt.Fprintf(&text, " resource %x %x %x %d", words(d[:]...), address, size, console.ImageNumber(r.ISA, d[1]))
		if resource.Kind.IsTable() {
			record, mapped := d.Record(resource.Kind, 3, live)
			fmt.Fprintf(&text, " record %d %x", map[bool]int{true: 1}[mapped], words(record[:]...))
		}
		offsets = append(offsets, uint32(100+i))
	}
	fmt.Fprintf(&text, " table %x constants%s module ", r.AppendTable(nil, e.Values, offsets), describeConstants(e))
	if spirv, err := e.SPIRV(nil); err == nil {
		fmt.Fprint(&text, contract.Sum(spirv))
	}
	files, _ := e.Files()
	for _, file := range files {
		if file.Name == "notes" {
			fmt.Fprintf(&text, " notes %x", file.Data)
			break
		}
	}
	return text.String()
}
