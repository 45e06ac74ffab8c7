//go:build linux

package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/drivertest"
	"shadercache/warm"
)

// crashingPipeline is in the captures of the first two games that have any.
const crashingPipeline = 35

// serveIfDriver lets this program be the workers' driver, which costs far less than a real one.
func serveIfDriver() {
	if os.Getenv(warm.ChildVariable) != "" {
		warm.Serve(os.Stdin, os.Stdout, drivertest.New)
	}
}

func (l *library) deviceConfig() string { return filepath.Join(l.scratch, "devices.yaml") }

// writeDeviceConfig lifts the limit on memory, since /proc here describes other namespaces' processes.
func (l *library) writeDeviceConfig() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	crashing := capturetest.Pipeline(capture.Objects{}, crashingPipeline)
	config := fmt.Appendf(nil, "devices: [{shadercheck: %q, memory: 1PiB, env: [%s=%v]}]", program, drivertest.CrashesOn, crashing)
	return os.WriteFile(l.deviceConfig(), config, 0o600)
}

// compile asks again while every worker is down.
func (l *library) compile(ctx context.Context, g game) error {
	for ; ; time.Sleep(heartbeat) {
		_, err := l.run(ctx, nil, "compile", g.String(), "--config", l.deviceConfig())
		if err == nil || ctx.Err() != nil || !strings.Contains(err.Error(), "no worker offers a device") {
			return err
		}
	}
}

// compiledOutcome exports to the given path.
func (l *library) compiledOutcome(ctx context.Context, g game, report *wire.GameReport, path string) (string, error) {
	pipelines := 0
	if g.isPlayed() { // pairs of the logged pixel shaders share a module, and so a driver's pipeline
		pipelines += len(g.profiles()) * loggedPipelines / 2
	}
	if g.isCaptured() {
		pipelines += capturedPipelines
	}
	if len(report.Compiled) != 1 || report.Compiled[0].Compiled+report.Compiled[0].Failed != pipelines {
		return "", fmt.Errorf("%v should have %d pipelines compiled or failed: %#v", g, pipelines, report.Compiled)
	}
	c := report.Compiled[0]
	if _, err := l.run(ctx, nil, "export", g.String(), "--profile", c.Profile, "--out", path); err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	return fmt.Sprintf("%d failed, %d entries, %+v, %x", c.Failed, c.Entries, report.DriverCauses, sha256.Sum256(data)), err
}
