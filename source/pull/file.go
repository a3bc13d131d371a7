package pull

import (
	"context"
	"errors"

	"github.com/kubevet/kubevet/source/remote"
)

func (c *Cache) fetchFile(ctx context.Context, ref remote.File) (entry, error) {
	address, login, err := parseURL(ref.URL, "https", "http")
	if err != nil {
		return entry{}, err
	}
	data, err := download(ctx, c.network.client(login, c.limits.file), address, nil)
	if ref.Optional && errors.Is(err, remote.ErrNotFound) {
		return entry{header: header{NotFound: true}}, nil
	}
	return entry{payload: data}, err
}

// checkOptionalFile returns why a file that may be absent cannot be asked for. It is nil for any other ref.
func (c *Cache) checkOptionalFile(ref remote.Ref) error {
	file, isFile := ref.(remote.File)
	if !isFile || !file.Optional {
		return nil
	}
	address, _, err := parseURL(file.URL, "https", "http")
	if err != nil {
		return err
	}
	return c.network.allowed.check(address.Hostname(), portOf(address))
}
