package pull

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	attempts = 4
	maxPause = 30 * time.Second
)

// passingError is a failure that may be gone at the next attempt.
type passingError struct {
	err   error
	pause time.Duration // that the host asked for
}

func (e *passingError) Error() string { return e.err.Error() }
func (e *passingError) Unwrap() error { return e.err }

// retry repeats try while it gives a *passingError.
func (n *network) retry(ctx context.Context, try func() error) error {
	pause := n.firstPause
	for attempt := 1; ; attempt++ {
		err := try()
		passing, isPassing := errors.AsType[*passingError](err)
		if !isPassing || ctx.Err() != nil {
			return err
		}
		if attempt == attempts {
			if dial, ok := errors.AsType[*dialError](err); ok {
				n.unreachable.Store(dial.address, dial.err)
			}
			return fmt.Errorf("%w (tried %d times)", passing.err, attempts)
		}

		// The jitter keeps parallel pulls from coming back all at once.
		jitter := rand.N(pause/4 + 1)
		select {
		case <-time.After(min(max(pause, passing.pause), maxPause) + jitter):
		case <-ctx.Done():
			return ctx.Err()
		}
		pause *= 2
	}
}

// connectionError classifies a failure to get any answer.
func connectionError(err error) error {
	dial, isDial := errors.AsType[*dialError](err)
	_, isBadCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	if (isDial && dial.final) || isBadCertificate || isNotTLS {
		return err
	}
	return &passingError{err: err}
}

// busyError returns a *passingError if an answer says to come back later, and otherwise nil.
func busyError(response *http.Response) error {
	switch response.StatusCode {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return &passingError{
			err:   statusError(response.Request.URL.Host, response.StatusCode),
			pause: retryAfter(response.Header.Get("Retry-After")),
		}
	}
	return nil
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
