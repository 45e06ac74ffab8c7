package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shadercache/internal/check"
	"shadercache/internal/check/helper"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// TestMain lets the test binary serve as its own worker. It plays a faulty driver for
// modules named "crash" and "hang", since no real one fails on demand.
func TestMain(m *testing.M) {
	if os.Getenv(workerVariable) != "" {
		serve(bufio.NewReaderSize(faultyInput{os.Stdin}, 1<<20), os.Stdout)
	}
	if os.Getenv(warm.ChildVariable) != "" {
		warm.Serve(os.Stdin, os.Stdout, newFaultyBuilder)
	}
	os.Exit(m.Run())
}

type faultyInput struct{ io.Reader }

func (f faultyInput) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	if bytes.Contains(p[:n], []byte(`"Name":"crash"`)) {
		panic("the driver gave up")
	}
	if bytes.Contains(p[:n], []byte(`"Name":"hang"`)) {
		time.Sleep(time.Hour)
	}
	return n, err
}

type outcome struct {
	code           int
	stdout, stderr string
}

func shadercheck(t *testing.T, args ...string) outcome {
	t.Helper()
	checktest.UseDriver(t)
	var stdout, stderr strings.Builder
	code := run(t.Context(), append([]string{"--device=" + os.Getenv(checktest.DeviceVariable)}, args...), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func (o outcome) expect(t *testing.T, code int, pieces ...string) {
	t.Helper()
	ok := o.code == code
	for _, piece := range pieces {
		ok = ok && strings.Contains(o.stdout+o.stderr, piece)
	}
	if !ok {
		t.Errorf("want exit code %d and %q, got %d:\n%s%s", code, pieces, o.code, o.stdout, o.stderr)
	}
}

func (o outcome) results(t *testing.T) (results []check.Result) {
	t.Helper()
	for line := range strings.Lines(o.stdout) {
		var result check.Result
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		results = append(results, result)
	}
	if len(results) == 0 {
		t.Fatalf("no results, exit code %d: %s", o.code, o.stderr)
	}
	return results
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestUsage(t *testing.T) {
	for _, args := range [][]string{
		{}, {"a", "--compile", "b"}, {"a", "--profile", "vulkan9"}, {"a", "--jobs", "0"}, {"a", "--statistics"},
		{"--compile", "b", "--dynamic-offsets"}, {"--no-such-flag"},
	} {
		shadercheck(t, args...).expect(t, exitUsage, "--help")
	}
	shadercheck(t, "--help").expect(t, 0, "Exit codes")
	shadercheck(t, "--list-devices").expect(t, 0, "0  ")
	shadercheck(t, t.TempDir()).expect(t, exitFailed, "holds no case.json")
	shadercheck(t, "--compile", t.TempDir()).expect(t, exitFailed, "holds no .spv")
}

func TestCompileGivesOneResultForEachModule(t *testing.T) {
	folder := t.TempDir()
	save := func(name string, change func(*check.Module)) {
		m := check.Module{SPIRV: helper.Pixel(helper.Link{Locations: []uint32{2}}), Reflection: contract.Reflection{
			Contract: contract.Version, Stage: contract.Pixel, Vulkan: contract.Vulkan11,
			Inputs:  []contract.Variable{{Location: 2, Mask: 0xf, Type: contract.Float}},
			Outputs: []contract.Variable{{Mask: 0xf, Type: contract.Float}},
		}}
		if change != nil {
			change(&m)
		}
		must(t, m.Save(folder, name))
	}
	save("good", nil)
	save("skipped", func(m *check.Module) { m.Reflection.Features = contract.FullyCoveredInput.Set() })
	shadercheck(t, "--compile", folder, "--validate").expect(t, 0, "pass good\n",
		"skip skipped: the device lacks fullyCoveredFragmentShaderInputVariable\n", "1 passed, 0 failed, 1 skipped")
	shadercheck(t, "--compile", folder, "--device", "no such card").expect(t, exitFailed, "no Vulkan device matches")

	save("crash", nil)
	save("cut", func(m *check.Module) { m.SPIRV = m.SPIRV[:len(m.SPIRV)-4] })
	save("empty", func(m *check.Module) { m.SPIRV = nil })
	save("newer", func(m *check.Module) { m.Reflection.Contract++ })
	save("orphan", nil)
	must(t, os.Remove(filepath.Join(folder, "orphan.json")))
	save("unlinked", func(m *check.Module) { m.Reflection.Inputs = nil })
	want := [][3]string{
		{"crash", "fail", "the driver gave up"}, {"cut", "fail", "cut short"}, {"empty", "fail", "not SPIR-V"},
		{"good", "pass"}, {"newer", "fail", "binding contract"}, {"orphan", "fail", "orphan.json"},
		{"skipped", "skip"}, {"unlinked", "fail", "Validation Error"},
	}
	o := shadercheck(t, "--compile", folder, "--validate", "--json", "--jobs", "1")
	o.expect(t, exitFailed, "1 passed, 6 failed, 1 skipped")
	for i, got := range o.results(t) {
		if got.Name != want[i][0] || string(got.Verdict) != want[i][1] || !strings.Contains(got.Reason, want[i][2]) {
			t.Errorf("got %+v, want %q", got, want[i])
		}
	}
}

func TestAHungWorkerIsOneFailure(t *testing.T) {
	checktest.UseDriver(t)
	tasks := []task{
		{Settings: &settings{Timeout: 200 * time.Millisecond}, Name: "hang"},
		{Settings: &settings{Timeout: time.Minute}},
	}
	var results []check.Result
	must(t, runTasks(t.Context(), tasks, 1, func(r check.Result) error {
		results = append(results, r)
		return nil
	}))
	if results[0].Reason != "no result after 200ms" || results[1].Verdict != check.Pass {
		t.Errorf("got %+v", results)
	}
}

// useNullRADV switches the test to a device that compiles for a real GPU and runs nothing.
func useNullRADV(t *testing.T) {
	t.Helper()
	checktest.UseDriver(t) // first, or it would undo the next line
	t.Setenv("VK_DRIVER_FILES", testenv.RADV(t))
	t.Setenv("RADV_FORCE_FAMILY", "navi21")
}
