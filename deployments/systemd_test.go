//go:build linux

package deployments

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/testsupport/cluster"
)

// maxExposure is on systemd's scale of 0 to 100, where it calls anything under 50 OK.
const maxExposure = "20"

func testSystemd(t *testing.T, programs cluster.Programs) {
	dir := checkOut(t, "systemd")
	secrets := makeSecrets(t, dir)
	check := func(name string) role {
		path := filepath.Join(dir, name)
		unit := strings.ReplaceAll(read(t, path), "/usr/local/bin/shadercache", programs.Shadercache)
		must(t, os.WriteFile(path, []byte(unit), 0o644))
		// A misspelt directive is only a message, and no failure.
		if messages, err := tool(t, "systemd-analyze", "verify", path).CombinedOutput(); err != nil || strings.Contains(string(messages), name) {
			t.Errorf("systemd-analyze verify: %v\n%s", err, messages)
		}
		output(t, tool(t, "systemd-analyze", "security", "--offline=true", "--threshold", maxExposure, path))

		ro := role{env: variables{}}
		for line := range strings.Lines(unit) {
			switch key, value, _ := strings.Cut(strings.TrimSpace(line), "="); key {
			case "ExecStart":
				ro.args = strings.Fields(value)[1:]
			case "EnvironmentFile":
				maps.Copy(ro.env, parseVariables(read(t, filepath.Join(dir, filepath.Base(value)))))
			}
		}
		for name, value := range ro.env {
			if value == "" { // for the operator to fill in
				ro.env[name] = secrets[name]
			}
		}
		return ro
	}
	coordinator, worker := check("shadercache-coordinator.service"), check("shadercache-worker.service")

	r := newRehearsal(t, programs, secrets)
	r.startNATS(role{[]string{"--config", "/nats.conf"}, variables{"NATS_TOKEN": `"` + secrets["SHADERCACHE_NATS_TOKEN"] + `"`}}, read(t, "compose/nats.conf"))
	r.build(r.ownMinIO(), coordinator, worker)
}
