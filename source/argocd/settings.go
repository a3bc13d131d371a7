package argocd

import (
	"bytes"

	"github.com/kubevet/kubevet/internal/lazy"
)

// Settings are those of Argo CD itself that change what it renders. The zero value has the defaults.
type Settings struct {
	// LoadsAnyFile lets a kustomization read files outside its own folder.
	LoadsAnyFile bool
	// NewFileGlobbing keeps a star of the git files generator within one folder.
	NewFileGlobbing bool
}

var (
	anyFileSetting  = lazy.Regexp(`(?m)^[^#\n]*[bB]uildOptions\W+(?:[^#\n]*\s)?--load[-_]restrictor\W+(LoadRestrictionsNone|none)`)
	globbingSetting = lazy.Regexp(`(?m)^[^#\n]*enable\.new\.git\.file\.globbing\W+true`)
)

// Learn looks for settings in a file. It goes by the text, since they may stand in a ConfigMap, a patch,
// the values of Argo CD's chart or its operator's resource.
func (s *Settings) Learn(text []byte) {
	s.LoadsAnyFile = s.LoadsAnyFile || bytes.Contains(text, []byte("restrictor")) && anyFileSetting().Match(text)
	s.NewFileGlobbing = s.NewFileGlobbing || bytes.Contains(text, []byte("globbing")) && globbingSetting().Match(text)
}
