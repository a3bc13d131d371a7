package pull

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// registryLogins finds what "helm registry login" or "docker login" has saved. It asks a helper once for each registry.
type registryLogins struct {
	found  once[string, auth.Credential]
	tokens auth.Cache
}

func newRegistryLogins() *registryLogins {
	return &registryLogins{tokens: auth.NewCache()}
}

func (r *registryLogins) credential(ctx context.Context, host string) (auth.Credential, error) {
	return r.found.do(ctx, host, func() (auth.Credential, error) {
		for _, path := range registryConfigs() {
			credential, err := savedCredential(ctx, path, host)
			if err != nil {
				// The cause can quote the login.
				return auth.EmptyCredential, fmt.Errorf("cannot get the login for %s from %s or its credential helper", host, path)
			}
			if credential != auth.EmptyCredential {
				return credential, nil
			}
		}
		return auth.EmptyCredential, nil
	})
}

// registryConfigs returns Helm's file, and then Docker's.
func registryConfigs() []string {
	helm := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmConfigPath(filepath.Join("registry", "config.json")))
	if dir := os.Getenv("DOCKER_CONFIG"); dir != "" {
		return []string{helm, filepath.Join(dir, "config.json")}
	}
	return []string{helm, homePath(".docker", "config.json")}
}

func savedCredential(ctx context.Context, path, host string) (auth.Credential, error) {
	saved, err := credentials.NewStore(path, credentials.StoreOptions{})
	if err != nil {
		return auth.EmptyCredential, err
	}
	return credentials.Credential(saved)(ctx, host)
}
