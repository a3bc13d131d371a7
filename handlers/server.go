// Package handlers is the HTTP service. It translates requests and responses, and holds no rules.
package handlers

import (
	"cmp"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/cors"
	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"github.com/kubevet/kubevet/policy"
)

// Config is what an operator chooses. Zero values are the defaults.
type Config struct {
	Log zerolog.Logger
	// MaxBodyBytes holds before and after gzip, and for what a request's archives hold.
	MaxBodyBytes int64
	// MaxArchiveFiles is the most files in one archive.
	MaxArchiveFiles int
	// RequestTimeout is for a check, from when its body has arrived.
	RequestTimeout time.Duration
	// QueueTimeout is how long a request waits for room before it gets 503.
	QueueTimeout time.Duration
	// Token, if set, must be sent as a bearer token with each POST.
	Token string
	// CORSOrigins may call the service from a browser.
	CORSOrigins []string
}

// The defaults of Config.
const (
	DefaultMaxBodyBytes    = 32 << 20
	DefaultMaxArchiveFiles = 20_000
	DefaultRequestTimeout  = 30 * time.Second
	DefaultQueueTimeout    = 2 * time.Second
)

// Server is an http.Handler.
type Server struct {
	http.Handler
	config   Config
	checker  *policy.Checker
	contract *contract
	lanes    []*lane
	// workerSlots are the turns of the requests that run CEL or templates of their own.
	workerSlots *semaphore.Weighted
	metrics     *metrics
	draining    atomic.Bool
}

// New returns the service for a checker.
func New(checker *policy.Checker, config Config) *Server {
	config.MaxBodyBytes = cmp.Or(config.MaxBodyBytes, DefaultMaxBodyBytes)
	config.MaxArchiveFiles = cmp.Or(config.MaxArchiveFiles, DefaultMaxArchiveFiles)
	config.RequestTimeout = cmp.Or(config.RequestTimeout, DefaultRequestTimeout)
	config.QueueTimeout = cmp.Or(config.QueueTimeout, DefaultQueueTimeout)
	s := &Server{config: config, checker: checker, contract: loadContract(), lanes: newLanes(config.MaxBodyBytes), metrics: newMetrics(checker)}
	s.workerSlots = semaphore.NewWeighted(2 * int64(runtime.GOMAXPROCS(0)))

	router := chi.NewRouter()
	router.Use(s.observe, middleware.GetHead)
	if len(config.CORSOrigins) > 0 {
		router.Use(cors.Handler(cors.Options{
			AllowedOrigins: config.CORSOrigins, AllowedHeaders: []string{"Authorization", "Content-Type", "Content-Encoding", requestIDHeader},
			ExposedHeaders: []string{"Retry-After", requestIDHeader},
		}))
	}
	for path, work := range map[string]work{
		"/validate":             s.check(policy.Validate),
		"/validate/pod":         s.check(policy.ValidatePods),
		"/validate/vpa":         s.check(policy.ValidateVPAs),
		"/validate/log-options": s.check(policy.ValidateLogOptions),
		"/validate/update":      s.update,
		"/qos":                  s.check(policy.ExplainQoS),
		"/sanitize":             s.sanitize,
	} {
		router.Method(http.MethodPost, path, s.receive(path, work))
	}
	s.routeService(router)
	routePage(router)
	router.NotFound(handler(notFound).ServeHTTP)
	router.MethodNotAllowed(wrongMethod(router).ServeHTTP)
	s.Handler = router
	return s
}

// Drain makes /readyz fail, and asks clients to close their connections. Requests are still served.
func (s *Server) Drain() { s.draining.Store(true) }
