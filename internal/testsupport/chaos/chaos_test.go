//go:build linux

package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"shadercache/internal/testsupport/cluster/clustertest"
	"shadercache/internal/testsupport/testenv"
)

func TestMain(m *testing.M) {
	serveIfDriver()
	if isolated() {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestEachKindOfFaultLosesNothing(t *testing.T) {
	programs := clustertest.Build(t)
	cmd := isolate("-runs", "1", "-rounds", "1", "-failover", "1m",
		"-shadercache", programs.Shadercache, "-nats-server", programs.NATS, "-minio", programs.MinIO)
	output, err := cmd.CombinedOutput()
	if _, ran := err.(*exec.ExitError); err != nil && !ran { //nolint:errorlint // Run does not wrap it
		testenv.Missing(t, "permission to make namespaces ("+err.Error()+")")
	}
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range kinds {
		if !strings.Contains(string(output), " 1  "+k.name+"\n") {
			t.Errorf("%s did not strike", k.name)
		}
	}
}

func TestASeedSettlesTheSchedule(t *testing.T) {
	describe := func(seed uint64) (steps []step, names []string) {
		for _, s := range plan(rand.New(rand.NewPCG(seed, 0)), kinds, 3) {
			names = append(names, s.String())
			s.faults = nil // functions cannot be compared
			steps = append(steps, s)
		}
		return steps, names
	}
	steps, names := describe(1)
	if again, namesAgain := describe(1); !reflect.DeepEqual(steps, again) || !reflect.DeepEqual(names, namesAgain) {
		t.Error("one seed gave two schedules")
	}
	if _, other := describe(2); reflect.DeepEqual(names, other) {
		t.Error("two seeds gave one schedule")
	}
	if !strings.Contains(strings.Join(names, "\n"), " + ") {
		t.Error("no faults overlap")
	}
}
