package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/config"
	"shadercache/cli/node"
	"shadercache/coordinator"
)

// folderPatience is how long a command that must own the data folder waits for a passing one.
const folderPatience = 5 * time.Second

func (a *app) coordinatorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "coordinator",
		Short: "Serve a library, and share its jobs among workers",
		Long: `Coordinator serves the library in --store over HTTP until it is stopped. With --nats, workers on
any machine do the translating. Without it, the queue and a worker run in this process.

It listens beyond loopback only with a token: SHADERCACHE_READ_TOKEN, SHADERCACHE_SUBMIT_TOKEN
or SHADERCACHE_ADMIN_TOKEN.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			access, err := accessOf(a.settings)
			if err != nil {
				return err
			}
			return a.owningFolder(command.Context(), func(folder *node.Folder) error { return a.coordinate(command.Context(), folder, access) })
		},
	}
	flags := command.Flags()
	flags.String("listen", config.DefaultListen, "`ADDRESS` to listen on")
	flags.String("tls-cert", "", "certificate `FILE`, to serve HTTPS")
	flags.String("tls-key", "", "key `FILE` of --tls-cert")
	flags.String("heartbeat", "", "`TIME` between heartbeats; a worker is lost after 8, a coordinator after 20 (default 1s)")
	addClusterFlags(flags)
	addWorkerFlags(flags)
	return command
}

func accessOf(s *config.Settings) (coordinator.Access, error) {
	tokens := map[coordinator.Role]string{
		coordinator.Reader: string(s.ReadToken), coordinator.Submitter: string(s.SubmitToken), coordinator.Admin: string(s.AdminToken),
	}
	maps.DeleteFunc(tokens, func(_ coordinator.Role, token string) bool { return token == "" })
	_, _, err := net.SplitHostPort(s.Listen)
	switch {
	case err != nil:
		err = usageError("--listen is HOST:PORT, as in %s", config.DefaultListen)
	case len(tokens) == 0 && !coordinator.IsLoopback(s.Listen):
		err = usageError("%s is not a loopback address, so it needs a token: set SHADERCACHE_READ_TOKEN, SHADERCACHE_SUBMIT_TOKEN or SHADERCACHE_ADMIN_TOKEN", s.Listen)
	case len(slices.Compact(slices.Sorted(maps.Values(tokens)))) < len(tokens):
		err = usageError("the read, submit and admin tokens must differ")
	}
	return coordinator.Access{Tokens: tokens}, err
}

func listen(s *config.Settings) (_ net.Listener, scheme string, _ error) {
	if s.TLSCert == "" {
		listener, err := net.Listen("tcp", s.Listen)
		return listener, "http", err
	}
	certificate, err := tls.LoadX509KeyPair(string(s.TLSCert), string(s.TLSKey))
	if err != nil {
		return nil, "", fmt.Errorf("tls-cert and tls-key: %w", err)
	}
	listener, err := tls.Listen("tcp", s.Listen, &tls.Config{Certificates: []tls.Certificate{certificate}})
	return listener, "https", err
}

func (a *app) coordinate(ctx context.Context, folder *node.Folder, access coordinator.Access) error {
	listener, scheme, err := listen(a.settings)
	if err != nil {
		return err
	}
	defer listener.Close()
	options := a.nodeOptions(a.settings.LogLevel)
	options.StartsLibrary = true
	n, err := node.Start(ctx, folder, options, true)
	if err != nil {
		return err
	}
	n.Serve(listener, access)
	options.Log.Info("coordinator listening", "url", scheme+"://"+listener.Addr().String(), "data_dir", folder.String(), "tokens", len(access.Tokens))
	if scheme == "http" && !coordinator.IsLoopback(a.settings.Listen) {
		options.Log.Warn("tokens travel in the clear unless a proxy adds TLS; set tls-cert and tls-key")
	}
	select {
	case <-ctx.Done():
		options.Log.Info("coordinator stopping")
	case <-n.Failed().Done():
		err = context.Cause(n.Failed())
	}
	return errors.Join(err, n.Close())
}

func (a *app) owningFolder(ctx context.Context, body func(*node.Folder) error) error {
	keepHeapSmall()
	folder, err := node.OpenFolder(string(a.settings.DataDir))
	if err != nil {
		return err
	}
	for since := time.Now(); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		owned, err := folder.TryOwn()
		switch {
		case err != nil:
			return err
		case owned:
			return errors.Join(body(folder), folder.Disown())
		case time.Since(since) > folderPatience:
			return fmt.Errorf("another shadercache process is using %v; stop it, or wait for it to end", folder)
		}
		a.progress.waiting(fmt.Sprintf("the process that holds %v to end", folder))
	}
	return ctx.Err()
}

// keepHeapSmall is for a process that holds a library or an export. Its heap is listings and tables,
// which stay, and which have no pointers and so cost a collection next to nothing.
func keepHeapSmall() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
}
