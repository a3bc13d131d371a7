package manifest

import "github.com/kubevet/kubevet/policy/finding"

// fault is a finding whose place is known by offset, not by path.
type fault struct {
	finding.Finding
	Start, End int
}

func (f *fault) finding() finding.Finding {
	placed := f.Finding
	placed.Span = &Span{Start: f.Start, End: f.End}
	return placed
}

func (f *fault) withHint(hint string) *fault {
	f.Hint = hint
	return f
}

func syntaxFault(at int, format string, args ...any) *fault {
	return &fault{finding.Syntax.New("", format, args...), at, at}
}

func limitFault(at int, limit, format string, args ...any) *fault {
	return &fault{finding.Limit.New("", format, args...).WithOption(finding.RaiseLimit, limit), at, at}
}
