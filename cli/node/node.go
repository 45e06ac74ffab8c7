package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"shadercache/cli/config"
	"shadercache/coordinator"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/worker"
)

// Options are what every role is made from.
type Options struct {
	Settings *config.Settings
	Version  string
	Log      *slog.Logger
	// StartsLibrary is set for a command that may be the first to use a store.
	StartsLibrary bool
	// Builds marks a command to which the settings of a worker matter.
	Builds bool
	// OnlyReads marks a command that can work on a library which it may not change.
	OnlyReads bool

	overlaid bool // it is doing so
	// ToolsDir is where shadercheck is, unless it is on the path.
	ToolsDir string
	// Devices are what a command's own worker offers. That of a service has those of the settings.
	Devices []config.DeviceSpec
}

// BlobOptions returns the settings for an S3 store.
func BlobOptions(s *config.Settings) blob.Options {
	return blob.Options{
		Endpoint: string(s.S3Endpoint), Region: s.S3Region, InstanceRole: s.S3InstanceRole, Timeout: time.Duration(s.S3Timeout),
	}
}

func openStore(ctx context.Context, folder *Folder, opt Options) (blob.Store, error) {
	if opt.overlaid {
		return openOverlay(ctx, folder, opt.Settings)
	}
	options := BlobOptions(opt.Settings)
	options.Probe = true
	// A folder with an index has had a library, so a missing bucket is then a mistake or a loss.
	_, err := os.Stat(folder.IndexPath())
	options.CreateBucket = opt.StartsLibrary && errors.Is(err, fs.ErrNotExist)
	return blob.Open(ctx, cmp.Or(string(opt.Settings.Store), folder.storePath()), options)
}

// OpenCoordinator opens the library of a folder that the caller owns, with no queue yet.
func OpenCoordinator(ctx context.Context, folder *Folder, opt Options, resume bool) (*coordinator.Coordinator, blob.Store, error) {
	s := opt.Settings
	owner, err := folder.ownerName()
	if err != nil {
		return nil, nil, err
	}
	store, err := openStore(ctx, folder, opt)
	if err != nil {
		return nil, nil, err
	}
	var fixes wire.Fixes
	if resume { // a command that is its own coordinator sends its fixes with each request
		fixes = s.Fixes
	}
	c, err := coordinator.Open(ctx, coordinator.Config{
		Store: store, IndexPath: folder.IndexPath(), Owner: owner, Version: opt.Version, Log: opt.Log,
		Profiles: s.DefinedProfiles(), Fixes: fixes, Resume: resume, Heartbeat: time.Duration(s.Heartbeat),
	})
	return c, store, err
}

// WorkerConfig prepares the commands of the config file. It returns an error for each that
// cannot run, beside a config without it.
func WorkerConfig(ctx context.Context, store blob.Store, opt Options) (worker.Config, error) {
	s := opt.Settings
	c := worker.Config{Store: store, Version: opt.Version, Log: opt.Log, Threads: s.Threads, Timeout: time.Duration(s.ShaderTimeout)}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(s.Profiles)) {
		spec := s.Profiles[name]
		if !spec.IsExternal() {
			continue
		}
		command := &worker.Command{
			Name: name, Args: spec.Command, VersionArgs: spec.VersionCommand, Naming: spec.Names,
			Timeout: time.Duration(spec.Timeout), Memory: int64(spec.Memory), Output: int64(spec.Output),
		}
		if err := command.Prepare(ctx); err != nil {
			errs = append(errs, fmt.Errorf("profile %q: %w", name, err))
		} else {
			c.Commands = append(c.Commands, command)
		}
	}
	return c, errors.Join(errs...)
}

// A Node is a running coordinator that answers on its data folder's socket.
type Node struct {
	*coordinator.Coordinator
	servers []*http.Server
	closers []func() // in the order of starting
	failed  context.Context
	fail    context.CancelCauseFunc
}

// Start runs a coordinator on a folder that the caller owns. As a service, it resumes
// unfinished jobs and uses the NATS server of the settings. Otherwise, or with none set,
// the queue and a worker run in this process.
func Start(ctx context.Context, folder *Folder, opt Options, service bool) (*Node, error) {
	c, store, err := OpenCoordinator(ctx, folder, opt, service)
	if err != nil {
		return nil, err
	}
	n := &Node{Coordinator: c}
	n.failed, n.fail = context.WithCancelCause(c.Life())
	settings := folder.settingsAsOwner(opt.Settings)
	if service && opt.Settings.NATS != "" {
		settings.Worker = nil
		err = n.joinCluster(opt)
	} else {
		if service {
			opt.Devices = opt.Settings.Devices
		}
		err = n.embed(ctx, folder, store, opt)
	}
	if err == nil {
		err = folder.writeOwnerSettings(settings)
	}
	var socket net.Listener
	if err == nil {
		n.closers = append(n.closers, folder.removeSocket)
		socket, err = folder.listen()
	}
	if err != nil {
		return nil, errors.Join(err, n.Close())
	}
	n.Serve(socket, coordinator.Access{Private: true})
	return n, nil
}

func (n *Node) joinCluster(opt Options) error {
	conn, err := ConnectNATS(opt.Settings, opt.Log, n.fail)
	if err != nil {
		return err
	}
	n.closers = append(n.closers, conn.Close)
	return n.Start(conn)
}

func (n *Node) embed(ctx context.Context, folder *Folder, store blob.Store, opt Options) error {
	conn, stop, err := StartNATS(folder.run("queue"))
	if err != nil {
		return err
	}
	n.closers = append(n.closers, stop)
	if err := n.Start(conn); err != nil {
		return err
	}
	return n.startWorker(ctx, conn, store, opt)
}

func (n *Node) startWorker(ctx context.Context, conn *nats.Conn, store blob.Store, opt Options) error {
	workerConfig, err := WorkerConfig(ctx, store, opt)
	if err != nil {
		opt.Log.Warn("an external translator cannot run", "error", err)
	}
	workerConfig.Devices, err = OpenDevices(ctx, opt.Devices, opt)
	if err != nil {
		return err
	}
	w, err := worker.New(conn, workerConfig)
	if err != nil {
		return err
	}
	// So that the first job finds its profiles. Run sends the next heartbeat at once anyway.
	_ = w.Announce(ctx)
	stopped := make(chan struct{})
	go func() {
		n.fail(w.Run(n.Life()))
		close(stopped)
	}()
	n.closers = append(n.closers, func() { <-stopped })
	return nil
}

// Serve answers on a listener until the node closes.
func (n *Node) Serve(listener net.Listener, access coordinator.Access) {
	server := n.Server(access)
	n.servers = append(n.servers, server)
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			n.fail(err)
		}
	}()
}

// Failed ends, with its cause, if the node cannot go on.
func (n *Node) Failed() context.Context { return n.failed }

// Close cuts the requests in flight, which their clients repeat with the next owner.
func (n *Node) Close() error {
	for _, server := range n.servers {
		server.Close()
	}
	err := n.Coordinator.Close()
	for _, closer := range slices.Backward(n.closers) {
		closer()
	}
	return err
}
