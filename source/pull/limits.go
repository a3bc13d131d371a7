package pull

import (
	"fmt"
	"io"

	"github.com/kubevet/kubevet/source/archive"
)

// limits bound what one ref can cost.
type limits struct {
	file     int64 // the bytes of a remote.File or a Helm index
	download int64 // the bytes of any other answer: a chart, a layer or a git pack
	chart    archive.Limits
	tree     archive.Limits // of an artifact or a commit
}

var defaultLimits = limits{
	file:     64 << 20,
	download: 256 << 20,
	chart:    archive.Limits{Files: 200_000, Bytes: 100 << 20}, // as many bytes as Helm takes
	tree:     archive.Limits{Files: 200_000, Bytes: 512 << 20},
}

// readAnswer reads all that a host sends, up to a limit.
func readAnswer(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, &passingError{err: fmt.Errorf("the answer was cut off: %w", err)}
	}
	if int64(len(data)) > limit {
		return nil, answerTooLarge(limit)
	}
	return data, nil
}

func answerTooLarge(limit int64) error {
	return fmt.Errorf("%w: the answer has more than %d bytes", archive.ErrTooLarge, limit)
}
