//go:build unix

package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob/blobtest"
)

// certify writes cert.pem and key.pem for 127.0.0.1.
func (u *user) certify() tls.Certificate {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	must(u.t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(u.t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(u.t, err)
	u.write("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	u.write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: private}
}

func startNATS(t *testing.T, options server.Options) (address string) {
	options.Host, options.Port, options.JetStream, options.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, t.TempDir()
	options.NoSigs, options.NoLog, options.TLSTimeout, options.AuthTimeout = true, true, 60, 60
	s, err := server.NewServer(&options)
	must(t, err)
	if s.Start(); !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	t.Cleanup(s.Shutdown)
	return s.Addr().String()
}

var listening = regexp.MustCompile(`coordinator listening" url=(\S+)`)

func (u *user) startCoordinator(args ...string) (p *process, url string) {
	u.t.Helper()
	p = u.run(append([]string{"coordinator", "--listen", "127.0.0.1:0"}, args...)...)
	eventually(u.t, "the coordinator listens", func() bool { return !p.running() || listening.MatchString(p.stderr.String()) })
	if !p.running() {
		u.t.Fatal(&p.stderr)
	}
	return p, listening.FindStringSubmatch(p.stderr.String())[1]
}

func (p *process) stop() *process {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	return p.want(0)
}

func TestAClusterWithTLSAndCredentials(t *testing.T) {
	u := newUser(t)
	minio, certificate := blobtest.StartMinIO(t), u.certify()
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(u.read("cert.pem"))
	nats := startNATS(t, server.Options{Username: "farm", Password: "secret-of-nats", TLSConfig: &tls.Config{
		Certificates: []tls.Certificate{certificate}, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}})
	u.write("farm.yaml", fmt.Appendf(nil, `
store: s3://bucket/library
s3-endpoint: %s
nats: tls://farm:secret-of-nats@%s
nats-ca: cert.pem
nats-cert: cert.pem
nats-key: key.pem
tls-cert: cert.pem
tls-key: key.pem
read-token: secret-to-read
submit-token: secret-to-submit
admin-token: secret-to-administer
log-level: debug
`, minio.Endpoint, nats))
	farm := u.with(append(minio.Env(), "SHADERCACHE_CONFIG=farm.yaml")...)
	coordinator, url := farm.startCoordinator()
	holder := func(token string) *user {
		return u.with("SHADERCACHE_SERVER="+url, "SHADERCACHE_TLS_CA=cert.pem", "SHADERCACHE_TOKEN="+token)
	}
	reader, submitter := holder("secret-to-read"), holder("secret-to-submit")

	u.write("game.tar", bulk(t, 0, 5000))
	job := submitter.submit("game.tar", "--detach")
	reader.run("status", job.ID).want(0, "no workers")
	first, second := farm.run("worker"), farm.run("worker", "--log-format", "json")
	built := reader.cache("game")
	u.submit("game.tar", "--data-dir", "alone")
	if !bytes.Equal(built, u.cache("game", "--data-dir", "alone")) {
		t.Error("a cluster and one machine give different caches")
	}

	everything := []*process{
		coordinator, first, second,
		reader.run("submit", "game.tar").want(exitFailed, "needs the submit token"),
		submitter.run("gc").want(exitFailed, "needs the admin token"),
		holder("secret-of-nobody").run("games").want(exitFailed, "SHADERCACHE_TOKEN"),
		holder("secret-to-administer").run("verify").want(0),
		farm.run("config").want(0, "s3://bucket/library", nats),
		farm.run("games").want(0, "game"), // by the data folder's socket
		farm.run("worker", "--nats", "tls://farm:secret-but-wrong@"+nats).want(exitFailed, "uthorization"),
		farm.run("worker", "--nats", "nats://farm:secret-with/a%slash@"+nats).want(exitFailed, "percent-encoded"),
		u.run("worker", "--config", "farm.yaml").want(exitFailed, "credentials"),
		u.run("games", "--server", "https://me:secret-in-a-url@127.0.0.1").want(exitUsage),
		farm.run("coordinator", "--listen", "127.0.0.1:0", "--data-dir", "rival").want(exitFailed, "another coordinator"),
	}
	first.stop()
	second.stop().want(0, `"msg":"worker stopped"`)
	coordinator.stop()
	successor, _ := farm.startCoordinator("--data-dir", "successor")
	if strings.Contains(successor.stderr.String(), "lease") {
		t.Errorf("after a clean stop, the next coordinator waited:\n%s", &successor.stderr)
	}
	farm.run("games", "--data-dir", "successor").want(0, "5,000")
	for _, p := range everything {
		if output := p.stdout.String() + p.stderr.String(); strings.Contains(output, "secret-") {
			t.Errorf("%v shows a secret:\n%s", p.cmd.Args[1:], output)
		}
	}
}

func TestASubmitOutlivesAKilledCoordinatorAndWorker(t *testing.T) {
	u := newUser(t)
	farm := u.with("SHADERCACHE_NATS="+startNATS(t, server.Options{Authorization: "token"}), "SHADERCACHE_NATS_TOKEN=token",
		"SHADERCACHE_STORE=shared", "SHADERCACHE_HEARTBEAT=100ms")
	coordinator, url := farm.startCoordinator()
	u.write("game.tar", bulk(t, 0, 20_000))
	submit := u.run("submit", "game.tar", "--json", "--server", url)
	for round := range 2 {
		packs := len(u.glob("shared/modules/*"))
		worker := farm.run("worker", "--threads", "1")
		eventually(t, "the worker has stored a pack", func() bool { return !submit.running() || len(u.glob("shared/modules/*")) > packs })
		if worker.kill(); round == 0 {
			coordinator.kill()
			farm.startCoordinator("--listen", strings.TrimPrefix(url, "http://"))
		}
	}
	farm.run("worker")
	if job := printed[wire.Job](submit.want(0)); job.Translated != 20_000 {
		t.Errorf("%+v", job.Counts)
	}
	u.run("verify", "--server", url).want(0)
}
