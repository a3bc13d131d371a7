package pull

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"golang.org/x/crypto/ssh"
)

type sshAddress struct{ user, host, port, path string }

// parseSSH reads ssh://user@host:port/path, and scp's spelling user@host:path.
func parseSSH(text string) (sshAddress, bool) {
	var address sshAddress
	if strings.Contains(text, "://") {
		parsed, err := url.Parse(text)
		if err != nil || parsed.Scheme != "ssh" {
			return sshAddress{}, false
		}
		address = sshAddress{cmp.Or(parsed.User.Username(), "git"), parsed.Hostname(), portOf(parsed), parsed.Path}
		if strings.HasPrefix(address.path, "/~") {
			address.path = address.path[1:]
		}
	} else {
		// Without a user, the text could be a Windows path, or name a helper program as ext::command does.
		userAndHost, path, _ := strings.Cut(text, ":")
		user, host, _ := strings.Cut(userAndHost, "@")
		address = sshAddress{user, host, "22", path}
	}
	isHost := isHostName(canonicalName(address.host)) || net.ParseIP(address.host) != nil
	isOption := strings.HasPrefix(address.host, "-") || strings.HasPrefix(address.path, "-")
	return address, isHost && !isOption && address.user != "" && isPlainPath(address.path)
}

// isPlainPath reports whether a path is safe between single quotes in the server's shell, whichever that is.
func isPlainPath(path string) bool {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-~+% ", r)
	}
	return path != "" && !strings.ContainsFunc(path, isSpecial)
}

// sshServer runs git-upload-pack over SSH. Each exchange has its own connection, so that it can be retried alone.
type sshServer struct {
	network *network
	address sshAddress
	limit   int64
}

func (s *sshServer) advertise(ctx context.Context) ([]byte, error) {
	wantNothing := pktline.FlushPkt
	return s.exchange(ctx, wantNothing)
}

func (s *sshServer) upload(ctx context.Context, request []byte) ([]byte, error) {
	out, err := s.exchange(ctx, request)
	if err != nil {
		return nil, err
	}
	// The server starts with its refs again, up to an empty line.
	rest := bytes.NewBuffer(out)
	lines := pktline.NewScanner(rest)
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			break
		}
	}
	return rest.Bytes(), lines.Err()
}

func (s *sshServer) exchange(ctx context.Context, input []byte) (output []byte, err error) {
	if err := s.network.allowed.check(s.address.host, s.address.port); err != nil {
		return nil, err
	}
	err = s.network.retry(ctx, func() error {
		output, err = s.try(ctx, input)
		return err
	})
	return output, err
}

func (s *sshServer) try(ctx context.Context, input []byte) ([]byte, error) {
	hostPort := net.JoinHostPort(s.address.host, s.address.port)
	config, closeAgent, err := sshConfig(s.address.user, hostPort)
	if err != nil {
		return nil, err
	}
	defer closeAgent()

	conn, err := s.network.dial(ctx, "tcp", hostPort)
	if err != nil {
		return nil, connectionError(err)
	}
	defer conn.Close()
	stopWatching := context.AfterFunc(ctx, func() { conn.Close() })
	defer stopWatching()

	secured, channels, requests, err := ssh.NewClientConn(conn, hostPort, config)
	if err != nil {
		return nil, handshakeError(err)
	}
	session, err := ssh.NewClient(secured, channels, requests).NewSession()
	if err != nil {
		return nil, &passingError{err: err}
	}
	return s.uploadPack(session, input)
}

func handshakeError(err error) error {
	_, isBroken := errors.AsType[*net.OpError](err)
	if isBroken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrDeadlineExceeded) {
		return &passingError{err: err}
	}
	if errors.Is(err, errHostKey) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDenied, err)
}

func (s *sshServer) uploadPack(session *ssh.Session, input []byte) ([]byte, error) {
	var complaint firstBytes
	session.Stdin = bytes.NewReader(input)
	session.Stderr = &complaint
	stdout, err := session.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := session.Start("git-upload-pack '" + s.address.path + "'"); err != nil {
		return nil, &passingError{err: err}
	}
	output, err := readAnswer(stdout, s.limit)
	if err != nil {
		return nil, err
	}

	err = session.Wait()
	if _, wasCut := errors.AsType[*ssh.ExitMissingError](err); wasCut {
		return nil, &passingError{err: errors.New("the answer was cut off")}
	}
	// If there is output, it tells best what went wrong.
	if len(output) == 0 {
		return nil, fmt.Errorf("the server gave no repository: %s", complaint)
	}
	return output, nil
}

// firstBytes keeps the start of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const kept = 500
	*b = append(*b, p[:min(len(p), kept-len(*b))]...)
	return len(p), nil
}
