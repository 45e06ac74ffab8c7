package node

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"shadercache/cli/config"
)

// StartNATS runs a server in this process, with no port. Its stream is in memory, so the
// folder stays empty.
func StartNATS(dir string) (*nats.Conn, func(), error) {
	const queueMemory = 256 << 20
	s, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: dir, JetStreamMaxMemory: queueMemory, JetStreamMaxStore: 1,
	})
	if err != nil {
		return nil, nil, fmt.Errorf("the embedded queue: %w", err)
	}
	stop := func() {
		s.Shutdown()
		s.WaitForShutdown()
	}
	s.Start()
	if !s.JetStreamEnabled() {
		stop()
		return nil, nil, fmt.Errorf("the embedded queue cannot use %s", dir)
	}
	conn, err := nats.Connect("", nats.InProcessServer(s), nats.Timeout(time.Minute), nats.MaxReconnects(-1))
	if err != nil {
		stop()
		return nil, nil, fmt.Errorf("the embedded queue: %w", err)
	}
	return conn, func() {
		conn.Close()
		stop()
	}, nil
}

// ConnectNATS returns at once, and keeps trying for as long as the server is away. The
// connection closes only if the server rejects its credentials, and then calls closed.
func ConnectNATS(s *config.Settings, log *slog.Logger, closed func(error)) (*nats.Conn, error) {
	for address := range strings.SplitSeq(string(s.NATS), ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		// The parser's own error would repeat the password.
		if u, err := url.Parse(address); err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return nil, errors.New("nats is a URL such as nats://HOST:4222, with any password percent-encoded")
		}
	}
	lastFault := ""
	options := []nats.Option{
		nats.Name("shadercache"),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(10 * time.Second),
		nats.ReconnectBufSize(-1), // what was said during an outage is stale by its end
		nats.ConnectHandler(func(*nats.Conn) { log.Info("connected to NATS", "url", s.NATS) }),
		nats.ReconnectHandler(func(*nats.Conn) {
			lastFault = ""
			log.Info("connected to NATS", "url", s.NATS)
		}),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) {
			if err.Error() != lastFault {
				lastFault = err.Error()
				log.Warn("cannot reach NATS; still trying", "url", s.NATS, "error", err)
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS error", "error", err) }),
		nats.NoCallbacksAfterClientClose(),
		nats.ClosedHandler(func(conn *nats.Conn) {
			closed(fmt.Errorf("NATS at %v closed the connection: %w", s.NATS, conn.LastError()))
		}),
	}
	if s.NATSToken != "" {
		options = append(options, nats.Token(string(s.NATSToken)))
	}
	if s.NATSCreds != "" {
		options = append(options, nats.UserCredentials(string(s.NATSCreds)))
	}
	if s.NATSCA != "" {
		options = append(options, nats.RootCAs(string(s.NATSCA)))
	}
	if s.NATSCert != "" {
		options = append(options, nats.ClientCert(string(s.NATSCert), string(s.NATSKey)))
	}
	conn, err := nats.Connect(string(s.NATS), options...)
	if err != nil {
		return nil, fmt.Errorf("NATS at %v: %w", s.NATS, err)
	}
	return conn, nil
}
