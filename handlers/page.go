package handlers

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/kubevet/kubevet/web"
)

// routePage adds the page and the API reference. They need no token: the page asks for it.
func routePage(router chi.Router) {
	router.Get("/", web.Page)
	router.Get("/docs", web.Docs)
	router.Get("/docs/", func(w http.ResponseWriter, _ *http.Request) {
		// The address is relative, so that it holds behind a proxy that adds a prefix.
		w.Header().Set("Location", "../docs")
		w.WriteHeader(http.StatusMovedPermanently)
	})
	assets := web.Assets()
	router.Method(http.MethodGet, "/assets/{name}", handler(func(w http.ResponseWriter, r *http.Request) error {
		asset, found := assets[chi.URLParam(r, "name")]
		if !found {
			return notFound(w, r)
		}
		asset.ServeHTTP(w, r)
		return nil
	}))
}
