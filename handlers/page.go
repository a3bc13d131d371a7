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
