package helm

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/kubevet/kubevet/internal/lazy"
)

// parseTemplate returns a file's own template and those that it defines, or nil.
func parseTemplate(name string, text []byte) map[string]*parse.Tree {
	trees, tree := map[string]*parse.Tree{}, parse.New(name)
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(string(text), "", "", trees); err != nil {
		return nil
	}
	return trees
}

// rawText is written into a template as it is, so it may hold an action.
func rawText(text string) parse.Node {
	return &parse.TextNode{NodeType: parse.NodeText, Text: []byte(text)}
}

// rewrite writes a file anew from its parse trees, once change has had each.
func rewrite(name string, text []byte, change func(defined string, root *parse.ListNode)) []byte {
	trees := parseTemplate(name, text)
	var out strings.Builder
	for _, defined := range slices.Sorted(maps.Keys(trees)) {
		root := trees[defined].Root
		change(defined, root)
		visitLists(root, keepBraces)
		if defined == name {
			out.WriteString(root.String())
		} else {
			out.WriteString("{{define " + strconv.Quote(defined) + "}}" + root.String() + "{{end}}")
		}
	}
	return []byte(out.String())
}

// keepBraces keeps a text's last brace from joining those of the action after it.
func keepBraces(list *parse.ListNode) {
	for _, node := range list.Nodes {
		if text, isText := node.(*parse.TextNode); isText && bytes.HasSuffix(text.Text, []byte("{")) {
			text.Text = append(text.Text[:len(text.Text)-1], `{{"{"}}`...)
		}
	}
}

// branchOf is nil for a node that is no if, with or range.
func branchOf(node parse.Node) *parse.BranchNode {
	switch node := node.(type) {
	case *parse.IfNode:
		return &node.BranchNode
	case *parse.WithNode:
		return &node.BranchNode
	case *parse.RangeNode:
		return &node.BranchNode
	}
	return nil
}

// visitLists visits a list and those of the branches in it, the inner ones first.
func visitLists(list *parse.ListNode, visit func(*parse.ListNode)) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		if branch := branchOf(node); branch != nil {
			visitLists(branch.List, visit)
			visitLists(branch.ElseList, visit)
		}
	}
	visit(list)
}

// visitCommands visits each command of an action, or of the head of a branch, also those in parentheses.
func visitCommands(node parse.Node, visit func(*parse.CommandNode)) {
	if branch := branchOf(node); branch != nil {
		node = branch.Pipe
	}
	switch node := node.(type) {
	case *parse.ActionNode:
		visitCommands(node.Pipe, visit)
	case *parse.TemplateNode:
		visitCommands(node.Pipe, visit)
	case *parse.ChainNode:
		visitCommands(node.Node, visit)
	case *parse.PipeNode:
		if node == nil {
			return
		}
		for _, command := range node.Cmds {
			visit(command)
			for _, argument := range command.Args {
				visitCommands(argument, visit)
			}
		}
	}
}

var helperCall = lazy.Regexp(`\b(?:include|template) "([^"]+)"`)

// calledHelpers names the templates that some actions include by a fixed name.
func calledHelpers(actions string) (names []string) {
	for _, call := range helperCall().FindAllStringSubmatch(actions, -1) {
		names = append(names, call[1])
	}
	return names
}
