//go:build linux

package deployments

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/testsupport/cluster"
)

// startAPIServer runs a control plane with no nodes on loopback, since kubectl alone checks
// no field. It returns a way to run kubectl there.
func startAPIServer(t *testing.T) func(args ...string) *exec.Cmd {
	dir, token := t.TempDir(), rand.Text()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	keyFile, tokenFile := filepath.Join(dir, "accounts.key"), filepath.Join(dir, "tokens.csv")
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), 0o600))
	must(t, os.WriteFile(tokenFile, []byte(token+",test,test,system:masters\n"), 0o600))

	etcd, peer, api := "http://"+freeAddress(t), "http://"+freeAddress(t), freeAddress(t)
	supervise(t, tool(t, "etcd", "--data-dir", filepath.Join(dir, "etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))
	host, port, err := net.SplitHostPort(api)
	must(t, err)
	supervise(t, tool(t, "kube-apiserver", "--etcd-servers", etcd, "--bind-address", host, "--advertise-address", host, "--secure-port", port,
		"--cert-dir", dir, "--token-auth-file", tokenFile, "--authorization-mode", "RBAC", "--endpoint-reconciler-type", "none",
		"--service-cluster-ip-range", "10.0.0.0/24", "--service-account-issuer", "test",
		"--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile))

	kubectl := func(args ...string) *exec.Cmd {
		return tool(t, "kubectl", append(args, "--server", "https://"+api, "--token", token, "--certificate-authority", filepath.Join(dir, "apiserver.crt"))...)
	}
	must(t, cluster.Await(t.Context(), "the API server", func() bool {
		conn, err := net.Dial("tcp", api)
		if err != nil {
			return false
		}
		conn.Close()
		return kubectl("get", "--raw", "/readyz").Run() == nil
	}))
	return kubectl
}

type probe struct{ HTTPGet struct{ Path string } }

type container struct {
	Args    []string
	EnvFrom []struct{ ConfigMapRef struct{ Name string } }
	Env     []struct {
		Name, Value string
		ValueFrom   struct{ SecretKeyRef struct{ Name, Key string } }
	}
	StartupProbe, LivenessProbe probe
}

type resource struct {
	Kind     string
	Metadata struct{ Name string }
	Data     variables
	Spec     struct {
		Template struct {
			Spec struct{ Containers []container }
		}
	}
}

// role resolves the container's variables from config maps and secrets, as a kubelet does.
func (c *container) role(t *testing.T, data map[string]variables) role {
	env := variables{}
	for _, from := range c.EnvFrom {
		maps.Copy(env, data[from.ConfigMapRef.Name])
	}
	for _, v := range c.Env {
		secret, err := base64.StdEncoding.DecodeString(data[v.ValueFrom.SecretKeyRef.Name][v.ValueFrom.SecretKeyRef.Key])
		must(t, err)
		for name, value := range env {
			v.Value = strings.ReplaceAll(v.Value, "$("+name+")", value)
		}
		if env[v.Name] = v.Value + string(secret); env[v.Name] == "" {
			t.Errorf("%s has no value", v.Name)
		}
	}
	return role{c.Args, env}
}

func testKubernetes(t *testing.T, programs cluster.Programs) {
	dir := checkOut(t, "kubernetes")
	secrets := makeSecrets(t, dir)
	kubectl := startAPIServer(t)
	// The namespace warns of any pod that breaks the restricted security standard.
	apply := []string{"apply", "--kustomize", dir, "--validate=strict", "--warnings-as-errors", "--output", "json"}
	var applied struct{ Items []resource }
	must(t, json.Unmarshal(output(t, kubectl(apply...)), &applied))

	data, containers := map[string]variables{}, map[string]*container{}
	var natsConf string
	for _, item := range applied.Items {
		data[item.Metadata.Name] = item.Data
		natsConf += item.Data["shadercache.conf"]
		if all := item.Spec.Template.Spec.Containers; len(all) > 0 {
			containers[item.Metadata.Name] = &all[0]
		}
	}
	r := newRehearsal(t, programs, secrets)
	r.startNATS(containers["nats"].role(t, data), natsConf)
	coordinator := containers["coordinator"]
	r.build(r.ownMinIO(), coordinator.role(t, data), containers["worker"].role(t, data))
	for _, p := range []probe{coordinator.StartupProbe, coordinator.LivenessProbe} {
		if !r.answers("0.0.0.0:7420", p.HTTPGet.Path) {
			t.Errorf("the probe of %q fails", p.HTTPGet.Path)
		}
	}

	worker := filepath.Join(dir, "worker.yaml")
	must(t, os.WriteFile(worker, []byte(strings.Replace(read(t, worker), "runAsNonRoot: true", "runAsNonRoot: false", 1)), 0o600))
	if _, err := cluster.Output(kubectl(apply...)); err == nil || !strings.Contains(err.Error(), "PodSecurity") {
		t.Errorf("the namespace lets a pod run as root: %v", err)
	}
}
