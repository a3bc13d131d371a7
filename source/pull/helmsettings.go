package pull

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"go.yaml.in/yaml/v3"
)

// savedRepository is what "helm repo add" writes to repositories.yaml.
type savedRepository struct {
	URL      string `yaml:"url"`
	Username string `yaml:"username"`
	Password string `yaml:"password"`
	CAFile   string `yaml:"caFile"`
	CertFile string `yaml:"certFile"`
	KeyFile  string `yaml:"keyFile"`
	Insecure bool   `yaml:"insecure_skip_tls_verify"`
}

// withHelmSettings adds what the user has saved for a repository to its login. A user in the URL wins.
func (n *network) withHelmSettings(address *url.URL, base login) (login, error) {
	saved, err := findSavedRepository(address)
	if err != nil {
		return login{}, err
	}
	if base.user == nil && saved.Username != "" {
		base.user = url.UserPassword(saved.Username, saved.Password)
	}
	if saved.CAFile == "" && saved.CertFile == "" && !saved.Insecure {
		return base, nil
	}
	base.tls = n.http.Clone()
	base.tls.TLSClientConfig, err = saved.tlsConfig()
	return base, err
}

// findSavedRepository returns the zero value for a repository that was never added.
func findSavedRepository(address *url.URL) (savedRepository, error) {
	path := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmConfigPath("repositories.yaml"))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return savedRepository{}, nil
	}
	if err != nil {
		return savedRepository{}, err
	}
	var file struct {
		Repositories []savedRepository `yaml:"repositories"`
	}
	// The parser's message can quote a password.
	if yaml.Unmarshal(data, &file) != nil {
		return savedRepository{}, fmt.Errorf("%s is not a valid list of Helm repositories", path)
	}

	for _, saved := range file.Repositories {
		savedAddress, inURL, err := parseURL(saved.URL, "https", "http")
		if err != nil || originOf(savedAddress) != originOf(address) {
			continue
		}
		if strings.Trim(savedAddress.Path, "/") != strings.Trim(address.Path, "/") {
			continue
		}
		if saved.Username == "" && inURL.user != nil {
			saved.Username = inURL.user.Username()
			saved.Password, _ = inURL.user.Password()
		}
		return saved, nil
	}
	return savedRepository{}, nil
}

func (s savedRepository) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: s.Insecure}
	if s.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("read the client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if s.CAFile != "" {
		authorities, err := os.ReadFile(s.CAFile)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate", s.CAFile)
		}
	}
	return config, nil
}

// helmConfigPath mirrors helmpath.ConfigPath. With no home folder it gives "", and never a path in the working folder.
func helmConfigPath(name string) string {
	if dir := os.Getenv("HELM_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, name)
	}
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "helm", name)
	}
	if runtime.GOOS == "darwin" {
		return homePath("Library", "Preferences", "helm", name)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "helm", name)
}

// homePath returns a path in the user's home folder, or "" if there is none.
func homePath(names ...string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, filepath.Join(names...))
}
