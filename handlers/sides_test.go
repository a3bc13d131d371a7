package handlers

import (
	"net/http"
	"strings"
	"testing"
)

func TestAnUpdateTakesBothSidesAsJSON(t *testing.T) {
	const (
		blue  = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "immutable": true, "data": {"mode": "blue"}}`
		green = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "immutable": true, "data": {"mode": "green"}}`
	)
	s := newServer(t, Config{})
	for _, tt := range []struct {
		name, body string
		want       int
	}{
		{"no change passes", `{"previous": ` + blue + `, "current": ` + blue + `}`, http.StatusOK},
		{"a change to what is immutable fails", `{"previous": ` + blue + `, "current": ` + green + `}`, http.StatusUnprocessableEntity},
		{"one side is not enough", `{"current": ` + green + `}`, http.StatusBadRequest},
		{"a misspelt side is refused", `{"previus": ` + blue + `, "current": ` + green + `}`, http.StatusBadRequest},
		{"a third key is refused", `{"previous": ` + blue + `, "current": ` + blue + `, "context": {}}`, http.StatusBadRequest},
		{"a previous side of null is refused", `{"previous": null, "current": ` + green + `}`, http.StatusBadRequest},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := send(t, s, http.MethodPost, "/validate/update", strings.NewReader(tt.body)); got.Code != tt.want {
				t.Errorf("got %d, want %d: %s", got.Code, tt.want, got.Body)
			}
		})
	}
}
