//go:build linux

package deployments

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shadercache/internal/testsupport/cluster"
	"shadercache/internal/testsupport/testenv"
)

// testDockerfile cannot fetch the golang image, so it runs the first stage's command here.
// Buildah, which needs no daemon, then builds the image from what that left, and runs it.
func testDockerfile(t *testing.T, _ cluster.Programs) {
	dockerfile := read(t, "Dockerfile")
	goVersion := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(read(t, "../go.mod"))[1]
	if !strings.Contains(dockerfile, "FROM golang:"+goVersion+" AS build\n") {
		t.Errorf("the image is not built with Go %s", goVersion)
	}
	stage, storage := t.TempDir(), t.TempDir()
	script := regexp.MustCompile(`(?m)^RUN (mkdir(?:.*\\\n)*.*)`).FindStringSubmatch(dockerfile)[1]
	compile := exec.Command("sh", "-c", strings.ReplaceAll(script, " /out", ` "$STAGE"/out`))
	compile.Dir, compile.Env = testenv.Root(), append(os.Environ(), "STAGE="+stage, "VERSION=1.2.3")
	output(t, compile)

	buildah := func(args ...string) string {
		cmd := tool(t, "buildah", append([]string{"--storage-driver=vfs", "--root", storage + "/root", "--runroot", storage + "/run"}, args...)...)
		cmd.Env = append(cmd.Env, "BUILDAH_ISOLATION=chroot")
		return strings.TrimSpace(string(output(t, cmd)))
	}
	buildah("build", "--pull=never", "--build-context", "build="+stage, "--file", "Dockerfile", "--tag", "image", ".")
	var image struct {
		OCIv1 struct {
			Config struct {
				User       string
				Entrypoint []string
			}
		}
	}
	must(t, json.Unmarshal([]byte(buildah("inspect", "--type=image", "image")), &image))
	if user := image.OCIv1.Config.User; user != "65532:65532" {
		t.Errorf("the image runs as %q", user)
	}
	container := buildah("from", "--pull=never", "image")
	run := func(args ...string) string {
		dump := filepath.Join(testenv.Root(), "examples", "dump.tar")
		return buildah(append(append([]string{"run", "--volume", dump + ":/dump.tar:ro", container, "--"}, image.OCIv1.Config.Entrypoint...), args...)...)
	}
	if version := run("--version"); !strings.Contains(version, "1.2.3") {
		t.Errorf("the version is %q", version)
	}
	if job := run("submit", "/dump.tar", "--json"); !strings.Contains(job, `"translated":4,`) {
		t.Errorf("submit gave %s", job)
	}
}

func testCompose(t *testing.T, programs cluster.Programs) {
	dir := checkOut(t, "compose")
	render := func() ([]byte, error) {
		return cluster.Output(tool(t, "docker-compose", "--file", filepath.Join(dir, "compose.yaml"), "config", "--format", "json"))
	}
	if _, err := render(); err == nil || !strings.Contains(err.Error(), "secrets.sh") {
		t.Errorf("with no secrets, Compose gave %v", err)
	}
	secrets := makeSecrets(t, dir)
	rendered, err := render()
	must(t, err)
	var project struct {
		Services map[string]struct {
			Image       string
			Command     []string
			Environment variables
			Healthcheck struct{ Test []string }
			Ports       []struct {
				HostIP string `json:"host_ip"`
			}
			Volumes []struct{ Source string }
		}
	}
	must(t, json.Unmarshal(rendered, &project))
	roles := map[string]role{}
	for name, s := range project.Services {
		roles[name] = role{s.Command, s.Environment}
		if strings.HasPrefix(s.Image, "minio/") {
			t.Errorf("%s runs %s, which can no longer be pulled", name, s.Image)
		}
		for _, port := range s.Ports {
			if name != "coordinator" || port.HostIP != "127.0.0.1" {
				t.Errorf("%s publishes a port on %q", name, port.HostIP)
			}
		}
	}

	r := newRehearsal(t, programs, secrets)
	r.startNATS(roles["nats"], read(t, project.Services["nats"].Volumes[0].Source))
	r.build(roles["minio"], roles["coordinator"], roles["worker"])
	output(t, r.command(programs.Shadercache, role{project.Services["coordinator"].Healthcheck.Test[2:], roles["coordinator"].env}))
}
