package pull

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// network opens every connection, whatever the protocol.
type network struct {
	allowed allowList
	dialer  net.Dialer
	http    *http.Transport

	firstPause time.Duration // before the second attempt; each further pause is twice as long
	patience   time.Duration // with a connection on which nothing moves

	// unreachable has the error of each address that was given up, so that its other refs fail at once.
	unreachable sync.Map
}

func newNetwork(allowed allowList) *network {
	n := &network{
		allowed:    allowed,
		dialer:     net.Dialer{Timeout: 15 * time.Second, Control: checkDialled},
		firstPause: 500 * time.Millisecond,
		patience:   2 * time.Minute,
	}
	proxy := httpproxy.FromEnvironment().ProxyFunc()
	n.http = &http.Transport{
		Proxy:               func(request *http.Request) (*url.URL, error) { return proxy(request.URL) },
		DialContext:         n.dial,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 15 * time.Second,
		MaxIdleConnsPerHost: parallelPulls,
		IdleConnTimeout:     30 * time.Second,
	}
	return n
}

// checkDialled sees the address after its name is resolved, so no DNS answer gets past it.
func checkDialled(_, address string, _ syscall.RawConn) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return checkAddress(parsed.Addr())
}

func (n *network) dial(ctx context.Context, protocol, address string) (net.Conn, error) {
	if err, ok := n.unreachable.Load(address); ok {
		return nil, &dialError{address: address, err: err.(error), final: true}
	}
	conn, err := n.dialer.DialContext(ctx, protocol, address)
	if err != nil {
		dns, isDNS := errors.AsType[*net.DNSError](err)
		final := errors.Is(err, ErrLinkLocal) || (isDNS && dns.IsNotFound)
		return nil, &dialError{address: address, err: err, final: final}
	}
	return &watchedConn{Conn: conn, patience: n.patience}, nil
}

type dialError struct {
	address string
	err     error
	final   bool // another attempt is of no use
}

func (e *dialError) Error() string { return e.err.Error() }
func (e *dialError) Unwrap() error { return e.err }

// watchedConn fails when it stalls. A slow download goes on as long as it moves.
type watchedConn struct {
	net.Conn
	patience time.Duration
}

func (c *watchedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Read(p)
}

func (c *watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.patience))
	return c.Conn.Write(p)
}
