package source

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/source/argocd"
	"github.com/kubevet/kubevet/source/flux"
	"github.com/kubevet/kubevet/source/render"
	"github.com/kubevet/kubevet/source/tree"
)

// survey is what the files say of Flux and Argo CD as they stand, before anything is rendered.
type survey struct {
	// hasDeployers has the files that do, and holders are those of them that no kustomization or chart reads.
	hasDeployers map[*tree.File]bool
	holders      []*File
	// named has, for each folder that a deployer names, the files that do.
	named map[string][]*tree.File
	// paths are those folders as the deployers write them.
	paths []string
	// switchedOff has the paths that a kustomization lists in a comment.
	switchedOff map[string]bool

	argoSettings func() argocd.Settings
	argoPaths    argocd.Paths
	fluxSources  func() *flux.Objects
}

func holds(file *tree.File, text string) bool { return bytes.Contains(file.Text, []byte(text)) }

// mayHoldDeployer goes by the text alone.
func mayHoldDeployer(file *tree.File) bool {
	// A search is far quicker for words that start with a rare letter.
	if !holds(file, "xcd.io/") && !holds(file, "j.io/") {
		return false
	}
	isFlux := holds(file, "kustomize.toolkit"+flux.GroupSuffix+"/") || holds(file, "helm.toolkit"+flux.GroupSuffix+"/")
	return isFlux || holds(file, argocd.APIVersion) && holds(file, "Application")
}

var commentedEntry = lazy.Regexp(`(?m)^\s*#+\s*-\s+(?:path:\s+)?["']?([^\s"']+)`)

func (in *Input) newSurvey() *survey {
	s := &survey{
		hasDeployers: map[*tree.File]bool{}, named: map[string][]*tree.File{}, switchedOff: map[string]bool{},
		argoPaths: argocd.Paths{}, argoSettings: sync.OnceValue(in.findArgoSettings), fluxSources: sync.OnceValue(in.findFluxSources),
	}
	for _, file := range in.files {
		if file.err != nil {
			continue
		}
		s.hasDeployers[file.File] = mayHoldDeployer(file.File) && in.noteDeployers(s, file)
		if s.hasDeployers[file.File] && !in.included[file.File] {
			s.holders = append(s.holders, file)
		}
	}
	for folder, k := range in.kustomizations {
		for _, entry := range commentedEntry().FindAllSubmatch(k.file.Text, -1) {
			s.switchedOff[path.Join(folder, string(entry[1]))] = true
		}
	}
	return s
}

func (in *Input) noteDeployers(s *survey, file *File) (hasDeployer bool) {
	note := func(folder string) {
		if checkout, found := in.tree.Checkout(file.Found.Path, "", []string{folder}); found {
			if !slices.Contains(s.paths, folder) {
				s.paths = append(s.paths, folder)
			}
			folder = path.Join(checkout, folder)
			s.named[folder] = append(s.named[folder], file.File)
		}
	}
	for _, object := range objectsIn(in.session.Documents(file.File), flux.GroupSuffix+"/", argocd.APIVersion) {
		switch {
		case flux.IsKustomization(object):
			note(object.String("spec.path"))
		case argocd.IsApplication(object):
			s.argoPaths.Add(object)
			for _, source := range argocd.Sources(object) {
				note(source.String("path"))
			}
		case !flux.IsHelmRelease(object) && !argocd.IsApplicationSet(object):
			continue
		}
		hasDeployer = true
	}
	return hasDeployer
}

// objectsIn parses the documents that hold one of the words, but no CRD: those are large, and name many groups.
func objectsIn(documents []*render.Document, words ...string) (objects []render.Field) {
	for _, document := range documents {
		if !document.MayHold("openAPIV3Schema") || !document.MayHold("CustomResourceDefinition") {
			objects = slices.AppendSeq(objects, document.Objects(words...))
		}
	}
	return objects
}

func (in *Input) findArgoSettings() (settings argocd.Settings) {
	for _, file := range in.files {
		if file.err == nil {
			settings.Learn(file.Text)
		}
	}
	return settings
}

// findFluxSources also looks around the input, since a release that is checked alone has its source somewhere else.
func (in *Input) findFluxSources() *flux.Objects {
	sources := &flux.Objects{}
	add := func(file *tree.File) {
		if holds(file, flux.GroupSuffix) {
			sources.AddSources(&render.Unit{Path: file.Path, Output: render.Output{Documents: in.session.Documents(file)}})
		}
	}
	for _, file := range in.surroundings() {
		add(file)
	}
	// The input's own come last, and so win.
	for _, file := range in.files {
		if file.err == nil {
			add(file.File)
		}
	}
	return sources
}

// surroundings are the manifests outside the input: those of its repository, or with none those beside a named file.
// The nearest come last.
func (in *Input) surroundings() (files []*tree.File) {
	view, searched := in.tree.View(), map[string]bool{}
	ignored := tree.NewIgnore(view, ".gitignore", "", "")
	isRepository := len(in.tree.Remotes) > 0
	leave := func(name string, isDir bool) bool {
		if isDir {
			return !isRepository || strings.HasPrefix(path.Base(name), ".") || ignored.Matches(name, true)
		}
		return !tree.MayBeManifest(name) || in.tree.Covers(name)
	}
	for _, argument := range in.tree.Paths {
		folder := path.Dir(argument)
		if isDir, _ := view.IsDir(argument); isRepository {
			folder = in.tree.RootOf(argument)
		} else if isDir {
			continue
		}
		if folder == "" || searched[folder] || in.tree.Covers(folder) {
			continue
		}
		searched[folder] = true
		names := tree.Files(view, folder, leave)
		slices.SortStableFunc(names, func(a, b string) int { return nearness(a, argument) - nearness(b, argument) })
		for _, name := range names {
			if file, err := view.Open(name); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// nearness is the length of the innermost folder that holds both paths.
func nearness(a, b string) int {
	for !tree.Within(b, a) {
		a = path.Dir(a)
	}
	return len(a)
}
