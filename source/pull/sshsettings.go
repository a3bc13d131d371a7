package pull

import (
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/skeema/knownhosts"
	sshagent "github.com/xanzy/ssh-agent"
	"golang.org/x/crypto/ssh"
)

var errHostKey = errors.New("the host's key is not trusted")

// sshConfig trusts the user's known hosts, and offers the agent's keys and then the default key files.
func sshConfig(user, hostPort string) (config *ssh.ClientConfig, closeAgent func(), err error) {
	known, err := knownHosts()
	if err != nil {
		return nil, nil, fmt.Errorf("read known_hosts: %w", err)
	}
	// A host has keys of several types, and must be asked for one that is known.
	algorithms := known.HostKeyAlgorithms(hostPort)
	if len(algorithms) == 0 {
		return nil, nil, fmt.Errorf("%w: %s is not in known_hosts", errHostKey, knownhosts.Normalize(hostPort))
	}
	checkKey := func(host string, address net.Addr, key ssh.PublicKey) error {
		if known.HostKeyCallback()(host, address, key) != nil {
			return fmt.Errorf("%w: it differs from the one in known_hosts, or is revoked", errHostKey)
		}
		return nil
	}

	keys, closeAgent := agentKeys()
	config = &ssh.ClientConfig{
		User:              user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(append(keys, defaultKeys()...)...)},
		HostKeyCallback:   checkKey,
		HostKeyAlgorithms: algorithms,
	}
	return config, closeAgent, nil
}

func knownHosts() (*knownhosts.HostKeyDB, error) {
	var files []string
	for _, path := range []string{homePath(".ssh", "known_hosts"), "/etc/ssh/ssh_known_hosts"} {
		if _, err := os.Stat(path); err == nil {
			files = append(files, path)
		}
	}
	return knownhosts.NewDB(files...)
}

// agentKeys returns no keys if there is no agent. The keys sign through the agent until it is closed.
func agentKeys() (keys []ssh.Signer, closeAgent func()) {
	agent, conn, err := sshagent.New()
	if err != nil {
		return nil, func() {}
	}
	keys, _ = agent.Signers()
	return keys, func() {
		if conn != nil { // nil on Windows
			conn.Close()
		}
	}
}

// defaultKeys leaves out a key that has a passphrase, since nobody is asked for one.
func defaultKeys() []ssh.Signer {
	var keys []ssh.Signer
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		text, err := os.ReadFile(homePath(".ssh", name))
		if err != nil {
			continue
		}
		if key, err := ssh.ParsePrivateKey(text); err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}
