package coordinator

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"shadercache/coordinator/wire"
)

// A Role is what a request may do. Each includes those before it.
type Role int

// The values of Role.
const (
	Anyone Role = iota // health checks
	Reader
	Submitter
	Admin
)

func (r Role) String() string { return [...]string{"anyone", "read", "submit", "admin"}[r] }

// Access says who may use one listener. The zero value is for loopback: it asks for no
// token, but keeps web pages out.
type Access struct {
	// Tokens has an entry for each role that has a token. With any, every request needs one.
	Tokens map[Role]string
	// Private marks a socket that only the data folder's owner can open.
	Private bool
}

func (a Access) allow(r *http.Request, needed Role) error {
	if needed == Anyone || a.Private {
		return nil
	}
	// A browser sends a remembered password by itself, so this holds with tokens too.
	if r.Method != http.MethodGet && r.Method != http.MethodHead && r.Header.Get(wire.ClientHeader) == "" {
		return wire.Errorf(wire.Forbidden, "a request that changes something needs the header %s", wire.ClientHeader)
	}
	if len(a.Tokens) == 0 {
		// A page whose own name has been pointed at 127.0.0.1 still sends that name.
		if !IsLoopback(r.Host) {
			return wire.Errorf(wire.Forbidden, "with no token set, the coordinator answers only to localhost and loopback addresses")
		}
		if site := r.Header.Get("Sec-Fetch-Site"); strings.HasPrefix(r.URL.Path, "/v1/") && (site == "cross-site" || site == "same-site") {
			return wire.Errorf(wire.Forbidden, "the API does not answer other sites' pages")
		}
		return nil
	}
	switch has := a.roleOf(r); {
	case has == Anyone:
		return wire.Errorf(wire.Unauthorized, "the coordinator needs a valid token; set SHADERCACHE_TOKEN")
	case has < needed:
		return wire.Errorf(wire.Forbidden, "this needs the %v token, not the %v token", needed, has)
	}
	return nil
}

// roleOf takes a bearer token, or from a browser a password with any user name.
func (a Access) roleOf(r *http.Request) Role {
	_, token, ok := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); !ok && strings.EqualFold(scheme, "Bearer") {
		token = bearer
	}
	given, has := sha256.Sum256([]byte(token)), Anyone
	for role, secret := range a.Tokens {
		if want := sha256.Sum256([]byte(secret)); subtle.ConstantTimeCompare(given[:], want[:]) == 1 && secret != "" {
			has = max(has, role)
		}
	}
	return has
}

// IsLoopback reports whether a host, with or without a port, can only mean this machine.
func IsLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
