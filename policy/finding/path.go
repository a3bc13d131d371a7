package finding

import (
	"iter"
	"strconv"
	"strings"
)

// Path names a field as Kubernetes does, such as spec.containers[0].resources.limits[cpu].
// The empty path is the whole object.
type Path string

// Child is the path of a field below p.
func (p Path) Child(name string) Path {
	if p == "" {
		return Path(name)
	}
	return p + "." + Path(name)
}

// Key is the path of a map's entry.
func (p Path) Key(key string) Path { return p + "[" + Path(key) + "]" }

// Index is the path of a list's item.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// Step is Child for a plain word, and Key for an index or any other name.
func (p Path) Step(name string) Path {
	if name == "" || IsIndex(name) || strings.ContainsAny(name, "./[]") {
		return p.Key(name)
	}
	return p.Child(name)
}

// Join is the path that leads on from p.
func (p Path) Join(rest Path) Path {
	if rest == "" || rest[0] == '[' {
		return p + rest
	}
	return p.Child(string(rest))
}

// Below returns the part of p after parent, if p is parent or lies below it.
func (p Path) Below(parent Path) (rest Path, ok bool) {
	after, ok := strings.CutPrefix(string(p), string(parent))
	if !ok || parent != "" && !endsStep(after) {
		return "", false
	}
	return Path(strings.TrimPrefix(after, ".")), true
}

// Within reports whether p is parent, or lies below it.
func (p Path) Within(parent Path) bool {
	_, ok := p.Below(parent)
	return ok
}

// FirstSteps yields each way to read the first step, the shortest first. There can be several,
// because Kubernetes does not escape the dots and brackets in a key.
func (p Path) FirstSteps() iter.Seq2[string, Path] {
	return func(yield func(name string, rest Path) bool) {
		text, bracketed := strings.CutPrefix(string(p), "[")
		for end := 1; end <= len(text); end++ {
			name, rest := text[:end], text[end:]
			if !endsStep(rest) {
				continue
			}
			name, closed := strings.CutSuffix(name, "]")
			if bracketed && !closed {
				continue
			}
			if !bracketed {
				name = text[:end]
			}
			if !yield(name, Path(strings.TrimPrefix(rest, "."))) {
				return
			}
		}
	}
}

// Cut takes off the shortest first step.
func (p Path) Cut() (name string, rest Path) {
	for name, rest := range p.FirstSteps() {
		return name, rest
	}
	return string(p), ""
}

// Steps splits the path at every dot and bracket that could end a step.
func (p Path) Steps() []string {
	var steps []string
	for p != "" {
		name, rest := p.Cut()
		steps, p = append(steps, name), rest
	}
	return steps
}

// Parent is the path less its last step.
func (p Path) Parent() Path {
	if strings.HasSuffix(string(p), "]") {
		return p[:max(strings.LastIndexByte(string(p), '['), 0)]
	}
	return p[:max(strings.LastIndexByte(string(p), '.'), 0)]
}

// Last is the name or index of the last step.
func (p Path) Last() string { return strings.Trim(string(p[len(p.Parent()):]), ".[]") }

// WithoutIndexes is the same for a field in every item of a list, as in spec.containers[].image.
func (p Path) WithoutIndexes() Path {
	var general Path
	for _, step := range p.Steps() {
		if IsIndex(step) {
			step = ""
		}
		general = general.Step(step)
	}
	return general
}

func endsStep(rest string) bool { return rest == "" || rest[0] == '.' || rest[0] == '[' }

// IsIndex reports whether a step names an item of a list.
func IsIndex(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }
