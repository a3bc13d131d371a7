package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/net/netutil"

	"github.com/kubevet/kubevet/handlers"
	"github.com/kubevet/kubevet/internal/build"
	"github.com/kubevet/kubevet/internal/heap"
	"github.com/kubevet/kubevet/internal/server"
	"github.com/kubevet/kubevet/policy"
)

const defaultAddress = "127.0.0.1:8080"

type serveFlags struct {
	coreFlags
	service                     handlers.Config
	sources                     sourceFlags
	context                     []string
	listen, logLevel, tokenFile string
	certFile, keyFile           string
	drainDelay                  time.Duration
	maxConnections              int
}

func serveCommand() *cobra.Command {
	f := serveFlags{logLevel: "info"}
	command := &cobra.Command{Use: "serve", Short: "Run the HTTP service and the web page", Args: cobra.NoArgs, RunE: f.run}
	limits := policy.DefaultLimits
	limits.WorkerMemory, limits.RenderedBytes = 256<<20, 64<<20
	f.register(command, limits)
	f.sources.register(command, f.ownOnly, false)
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", defaultAddress, "the `address` to listen on")
	flags.StringArrayVar(&f.context, "context", nil, "a `path` with objects that exist in the cluster, such as CRDs; may be repeated")
	addChoice(command, &f.config.PodSecurity, "pod-security", "", "a level to enforce in every request", "privileged", "baseline", "restricted")
	addChoice(command, &f.logLevel, "log-level", "", "the least that is logged", "debug", "info", "error")
	flags.Int64Var(&f.service.MaxBodyBytes, "max-body-bytes", handlers.DefaultMaxBodyBytes, "largest body, as sent and once unpacked")
	flags.IntVar(&f.service.MaxArchiveFiles, "max-archive-files", handlers.DefaultMaxArchiveFiles, "most files in an archive")
	flags.StringSliceVar(&f.config.Targets, "targets", nil, "the only Kubernetes `versions` that a request may name (default all)")
	flags.IntVar(&f.maxConnections, "max-connections", 2048, "most open connections; more wait to be accepted")
	flags.DurationVar(&f.service.RequestTimeout, "request-timeout", handlers.DefaultRequestTimeout, "time for a body to arrive, and again for its check")
	flags.DurationVar(&f.service.QueueTimeout, "queue-timeout", handlers.DefaultQueueTimeout, "how long a request waits for room before it gets 503")
	flags.DurationVar(&f.drainDelay, "drain-delay", 0, "how long to go on serving after SIGTERM, while /readyz fails")
	flags.StringSliceVar(&f.service.CORSOrigins, "cors-origin", nil, "`origins` whose pages may call the service")
	flags.StringVar(&f.tokenFile, "token-file", "", "a `file` with the bearer token that each POST must send")
	flags.StringVar(&f.certFile, "tls-cert-file", "", "serve HTTPS with this certificate `file`")
	flags.StringVar(&f.keyFile, "tls-key-file", "", "the certificate's key `file`")
	command.MarkFlagsRequiredTogether("tls-cert-file", "tls-key-file")
	return command
}

func (f *serveFlags) run(command *cobra.Command, _ []string) (err error) {
	if f.service.MaxBodyBytes <= 0 || f.service.MaxArchiveFiles <= 0 || f.maxConnections <= 0 || f.service.RequestTimeout <= 0 || f.service.QueueTimeout <= 0 {
		return errors.New("limits and timeouts must be above zero")
	}
	level, _ := zerolog.ParseLevel(f.logLevel) // the flag takes only known ones
	lines := &batchedLog{out: bufio.NewWriterSize(command.ErrOrStderr(), 64<<10)}
	defer lines.flush()
	logger := zerolog.New(lines).Level(level).With().Timestamp().Logger()
	f.service.Log, f.reader.Stdin = logger, command.InOrStdin()
	// The rest of the container's memory is for the workers, and for the program's own code.
	memoryLimit, _ := memlimit.Set(memlimit.WithRatio(0.375)) // outside a container there is no limit
	if f.service.Token, err = readToken(f.tokenFile); err != nil {
		return err
	}
	checker, err := f.serverChecker()
	if err != nil {
		return err
	}
	service := handlers.New(checker, f.service)
	heap.ForServer()
	timeout := f.service.RequestTimeout
	httpServer := &http.Server{
		Handler: service, ErrorLog: log.New(logger, "", 0), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: min(timeout, 10*time.Second), ReadTimeout: timeout, WriteTimeout: 3 * timeout, IdleTimeout: 2 * time.Minute,
	}
	listener, url, err := f.open()
	if err != nil {
		return err
	}
	stopping, restoreSignals := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	logger.Info().Str("url", url).Str("version", build.Version()).Str("kubernetesVersion", checker.KubernetesVersion()).
		Int64("memoryLimit", memoryLimit).Msg("listening")
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve: %w", err)
	case <-stopping.Done():
	}
	// A second signal ends the process at once.
	restoreSignals()
	logger.Info().Msg("draining")
	service.Drain()
	time.Sleep(f.drainDelay)
	ctx, cancel := context.WithTimeout(context.Background(), httpServer.WriteTimeout)
	defer cancel()
	return httpServer.Shutdown(ctx)
}

func (f *serveFlags) serverChecker() (*policy.Checker, error) {
	existing, err := f.reader.Read(f.context)
	if err != nil {
		return nil, err
	}
	f.config.Context, f.config.ContextTree = existing.Streams, f.reader.Tree(&f.reader.FS, existing.Layout)
	// Of several versions, the first is the default, and the others are all that a request may name.
	if versions := strings.Split(f.config.KubernetesVersion, ","); len(versions) > 1 {
		f.config.Targets = append(f.config.Targets, versions...)
	}
	if err := f.sources.configure(&f.config); err != nil {
		return nil, err
	}
	return f.checker()
}

func (f *serveFlags) open() (listener net.Listener, url string, err error) {
	var certificate tls.Certificate
	if f.certFile != "" {
		if certificate, err = tls.LoadX509KeyPair(f.certFile, f.keyFile); err != nil {
			return nil, "", fmt.Errorf("load the TLS certificate: %w", err)
		}
	}
	if listener, err = net.Listen("tcp", f.listen); err != nil {
		return nil, "", fmt.Errorf("%w (choose another address with --listen)", err)
	}
	if listener = netutil.LimitListener(listener, f.maxConnections); f.certFile == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), "https://" + listener.Addr().String(), nil
}

func healthCommand() *cobra.Command {
	var client server.Client
	command := &cobra.Command{
		Use: "health", Short: "Exit 0 if a server is ready, for containers that have no shell", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(command.Context(), 3*time.Second)
			defer cancel()
			// Docker takes 1 as unhealthy, and reserves 2.
			if err := client.Ready(ctx); err != nil {
				fmt.Fprintln(command.ErrOrStderr(), "kubevet:", err)
				return errFailed
			}
			return nil
		},
	}
	command.Flags().StringVar(&client.URL, "server", "http://"+defaultAddress, "the server's `URL`")
	new(settingsFlags).register(command)
	return command
}
