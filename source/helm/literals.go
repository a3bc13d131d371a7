package helm

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/source/render"
)

// This file runs in a worker. Markers are lost in text that passes through a function, as a name does
// through trunc, or a map through fromYaml. So the likely pieces of that text are changed, as values are.

// piece is a stretch of fixed text in a file, which Helm has under a name.
type piece struct {
	file  string
	start int
	text  string
}

func (p piece) cut(start, end int) piece { return piece{p.file, p.start + start, p.text[start:end]} }

// findLiteral tries the text that is like the field, in the helpers that the actions call and in the files that they may read.
func (p *prober) findLiteral() (hits []hit) {
	text, steps := p.written()
	var whole, parts []piece
	for _, fixed := range p.fixedTexts() {
		for from := 0; len(whole) < mostProbes; from += len(text) {
			at := render.IndexOfWord(fixed.text[from:], text)
			if at < 0 {
				break
			}
			from += at
			whole = append(whole, fixed.cut(from, from+len(text)))
		}
		for _, span := range fixedPart().FindAllStringIndex(fixed.text, mostProbes) {
			part := fixed.cut(span[0], span[1])
			if p.q.IsScalar && !p.q.OnKey && part.text[0] != '%' && part.text != text && strings.Contains(text, part.text) {
				parts = append(parts, part)
			}
		}
	}
	for _, one := range whole {
		if isProbe(p.fieldWithout(one, steps)) {
			return []hit{{Text: p.positionOfPiece(one), Whole: true}}
		}
	}
	for _, one := range parts[:min(len(parts), mostProbes/2)] {
		if changed := p.fieldWithout(one, steps).Scalar(""); changed != text && strings.Contains(changed, probe) {
			hits = append(hits, hit{Text: p.positionOfPiece(one), Without: changed})
		}
	}
	return hits
}

// fixedPart matches a verb of printf, or a run of text between verbs and lines.
var fixedPart = lazy.Regexp(`%[a-z]|[^%\s][^%\n]*[^%\s]`)

func (p *prober) positionOfPiece(one piece) *position {
	return &position{File: p.run.fileOf[one.file], Start: one.start, End: one.start + len(one.text)}
}

func (p *prober) fieldWithout(one piece, steps []string) *manifest.Node {
	file := cmp.Or(p.run.templates[one.file], p.run.others[one.file])
	defer func(original []byte) { file.Data = original }(file.Data)
	file.Data = slices.Concat(file.Data[:one.start], []byte(probe), file.Data[one.start+len(one.text):])
	return p.field(p.run.values(), steps)
}

// fixedTexts returns the texts and the strings of all that the actions call, the nearest first.
func (p *prober) fixedTexts() (pieces []piece) {
	// Of the template itself, only the strings in the actions count: markers have told of its text.
	reached, called := p.actions, append([]string{p.template}, calledHelpers(p.actions)...)
	for i := 0; i < len(called); i++ {
		found := p.helper(called[i])
		if found.root == nil || slices.Index(called, called[i]) < i {
			continue
		}
		visitFixed(found.root, func(start parse.Pos, text string, isString bool) {
			if i > 0 || isString && strings.Contains(p.actions, text) {
				pieces = append(pieces, piece{found.file, int(start), text})
			}
		})
		if body := found.root.String(); i > 0 {
			reached, called = reached+body, append(called, calledHelpers(body)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.run.others)) {
		if file := p.run.others[name]; strings.Contains(reached, ".Files") && !strings.HasPrefix(file.Name, "crds/") && path.Ext(name) != ".md" {
			pieces = append(pieces, piece{name, 0, string(file.Data)})
		}
	}
	return pieces
}

// visitFixed visits a template's text, and the strings in its actions that name no helper.
func visitFixed(root *parse.ListNode, visit func(start parse.Pos, text string, isString bool)) {
	visitLists(root, func(list *parse.ListNode) {
		for _, node := range list.Nodes {
			if text, isText := node.(*parse.TextNode); isText {
				visit(text.Pos, string(text.Text), false)
			}
			visitCommands(node, func(command *parse.CommandNode) {
				for i, argument := range command.Args {
					if text, isString := argument.(*parse.StringNode); isString && (i != 1 || command.Args[0].String() != "include") {
						visit(text.Pos+1, text.Quoted[1:len(text.Quoted)-1], true)
					}
				}
			})
		}
	})
}
