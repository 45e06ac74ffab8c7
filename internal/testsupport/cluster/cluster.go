//go:build unix

// Package cluster runs nats-server, MinIO, a coordinator and workers as real processes on
// loopback, for trying the service out, for measuring it and for breaking it.
package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
)

// Programs are the paths, or the names on PATH, of what a cluster runs.
type Programs struct{ Shadercache, NATS, MinIO string }

// AddFlags lets a command line name the programs. The defaults are what make builds.
func (p *Programs) AddFlags(flags *flag.FlagSet) {
	flags.StringVar(&p.Shadercache, "shadercache", "bin/shadercache", "the `program` to run")
	flags.StringVar(&p.NATS, "nats-server", "bin/nats-server", "the NATS `program`")
	flags.StringVar(&p.MinIO, "minio", "minio", "the MinIO `program`")
}

// Config describes a cluster.
type Config struct {
	Programs
	// Dir holds the logs and, in a folder for each server, its data.
	Dir string
	// Port is the coordinator's, and the next are NATS's and MinIO's. 0 picks free ones.
	Port    int
	Workers int
	// ClusteredNATS runs three NATS servers in place of one.
	ClusteredNATS bool
	// Settings are further SHADERCACHE_* variables for the coordinator and the workers.
	Settings []string
	// WorkerSettings are further ones for each worker in turn.
	WorkerSettings [][]string
	// Proxied puts a Proxy between those and MinIO.
	Proxied bool
}

// A Cluster must be stopped.
type Cluster struct {
	MinIO, Coordinator *Process
	NATS, Workers      []*Process
	Proxy              *Proxy // if the config asks for one

	URL     string // of the coordinator
	NATSURL string // of each server, with its token
	// Client asks the coordinator once, with no retries.
	Client *remote.Client

	config   Config
	minioURL string
}

// The folders of Config.Dir that hold the servers' data.
const (
	CoordinatorDir = "coordinator"
	NATSDir        = "nats"
	MinIODir       = "minio"
)

// Start returns once every worker has joined the coordinator.
func Start(ctx context.Context, config Config) (_ *Cluster, err error) {
	if config.Dir, err = filepath.Abs(config.Dir); err != nil {
		return nil, err
	}
	c := &Cluster{config: config}
	if err = c.define(); err == nil {
		err = c.start(ctx)
	}
	if err != nil {
		c.Stop()
		return nil, fmt.Errorf("%w (the logs are in %s)", err, config.Dir)
	}
	return c, nil
}

// Path returns the path of a file or folder of the cluster.
func (c *Cluster) Path(name ...string) string {
	return filepath.Join(c.config.Dir, filepath.Join(name...))
}

// addresses also proves that nothing else listens there, which would pass for our server.
func addresses(first, count int) ([]string, error) {
	free := make([]string, count)
	for i := range free {
		port := 0
		if first != 0 {
			port = first + i
		}
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err != nil {
			return free, err
		}
		defer listener.Close()
		free[i] = listener.Addr().String()
	}
	return free, nil
}

// define gives the servers new secrets, and none of the caller's settings or credentials.
func (c *Cluster) define() error {
	count := 3
	if c.config.ClusteredNATS {
		count += 2 + 3 // more servers, and their routes
	}
	free, err := addresses(c.config.Port, count)
	if err = cmp.Or(err, os.MkdirAll(c.config.Dir, 0o700)); err != nil {
		return err
	}
	coordinator, minio := free[0], free[2]
	natsToken, s3User, s3Secret := rand.Text(), rand.Text()[:16], rand.Text()
	c.URL, c.minioURL = "http://"+coordinator, "http://"+minio
	c.Client = remote.New(remote.Options{URL: c.URL})

	nats, routes := []string{free[1]}, []string(nil)
	if c.config.ClusteredNATS {
		nats, routes = append(nats, free[3:5]...), free[5:]
	}
	if err := c.defineNATS(nats, routes, natsToken); err != nil {
		return err
	}
	c.MinIO = c.process("minio", []string{
		"MINIO_ROOT_USER=" + s3User, "MINIO_ROOT_PASSWORD=" + s3Secret, "MINIO_BROWSER=off", "MINIO_UPDATE=off", "MINIO_CI_CD=on",
	}, c.config.MinIO, "server", "--quiet", "--address", minio, c.Path(MinIODir))

	endpoint := c.minioURL
	if c.config.Proxied {
		if c.Proxy, err = StartProxy(minio); err != nil {
			return err
		}
		endpoint = c.Proxy.URL
	}
	settings := append([]string{
		"SHADERCACHE_NATS=nats://" + strings.Join(nats, ",nats://"), "SHADERCACHE_NATS_TOKEN=" + natsToken, "SHADERCACHE_LOG_FORMAT=json",
		"SHADERCACHE_STORE=s3://shadercache", "SHADERCACHE_S3_ENDPOINT=" + endpoint, "SHADERCACHE_S3_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=" + s3User, "AWS_SECRET_ACCESS_KEY=" + s3Secret,
	}, c.config.Settings...)
	c.Coordinator = c.process("coordinator", settings, c.config.Shadercache, "coordinator", "--listen", coordinator, "--data-dir", c.Path(CoordinatorDir))
	for i := range c.config.Workers {
		own := settings
		if i < len(c.config.WorkerSettings) {
			own = slices.Concat(settings, c.config.WorkerSettings[i])
		}
		c.Workers = append(c.Workers, c.process(fmt.Sprint("worker-", i+1), own, c.config.Shadercache, "worker"))
	}
	return nil
}

// defineNATS names each server as its process.
func (c *Cluster) defineNATS(addresses, routes []string, token string) error {
	var urls, routeURLs []string
	for _, route := range routes {
		routeURLs = append(routeURLs, strconv.Quote("nats://route:"+token+"@"+route))
	}
	for i, address := range addresses {
		name, dir, peers := "nats", c.Path(NATSDir), ""
		if len(routes) > 0 {
			name = fmt.Sprint("nats-", i+1)
			dir = c.Path(NATSDir, name)
			peers = fmt.Sprintf("cluster { name: queue, listen: %q, routes: [%s], authorization { user: route, password: %q } }\n",
				routes[i], strings.Join(routeURLs, ", "), token)
		}
		config := fmt.Sprintf("server_name: %q\nlisten: %q\njetstream { store_dir: %q }\nauthorization { token: %q }\n%s", name, address, dir, token, peers)
		if err := os.WriteFile(c.Path(name+".conf"), []byte(config), 0o600); err != nil {
			return err
		}
		c.NATS = append(c.NATS, c.process(name, nil, c.config.NATS, "--config", c.Path(name+".conf")))
		urls = append(urls, "nats://"+token+"@"+address)
	}
	c.NATSURL = strings.Join(urls, ",")
	return nil
}

// StartNATS starts the servers that are down.
func (c *Cluster) StartNATS() error {
	for _, p := range c.NATS {
		if err := p.Start(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) process(name string, env []string, argv ...string) *Process {
	return NewProcess(name, c.Path(name+".log"), append(c.baseEnv(), env...), argv...)
}

func (c *Cluster) baseEnv() []string {
	return []string{"HOME=" + c.config.Dir, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + os.TempDir()}
}

func (c *Cluster) start(ctx context.Context) error {
	if err := errors.Join(c.StartNATS(), c.MinIO.Start()); err != nil {
		return err
	}
	if err := Await(ctx, "MinIO to start", func() bool { return c.minioReady(ctx) }); err != nil {
		return err
	}
	return c.StartOurs(ctx)
}

// StartOurs starts the coordinator and the workers if they are down, and waits until they have met.
func (c *Cluster) StartOurs(ctx context.Context) error {
	for _, p := range c.Ours() {
		if err := p.Start(); err != nil {
			return err
		}
	}
	return c.AwaitStatus(ctx, "the coordinator and its workers to start", func(s *wire.Status) bool {
		return len(s.Workers) == len(c.Workers) && s.QueueTrouble == ""
	})
}

// minioReady reports whether MinIO would take a write.
func (c *Cluster) minioReady(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.minioURL+"/minio/health/cluster", nil)
	if err != nil {
		return false
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	reply.Body.Close()
	return reply.StatusCode == http.StatusOK
}

// Ours returns the coordinator and the workers.
func (c *Cluster) Ours() []*Process { return append([]*Process{c.Coordinator}, c.Workers...) }

// Stop ends every process cleanly. It may be called again.
func (c *Cluster) Stop() {
	for _, p := range slices.Concat(c.Workers, []*Process{c.Coordinator}, c.NATS, []*Process{c.MinIO}) {
		if p != nil {
			p.Stop()
		}
	}
	if c.Proxy != nil {
		c.Proxy.Close()
	}
}

// Command prepares a shadercache command for the coordinator.
func (c *Cluster) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.config.Shadercache, args...)
	cmd.Env = append(c.baseEnv(), "SHADERCACHE_SERVER="+c.URL)
	return cmd
}

// Output runs a command and returns what it printed. An error holds the end of its messages.
func Output(cmd *exec.Cmd) ([]byte, error) {
	const keep = 2000
	var messages bytes.Buffer
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		messages.Next(max(0, messages.Len()-keep))
		err = fmt.Errorf("%s: %w\n%s%.*s", strings.Join(cmd.Args[1:], " "), err, &messages, keep, output)
	}
	return output, err
}

// patience is far more than anything awaited takes, even on a busy machine.
const patience = 3 * time.Minute

// Await polls until a condition holds.
func Await(ctx context.Context, what string, holds func() bool) error {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("waited %v for %s", patience, what)
		}
	}
	return nil
}

// AwaitStatus polls until the coordinator answers with a status for which a condition holds.
func (c *Cluster) AwaitStatus(ctx context.Context, what string, holds func(*wire.Status) bool) error {
	var status wire.Status
	var failed error
	err := Await(ctx, what, func() bool {
		limited, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		status, failed = c.Client.Status(limited)
		return failed == nil && holds(&status)
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case failed != nil:
		return fmt.Errorf("%w: %w", err, failed)
	}
	return fmt.Errorf("%w; the last status was %+v", err, status)
}
