package hosts

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// SSHServer serves one git repository over SSH, to the holder of one key.
type SSHServer struct {
	Remote     string // the URL to clone
	Key        string // the text of the client's .ssh/id_ed25519
	KnownHosts string // the text of the client's .ssh/known_hosts
}

// SSH starts a server for a repository. Like real ones it has several host keys, of which KnownHosts lists one.
func SSH(t testing.TB, tree *WorkTree) *SSHServer {
	t.Helper()
	clientKey, clientSigner := newKey(t)
	_, knownSigner := newKey(t)
	otherKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	otherSigner, err := ssh.NewSignerFromKey(otherKey)
	must(t, err)

	config := &ssh.ServerConfig{
		PublicKeyCallback: func(client ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			if client.User() != "git" || !bytes.Equal(key.Marshal(), clientSigner.PublicKey().Marshal()) {
				return nil, errors.New("unknown key")
			}
			return &ssh.Permissions{}, nil
		},
	}
	config.AddHostKey(otherSigner)
	config.AddHostKey(knownSigner)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serveSSH(conn, config, tree.Dir)
		}
	}()

	block, err := ssh.MarshalPrivateKey(clientKey, "")
	must(t, err)
	address := listener.Addr().String()
	return &SSHServer{
		Remote:     "ssh://git@" + address + "/org/repo.git",
		Key:        string(pem.EncodeToMemory(block)),
		KnownHosts: knownhosts.Line([]string{address}, knownSigner.PublicKey()) + "\n",
	}
}

func newKey(t testing.TB) (ed25519.PrivateKey, ssh.Signer) {
	t.Helper()
	_, key, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	signer, err := ssh.NewSignerFromKey(key)
	must(t, err)
	return key, signer
}

func serveSSH(conn net.Conn, config *ssh.ServerConfig, dir string) {
	defer conn.Close()
	_, channels, requests, err := ssh.NewServerConn(conn, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offered := range channels {
		channel, requests, err := offered.Accept()
		if err != nil {
			return
		}
		if request, ok := <-requests; ok {
			var exit struct{ Status uint32 }
			if err := uploadPack(channel, request, dir); err != nil {
				fmt.Fprintln(channel.Stderr(), err)
				exit.Status = 1
			}
			_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(exit))
		}
		channel.Close()
	}
}

func uploadPack(channel ssh.Channel, request *ssh.Request, dir string) error {
	var asked struct{ Command string }
	_ = ssh.Unmarshal(request.Payload, &asked)
	_ = request.Reply(true, nil)
	if asked.Command != "git-upload-pack '/org/repo.git'" {
		return errors.New("no such repository")
	}
	cmd := exec.Command("git", "upload-pack", dir)
	cmd.Stdout = channel
	// With the channel as Stdin, Run would wait for the client to close it.
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(input, channel)
		input.Close()
	}()
	return cmd.Run()
}
