package pull

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"github.com/kubevet/kubevet/source/archive"
	"github.com/kubevet/kubevet/source/remote"
)

// gitServer is the git-upload-pack of one repository, over HTTP or SSH.
// go-git's own transports dial for themselves, and so would pass by the rules for hosts, sizes and credentials.
type gitServer interface {
	// advertise returns the list of refs and capabilities.
	advertise(ctx context.Context) ([]byte, error)
	// upload returns the answer to a request for a pack.
	upload(ctx context.Context, request []byte) ([]byte, error)
}

func (c *Cache) fetchGit(ctx context.Context, ref remote.Git, previous entry) (entry, error) {
	server, err := c.gitServer(ref.URL)
	if err != nil {
		return entry{}, err
	}
	refs, err := listRefs(ctx, server)
	if err != nil {
		return entry{}, err
	}
	chosen, err := refs.choose(ref)
	if err != nil {
		return entry{}, err
	}
	fetched := entry{header: header{ID: chosen.commit, Resolved: chosen.resolved, Pinned: chosen.pinned}}
	if chosen.commit == previous.ID {
		fetched.payload = previous.payload
		return fetched, nil
	}

	pack, err := fetchPack(ctx, server, refs.Capabilities, chosen)
	if err != nil {
		return entry{}, err
	}
	tree, err := checkOut(pack, chosen.commit, c.limits.tree)
	if err != nil {
		return entry{}, err
	}
	var packed bytes.Buffer
	err = archive.Write(&packed, tree)
	fetched.payload = packed.Bytes()
	return fetched, err
}

func (c *Cache) gitServer(text string) (gitServer, error) {
	if address, ok := parseSSH(text); ok {
		return &sshServer{network: c.network, address: address, limit: c.limits.download}, nil
	}
	address, login, err := parseURL(text, "https", "http")
	if err != nil {
		return nil, fmt.Errorf("%w: a git repository needs a valid HTTPS, HTTP or SSH URL", ErrBadURL)
	}
	return &httpServer{network: c.network, address: address, login: login, limit: c.limits.download}, nil
}

func listRefs(ctx context.Context, server gitServer) (advertised, error) {
	data, err := server.advertise(ctx)
	if err != nil {
		return advertised{}, err
	}
	refs := packp.NewAdvRefs()
	err = refs.Decode(bytes.NewReader(data))
	if err != nil && !errors.Is(err, packp.ErrEmptyAdvRefs) {
		return advertised{}, fmt.Errorf("list the refs: %w", err)
	}
	return advertised{refs}, nil
}

func fetchPack(ctx context.Context, server gitServer, offered *capability.List, chosen target) ([]byte, error) {
	request := packp.NewUploadPackRequestFromCapabilities(offered)
	request.Capabilities.Delete(capability.ThinPack)
	request.Wants = chosen.wants
	if !chosen.needsHistory && offered.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(1)
		if err := request.Capabilities.Set(capability.Shallow); err != nil {
			return nil, err
		}
	}
	var encoded bytes.Buffer
	if err := request.UploadRequest.Encode(&encoded); err != nil {
		return nil, err
	}
	if err := pktline.NewEncoder(&encoded).EncodeString("done\n"); err != nil {
		return nil, err
	}

	data, err := server.upload(ctx, encoded.Bytes())
	if err != nil {
		return nil, err
	}
	pack, err := packInAnswer(request, data)
	if err != nil {
		return nil, fmt.Errorf("fetch commit %s: %w", chosen.commit, err)
	}
	return pack, nil
}

func packInAnswer(request *packp.UploadPackRequest, data []byte) ([]byte, error) {
	response := packp.NewUploadPackResponse(request)
	if err := response.Decode(io.NopCloser(bytes.NewReader(data))); err != nil {
		return nil, err
	}
	// On a side band, the pack is mixed with the server's messages.
	if request.Capabilities.Supports(capability.Sideband64k) || request.Capabilities.Supports(capability.Sideband) {
		return io.ReadAll(sideband.NewDemuxer(sideband.Sideband64k, response))
	}
	return io.ReadAll(response)
}
