// Package redact keeps the values of Secrets out of what is shown: excerpts, messages and diffs.
package redact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
)

// hidden stands for each masked byte, so that offsets hold. Text never has one, since the reader refuses it.
const hidden = 0

// Mask knows which parts of one document are secret.
type Mask struct {
	// text has the secrets hidden. It is nil when the document may hold some, and cannot be parsed to tell which.
	text   []byte
	secret map[*manifest.Node]bool
	// Values and keys are the texts of the secret nodes.
	Values Values
	keys   []string
}

// New looks for Secrets in a document, at any depth.
func New(tree *manifest.Tree) *Mask {
	m := &Mask{text: tree.Document.Text}
	// A stray separator may have cut this document from a Secret.
	followsSecret := tree.Above() != nil && mayBeSecret(tree.Above())
	if tree.Root == nil {
		if mayBeSecret(m.text) || followsSecret && !startsObject(m.text) {
			m.text = nil
		}
		return m
	}
	tree.Root.Walk(func(n *manifest.Node) {
		if n.IsSecret() {
			m.markSecret(n, "")
		}
	})
	if followsSecret {
		m.markSecret(tree.Root, "data")
	}
	if m.secret != nil {
		m.hideMarked(tree.Root)
	}
	return m
}

// IsPublicField reports whether a field of a Secret only says which Secret it is.
func IsPublicField(path finding.Path) bool {
	switch path {
	case "apiVersion", "kind", "type", "immutable", "metadata.name", "metadata.generateName", "metadata.namespace":
		return true
	}
	return false
}

// Hides reports whether the node is a secret, wherever an alias may have carried it.
func (m *Mask) Hides(n *manifest.Node) bool { return m.secret[n.Resolved()] }

func (m *Mask) mark(n *manifest.Node) { m.secret[n.Resolved()] = true }

// markSecret hides every value of a Secret but the public ones. A value that is indented wrongly
// can land anywhere, and last-applied-configuration repeats them all.
func (m *Mask) markSecret(n *manifest.Node, path finding.Path) {
	if m.secret == nil {
		m.secret = map[*manifest.Node]bool{}
	}
	n = n.Resolved()
	switch n.Kind {
	case manifest.List:
		for _, item := range n.Children {
			m.markSecret(item, path.Key(""))
		}
	case manifest.Map:
		for key, value := range manifest.Pairs(n.Children) {
			if isStrayValue(path, n, value) {
				m.mark(key)
			}
			m.markSecret(value, path.Step(key.Name()))
		}
	default:
		if !IsPublicField(path) {
			m.mark(n)
		}
	}
}

// isStrayValue reports whether a key of the map at path may be a value, as in {password:x} or password: {x}.
func isStrayValue(path finding.Path, parent, value *manifest.Node) bool {
	steps, hasNoValue := path.Steps(), value.Start == value.End
	inData := len(steps) > 0 && steps[0] != "metadata" && strings.Contains(strings.ToLower(steps[0]), "data")
	// No map belongs below a label or an annotation, as none does below a value.
	isTooDeep := inData && len(steps) > 1 || len(steps) > 2 && (steps[1] == "labels" || steps[1] == "annotations")
	return isTooDeep || hasNoValue && (inData || parent.Flow)
}

func (m *Mask) hideMarked(root *manifest.Node) {
	m.text = slices.Clone(m.text)
	keys := map[*manifest.Node]bool{}
	done := 0
	root.Walk(func(n *manifest.Node) {
		for key := range manifest.Pairs(n.Entries) {
			if m.Hides(key) && key.Name() != "" {
				m.keys, keys[key] = append(m.keys, key.Name()), true
			}
		}
		if n.IsCollection() || n.Start < done {
			return
		}
		hideComments(m.text[done:n.Start])
		done = n.End
		if m.secret[n] {
			hide(bytes.Trim(m.text[n.Start:n.End], `"'`))
		}
		if m.secret[n] && n.IsScalar() && !keys[n] {
			m.Values = append(m.Values, n.Value)
		}
	})
	hideComments(m.text[done:])
}

var kindInText = lazy.Regexp(`(?i)\bkind["']?\s*:\s*["']?(\w+)`)

// mayBeSecret judges text that did not parse. Only a manifest of some other kind is safe to show.
func mayBeSecret(text []byte) bool {
	const longestShown = 1 << 20
	if len(text) > longestShown || bytes.IndexByte(text, hidden) >= 0 {
		return true
	}
	kinds := kindInText().FindAllSubmatch(text, -1)
	isKind := func(name string) bool {
		return slices.ContainsFunc(kinds, func(kind [][]byte) bool { return bytes.Contains(bytes.ToLower(kind[1]), []byte(name)) })
	}
	hasData := bytes.Count(bytes.ToLower(text), []byte("data")) > bytes.Count(text, []byte("metadata"))
	return len(kinds) == 0 || isKind("secret") || hasData && !isKind("configmap")
}

func startsObject(text []byte) bool {
	start := manifest.SkipBlank(text, 0)
	return start == manifest.LineStart(text, start) && (bytes.HasPrefix(text[start:], []byte("apiVersion:")) || bytes.HasPrefix(text[start:], []byte("kind:")))
}

// hideComments masks what lies between two scalars, but for punctuation: people note passwords in comments.
func hideComments(gap []byte) {
	for i := 0; i < len(gap); i++ {
		if gap[i] == '#' {
			end := manifest.LineEnd(gap, i)
			hide(gap[i+1 : end])
			i = end
		} else if !manifest.IsSpace(gap[i]) && !strings.ContainsRune(":-,?[]{}", rune(gap[i])) {
			gap[i] = hidden
		}
	}
}

// hide keeps line breaks and indentation.
func hide(text []byte) {
	indenting := true
	for i, c := range text {
		indenting = manifest.IsBreak(c) || indenting && c == ' '
		if !indenting {
			text[i] = hidden
		}
	}
}

// Stars stands for a secret, whatever its length.
const Stars = "***"

func withStars(text []byte) string {
	var shown strings.Builder
	for i, c := range text {
		if c != hidden {
			shown.WriteByte(c)
		} else if i == 0 || text[i-1] != hidden {
			shown.WriteString(Stars)
		}
	}
	return shown.String()
}

// File returns a file's text with the values of its Secrets as stars, line for line.
func File(text []byte, limits manifest.Limits) string {
	masked := slices.Clone(text)
	for document := range manifest.Split("", text, limits) {
		part := masked[document.Offset : document.Offset+len(document.Text)]
		tree := document.Parse(limits)
		if shown := New(tree).text; shown != nil {
			copy(part, shown)
		} else {
			hide(part)
		}
		tree.Release()
	}
	return withStars(masked)
}
