package handlers

import (
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/kubevet/kubevet"
	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/build"
	"github.com/kubevet/kubevet/internal/report"
)

// routeService adds the endpoints that tell of the server itself. They need no token and no room.
func (s *Server) routeService(router chi.Router) {
	ok := fixed("text/plain; charset=utf-8", []byte("ok\n"))
	router.Method(http.MethodGet, "/healthz", ok)
	router.Method(http.MethodGet, "/readyz", handler(func(w http.ResponseWriter, r *http.Request) error {
		if s.draining.Load() {
			return refuse(http.StatusServiceUnavailable, "the server is stopping")
		}
		return ok(w, r)
	}))
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	router.Method(http.MethodGet, "/openapi.yaml", fixed("application/yaml", kubevet.Contract))
	router.Method(http.MethodGet, "/rules", asJSON(report.Rules()))
	router.Method(http.MethodGet, "/version", asJSON(api.Version{
		Version: build.Version(), KubernetesVersion: s.checker.KubernetesVersion(), KubernetesVersions: s.checker.KubernetesVersions(),
		KubernetesLibrary: build.KubernetesLibrary(), PodSecurity: s.checker.PodSecurity(), MaxBodyBytes: s.config.MaxBodyBytes,
	}))
}

func fixed(contentType string, body []byte) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Content-Type", contentType)
		_, err := w.Write(body)
		return err
	}
}

func asJSON(value any) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		return writeJSON(w, http.StatusOK, value)
	}
}
