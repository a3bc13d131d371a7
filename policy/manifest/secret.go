package manifest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/policy/finding"
)

// hidden stands for each masked byte, so that offsets hold. Text never has one: see notText.
const hidden = 0

var (
	kindInText    = finding.LazyRegexp(`(?i)\bkind["']?\s*:\s*["']?(\w+)`)
	quotedInError = finding.LazyRegexp(`(character|sequence) ('.{1,10}?'|` + "`.*`" + `|".*")`)
)

// IsSecret reports whether the object's values must stay out of reports.
func (o *Object) IsSecret() bool { return o.Kind == "Secret" || o.root != nil && isSecret(o.root) }

// isSecret also holds for a Secret whose kind is misspelt or left out.
func isSecret(n *node) bool {
	if n.kind != mapNode {
		return false
	}
	kind := n.text("kind")
	hasData := foldedKey(n, "data") != ""
	return foldedKey(n, "stringData") != "" || hasData && kind != "ConfigMap" ||
		strings.EqualFold(kind, "Secret") && (foldedKey(n, "metadata") != "" || n.get("name") == nil)
}

// markSecret hides every value of a Secret but those that say which Secret it is. A value that is
// indented wrongly can land anywhere, and last-applied-configuration repeats them all.
func markSecret(n *node, path ...string) {
	if n = n.resolved(); !n.isCollection() {
		switch strings.Join(path, ".") {
		case "apiVersion", "kind", "type", "immutable", "metadata.name", "metadata.generateName", "metadata.namespace":
		default:
			n.secret = true
		}
		return
	}
	for i, child := range n.children {
		if n.kind == listNode {
			markSecret(child, "")
		} else if i%2 == 1 {
			markStrayKey(n.children[i-1], child, path)
			markSecret(child, append(path[:min(len(path), 2):min(len(path), 2)], n.children[i-1].name())...)
		}
	}
}

// markStrayKey hides a value that YAML read as a key, as in {password:x} or password: {x}.
func markStrayKey(key, value *node, path []string) {
	inData := len(path) > 0 && strings.Contains(strings.ToLower(path[0]), "data") && path[0] != "metadata"
	if inData && (len(path) > 1 || value.start == value.end) {
		key.resolved().secret = true
	}
}

// mask returns the document's text with Secret values hidden, or nil when it cannot tell which they are.
func (t *Tree) mask() []byte {
	text := t.document.Text
	if t.masked != nil {
		return t.masked
	}
	if t.root == nil {
		if mayBeSecret(text) {
			return nil
		}
		return text
	}
	var secrets []*node
	t.root.walk(func(n *node) {
		if isSecret(n) {
			secrets = append(secrets, n)
		}
	})
	if t.masked = text; len(secrets) == 0 {
		return text
	}
	t.masked, t.hasSecrets = slices.Clone(text), true
	for _, secret := range secrets {
		markSecret(secret)
	}
	done := 0
	t.root.walk(func(n *node) {
		for key := range pairs(n.entries) {
			if key.resolved().secret && key.name() != "" {
				t.hiddenKeys = append(t.hiddenKeys, key.name())
			}
		}
		if n.isCollection() || n.start < done {
			return
		}
		hideComments(t.masked[done:n.start])
		if done = n.end; n.secret {
			hide(bytes.Trim(t.masked[n.start:n.end], `"'`))
		}
	})
	hideComments(t.masked[done:])
	return t.masked
}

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

// hideComments masks what lies between two scalars, but for punctuation: people note passwords in comments.
func hideComments(gap []byte) {
	for i := 0; i < len(gap); i++ {
		if gap[i] == '#' {
			end := lineEnd(gap, i)
			hide(gap[i+1 : end])
			i = end
		} else if !isSpace(gap[i]) && !strings.ContainsRune(":-,?[]{}", rune(gap[i])) {
			gap[i] = hidden
		}
	}
}

// hide keeps line breaks and indentation.
func hide(text []byte) {
	indenting := true
	for i, c := range text {
		if indenting = isBreak(c) || indenting && c == ' '; !indenting {
			text[i] = hidden
		}
	}
}

// unmask writes each run of hidden bytes as three stars, so that lengths do not show.
func unmask(text []byte) string {
	var shown strings.Builder
	for i, c := range text {
		if c != hidden {
			shown.WriteByte(c)
		} else if i == 0 || text[i-1] != hidden {
			shown.WriteString("***")
		}
	}
	return shown.String()
}

// withhold takes out what may be a Secret's: the characters that parsers quote in their errors, and hidden keys.
func (t *Tree) withhold(text string) string {
	if masked := t.mask(); masked != nil && !t.hasSecrets {
		return text
	}
	for _, key := range t.hiddenKeys {
		quoted := strconv.Quote(key)
		text = strings.ReplaceAll(strings.ReplaceAll(text, "["+key+"]", "[***]"), quoted, `"***"`)
		if rest, ok := strings.CutSuffix(text, "."+key); ok {
			text = rest + ".***"
		}
	}
	return quotedInError().ReplaceAllString(text, "$1")
}

// Masked returns a file's text with the values of its Secrets as stars, line for line.
func Masked(text []byte, limits Limits) string {
	masked := slices.Clone(text)
	for document := range Split("", text, limits) {
		part := masked[document.Offset : document.Offset+len(document.Text)]
		if !document.MayHold("ecret", "ECRET", "data:", "Data", `data"`) {
			continue
		}
		if shown := document.Parse(limits).mask(); shown != nil {
			copy(part, shown)
		} else {
			hide(part)
		}
	}
	return unmask(masked)
}
