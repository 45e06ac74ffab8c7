//go:build linux

package deployments

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"shadercache/cli/config"
	"shadercache/internal/testsupport/cluster"
	"shadercache/internal/testsupport/cluster/clustertest"
	"shadercache/internal/testsupport/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	printed, err := cluster.Output(cmd)
	must(t, err)
	return printed
}

// tool prepares a command that sees none of the user's settings, clusters or daemons.
func tool(t *testing.T, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Tool(t, name), args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	return cmd
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

type variables map[string]string

func parseVariables(text string) variables {
	v := variables{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && !strings.HasPrefix(name, "#") {
			v[name] = value
		}
	}
	return v
}

// checkOut copies one folder of deployments, less any secrets that its user has made.
func checkOut(t *testing.T, folder string) string {
	dir := filepath.Join(t.TempDir(), folder)
	must(t, os.CopyFS(dir, os.DirFS(folder)))
	must(t, os.RemoveAll(filepath.Join(dir, ".env")))
	return dir
}

func makeSecrets(t *testing.T, dir string) variables {
	path := filepath.Join(dir, ".env")
	output(t, exec.Command("sh", "secrets.sh", path))
	return parseVariables(read(t, path))
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// A role is a program's arguments and variables, as a deployment gives them.
type role struct {
	args []string
	env  variables
}

// A rehearsal runs a deployment's roles here, with loopback for its hosts and temporary
// folders for its volumes.
type rehearsal struct {
	t         *testing.T
	programs  cluster.Programs
	secrets   variables
	addresses *strings.Replacer
}

func newRehearsal(t *testing.T, programs cluster.Programs, secrets variables) *rehearsal {
	coordinator, nats, minio := freeAddress(t), freeAddress(t), freeAddress(t)
	return &rehearsal{t: t, programs: programs, secrets: secrets, addresses: strings.NewReplacer(
		"0.0.0.0:7420", coordinator, "127.0.0.1:7420", coordinator,
		"0.0.0.0:4222", nats, "127.0.0.1:4222", nats, "nats:4222", nats,
		"0.0.0.0:9000", minio, "127.0.0.1:9000", minio, "minio:9000", minio, "https://s3.invalid", "http://"+minio,
	)}
}

// command also fails the test for a variable that shadercache would ignore.
func (r *rehearsal) command(program string, ro role) *exec.Cmd {
	dir := r.t.TempDir()
	cmd := exec.Command(program)
	for _, arg := range ro.args {
		if strings.HasPrefix(arg, "/") {
			arg = filepath.Join(dir, arg)
		}
		cmd.Args = append(cmd.Args, r.addresses.Replace(arg))
	}
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
	for name, value := range ro.env {
		key, ours := strings.CutPrefix(name, "SHADERCACHE_")
		isKey := func(f reflect.StructField) bool {
			return strings.ToUpper(strings.ReplaceAll(f.Tag.Get("json"), "-", "_")) == key
		}
		if ours && !slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[config.Settings]()), isKey) {
			r.t.Errorf("%s is not a setting", name)
		}
		value = r.addresses.Replace(value)
		if strings.Contains(value, "://") && !strings.HasPrefix(value, "s3://") && !strings.Contains(value, "://127.0.0.1:") {
			r.t.Fatalf("%s=%s would leave loopback", name, value)
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func supervise(t *testing.T, cmd *exec.Cmd) *cluster.Process {
	name := filepath.Base(cmd.Path)
	p := cluster.NewProcess(name, filepath.Join(t.TempDir(), "log"), cmd.Env, cmd.Args...)
	must(t, p.Start())
	t.Cleanup(func() {
		if p.Kill(); t.Failed() {
			log := read(t, p.Log)
			t.Logf("%s:\n%s", cmd.Args, log[max(0, len(log)-2000):])
		}
	})
	return p
}

func (r *rehearsal) startNATS(ro role, conf string) {
	cmd := r.command(r.programs.NATS, ro)
	path := cmd.Args[len(cmd.Args)-1]
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(r.t, os.WriteFile(path, []byte(strings.ReplaceAll(r.addresses.Replace(conf), "/tmp/nats", cmd.Dir)), 0o600))
	supervise(r.t, cmd)
}

// ownMinIO is for deployments that bring no store.
func (r *rehearsal) ownMinIO() role {
	return role{[]string{"server", "--address", "0.0.0.0:9000", "/data"}, variables{
		"MINIO_ROOT_USER": r.secrets["AWS_ACCESS_KEY_ID"], "MINIO_ROOT_PASSWORD": r.secrets["AWS_SECRET_ACCESS_KEY"],
		"MINIO_BROWSER": "off", "MINIO_UPDATE": "off",
	}}
}

func (r *rehearsal) answers(address, path string) bool {
	response, err := http.Get("http://" + r.addresses.Replace(address) + path)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// build starts the rest of the cluster, and builds the example dump on it.
func (r *rehearsal) build(minio, coordinator, worker role) {
	t := r.t
	for _, secret := range []string{"SHADERCACHE_READ_TOKEN", "SHADERCACHE_SUBMIT_TOKEN", "SHADERCACHE_ADMIN_TOKEN"} {
		if slices.Contains(slices.Collect(maps.Values(worker.env)), r.secrets[secret]) {
			t.Errorf("workers are given %s", secret)
		}
	}
	for name, secret := range r.secrets {
		if strings.Contains(fmt.Sprint(minio.args, coordinator.args, worker.args), secret) {
			t.Errorf("%s is on a command line", name)
		}
	}
	supervise(t, r.command(r.programs.MinIO, minio))
	must(t, cluster.Await(t.Context(), "MinIO", func() bool { return r.answers("minio:9000", "/minio/health/cluster") }))
	ours := []*cluster.Process{supervise(t, r.command(r.programs.Shadercache, coordinator)), supervise(t, r.command(r.programs.Shadercache, worker))}
	must(t, cluster.Await(t.Context(), "the coordinator and the worker", func() bool {
		for _, p := range ours {
			if exits := p.Exits(); len(exits) > 0 && exits[0].ExitCode() == 2 {
				t.Fatal("shadercache does not understand its settings")
			}
		}
		return r.answers("0.0.0.0:7420", "/readyz") && strings.Contains(read(t, ours[0].Log), "worker joined")
	}))

	submit := func(token string) ([]byte, error) {
		cmd := r.command(r.programs.Shadercache, role{[]string{"submit", "--json"}, variables{"SHADERCACHE_SERVER": "http://0.0.0.0:7420", "SHADERCACHE_TOKEN": token}})
		cmd.Args = append(cmd.Args, filepath.Join(testenv.Root(), "examples", "dump.tar"))
		return cluster.Output(cmd)
	}
	if _, err := submit(""); err == nil || !strings.Contains(err.Error(), "token") {
		t.Errorf("with no token, submit gave %v", err)
	}
	if job, err := submit(r.secrets["SHADERCACHE_SUBMIT_TOKEN"]); err != nil || !strings.Contains(string(job), `"translated":4,`) {
		t.Errorf("submit gave %s, %v", job, err)
	}
}

// TestDeployments builds the programs once for all.
func TestDeployments(t *testing.T) {
	programs := clustertest.Build(t)
	for name, test := range map[string]func(*testing.T, cluster.Programs){
		"Dockerfile": testDockerfile, "Compose": testCompose, "Kubernetes": testKubernetes, "systemd": testSystemd, "make cluster": testLocal,
	} {
		t.Run(name, func(t *testing.T) { test(t, programs) })
	}
}

func TestSecretsArePrivateAndNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	secrets, path := makeSecrets(t, dir), filepath.Join(dir, ".env")
	if values := slices.Compact(slices.Sorted(maps.Values(secrets))); len(values) != 6 || len(values[0]) != 32 {
		t.Errorf("the secrets are %v", secrets)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
	if exec.Command("sh", "secrets.sh", path).Run() == nil || !maps.Equal(secrets, parseVariables(read(t, path))) {
		t.Error("a second run replaced the secrets")
	}
}
