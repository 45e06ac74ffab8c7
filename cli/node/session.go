package node

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"shadercache/cli/config"
	"shadercache/coordinator/remote"
)

const (
	// LocalPatience is short because trouble on this machine, such as a full disk, seldom passes.
	LocalPatience  = 15 * time.Second
	serverPatience = 5 * time.Minute
)

// A Session is a command's way to a coordinator: the one at --server, or the owner of the
// data folder. If the folder has no owner, now or later, this process becomes it.
type Session struct {
	*remote.Client

	ctx     context.Context
	stop    context.CancelFunc
	opt     Options
	waiting func(string)
	folder  *Folder

	mu        sync.Mutex
	node      *Node          // nil unless this process owns the folder
	owner     *ownerSettings // of the last other process that it has reached
	temporary string         // a data folder that stands in for a read-only one
}

// Connect returns a session that must be closed. Waiting is told what it waits for.
func Connect(ctx context.Context, opt Options, waiting func(string)) (*Session, error) {
	s := &Session{opt: opt, waiting: waiting}
	s.ctx, s.stop = context.WithCancel(ctx)
	options := remote.Options{URL: "http://localhost", Patience: LocalPatience, Waiting: waiting}
	var err error
	if opt.Settings.Server != "" {
		options.Token, options.Patience = string(opt.Settings.Token), serverPatience
		options.URL, options.Transport, err = serverTransport(opt.Settings)
	} else {
		options.Transport = &http.Transport{DialContext: s.dial, MaxIdleConnsPerHost: 8}
		s.folder, err = OpenFolder(string(opt.Settings.DataDir))
		err = s.readInstead(err)
	}
	s.Client = remote.New(options)
	return s, err
}

// ErrBadServer is in the error for a server setting that is not a plain URL.
var ErrBadServer = errors.New("server is a URL such as http://HOST:7420, with no user or password; a token goes in SHADERCACHE_TOKEN")

func serverTransport(s *config.Settings) (string, http.RoundTripper, error) {
	u, err := url.Parse(string(s.Server))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(string(s.Server), "@?#") {
		return "", nil, ErrBadServer
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 8
	if s.TLSCA != "" {
		pem, err := os.ReadFile(string(s.TLSCA))
		if err != nil {
			return "", nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
			return "", nil, fmt.Errorf("%s holds no certificate", s.TLSCA)
		}
	}
	return strings.TrimRight(u.String(), "/"), transport, nil
}

// dial goes by the session's context, since a node outlives the request that started it.
func (s *Session) dial(context.Context, string, string) (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for since := time.Now(); s.ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if err := s.tryOwn(); err != nil {
			if err := s.readInstead(err); err != nil {
				return nil, remote.Final(err)
			}
			continue
		}
		conn, err := net.Dial("unix", s.folder.socketPath())
		if s.node != nil {
			return conn, remote.Final(err)
		}
		if err == nil {
			return s.accept(conn)
		}
		if time.Since(since) > time.Second {
			s.waiting(fmt.Sprintf("the process that holds %v to answer or end", s.folder))
		}
	}
	return nil, s.ctx.Err()
}

// accept returns a connection to another process, if that one will do.
func (s *Session) accept(conn net.Conn) (net.Conn, error) {
	owner, err := s.folder.readOwnerSettings()
	if err == nil && owner != nil {
		err = remote.Final(s.meetOwner(owner))
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (s *Session) tryOwn() error {
	if s.node != nil {
		return context.Cause(s.node.Failed())
	}
	owned, err := s.folder.TryOwn()
	if !owned {
		return err
	}
	own := s.folder.settingsAsOwner(s.opt.Settings)
	if err := s.keepStore(&own); err != nil {
		return errors.Join(err, s.folder.Disown())
	}
	if s.node, err = Start(s.ctx, s.folder, s.opt, false); err != nil {
		return errors.Join(err, s.folder.Disown())
	}
	return nil
}

// Owner reports whether the coordinator runs in this process, and so stops with it.
func (s *Session) Owner() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.node != nil
}

// Close gives up the data folder, if this process owns it.
func (s *Session) Close() error {
	s.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.temporary != "" {
		defer os.RemoveAll(s.temporary)
	}
	if s.node == nil {
		return nil
	}
	return errors.Join(s.node.Close(), s.folder.Disown())
}
