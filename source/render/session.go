package render

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubevet/kubevet/internal/parallel"
	"github.com/kubevet/kubevet/internal/worker"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/remote"
	"github.com/kubevet/kubevet/source/tree"
)

// Session is what all the rendering of one run shares. It is safe for concurrent use.
type Session struct {
	Limits manifest.Limits
	Pool   *worker.Pool
	// ChartTime is what one rendering of templates may take, and BuildTime one Kustomize build.
	ChartTime, BuildTime time.Duration
	// MostBytes, if set, bounds the text of all that is rendered.
	MostBytes int64
	// Remote is nil when nothing remote is at hand.
	Remote remote.Getter
	// HasPrevious is set when what is rendered will be judged as an update.
	HasPrevious bool

	// strict is set on a lenient session, which shares that one's memory.
	strict    *Session
	documents parallel.Memo[*tree.File, []*Document]
	pulled    parallel.Memo[remote.Ref, pulled]
	results   parallel.Memo[any, any]

	rendered atomic.Int64

	lock     sync.Mutex
	failures []error
}

// Lenient returns a session for an older version of the tree, in which what cannot be read or pulled is only left out.
func (s *Session) Lenient() *Session {
	return &Session{Limits: s.Limits, Pool: s.Pool, ChartTime: s.ChartTime, BuildTime: s.BuildTime, Remote: s.Remote, HasPrevious: s.HasPrevious, strict: s}
}

// IsLenient reports whether the session is from Lenient.
func (s *Session) IsLenient() bool { return s.strict != nil }

// Width is how many renderings are under way at once. Most of them wait, for a worker or for a download.
const Width = 16

// Target is what templates can see of the cluster.
type Target struct {
	// Version is Kubernetes', such as "1.37".
	Version string
	// BuiltIn and Custom list what is served, each as group/version and as group/version/Kind.
	BuiltIn, Custom []string
	// Namespace is for what names none.
	Namespace string
}

// Documents cuts a file into its documents.
func (s *Session) Documents(file *tree.File) []*Document {
	documents, _ := s.documents.Get(file, func() (documents []*Document, _ error) {
		for part := range manifest.Split(file.Name, file.Text, s.Limits) {
			documents = append(documents, FileDocument(file, part, s.Limits))
		}
		return documents, nil
	})
	return documents
}

// Once computes the value of a key once in a session. Each caller has a key type of its own.
func Once[V any](s *Session, key any, compute func() (V, error)) (V, error) {
	value, err := cmp.Or(s.strict, s).results.Get(key, func() (any, error) { return compute() })
	return value.(V), err
}

// ErrTooMuch is the error of a session that has rendered more than its MostBytes.
var ErrTooMuch = errors.New("too much has been rendered")

// Render runs a renderer's task once for each key, and counts the size of its result.
func Render[V any](s *Session, key any, size func(V) int, task func() (V, error)) (V, error) {
	shared := cmp.Or(s.strict, s)
	return Once(s, key, func() (result V, err error) {
		isOver := func(more int) bool {
			return shared.MostBytes > 0 && shared.rendered.Add(int64(more)) > shared.MostBytes
		}
		if isOver(0) {
			return result, ErrTooMuch
		}
		value, err := task()
		if err == nil && isOver(size(value)) {
			return result, ErrTooMuch
		}
		return value, err
	})
}

// Abort notes a failure that is not the input's. The run goes on, so that it can name every such failure, and then fails.
func (s *Session) Abort(err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !slices.ContainsFunc(s.failures, func(known error) bool { return known.Error() == err.Error() }) {
		s.failures = append(s.failures, err)
	}
}

// Err joins what Abort was given.
func (s *Session) Err() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return errors.Join(s.failures...)
}

// WorkerFailure is the finding for a task that gave no answer. Any cause but the input also aborts the run.
func (s *Session) WorkerFailure(err error, work, timeLimit string) finding.Finding {
	limit, isLimit := errors.AsType[*worker.LimitError](err)
	switch {
	case isLimit && limit.Memory > 0:
		return Errorf("%s was stopped at a limit, as %v", work, limit).WithOption(finding.RaiseLimit, "max-worker-memory")
	case isLimit:
		return Errorf("%s was stopped at a limit, as %v", work, limit).WithOption(finding.RaiseLimit, timeLimit)
	case !errors.Is(err, worker.ErrEnded):
		s.Abort(err)
	}
	return Errorf("%s failed: %v", work, err)
}

type pulled struct {
	tree     *tree.Tree
	resolved string
}

// Pull returns a remote source's files. If they are not at hand, it notes a skip at the entry that names them, and returns nil.
func (s *Session) Pull(ctx context.Context, ref remote.Ref, entry Field, out *Output) *tree.Tree {
	got, err := cmp.Or(s.strict, s).pulled.Get(ref, func() (pulled, error) {
		if s.Remote == nil {
			return pulled{}, remote.ErrNotPulled
		}
		content, err := s.Remote.Get(ctx, ref)
		if err != nil {
			return pulled{}, err
		}
		if _, isFile := ref.(remote.File); isFile {
			return pulled{tree: &tree.Tree{FS: content.Files, Foreign: true, Name: func(string) string { return ref.String() }}}, nil
		}
		return pulled{Foreign(content.Files, ref.String()), content.Resolved}, nil
	})
	if err != nil {
		if !errors.Is(err, remote.ErrNotPulled) && !s.IsLenient() {
			s.Abort(&PullError{entry.Where(ctx).Spot.Place(), err})
		}
		out.Skip(entry.Where(ctx), finding.NotPulled.Because("%s is not at hand", ref).WithOption(finding.Pull, ""))
		return nil
	}
	if got.resolved != "" {
		out.Resolved = append(out.Resolved, Resolution{ref.String(), got.resolved})
	}
	return got.tree
}

// Foreign is a tree of files that cannot be edited, whose names start with where they are from.
func Foreign(files fs.FS, from string) *tree.Tree {
	return &tree.Tree{FS: files, Foreign: true, Name: func(name string) string { return from + "/" + name }}
}

// PullError is a source that could not be had.
type PullError struct {
	Place finding.Place
	Err   error
}

func (e *PullError) Error() string { return e.Place.String() + ": " + e.Err.Error() }
func (e *PullError) Unwrap() error { return e.Err }
