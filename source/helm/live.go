package helm

import (
	"errors"
	"maps"
	"slices"
	"text/template"
)

// This file runs in a worker.

// liveFunctions would ask a cluster or a name server. Here they give what they give in helm template.
var liveFunctions = map[string]struct {
	answer  any
	message string
}{
	"lookup":        {map[string]any{}, "lookup finds nothing without a cluster, so the chart was rendered as if that object did not exist"},
	"getHostByName": {"", "getHostByName asks no name server, so the chart was rendered with an empty address, as Helm does without --enable-dns"},
}

func (p *prepared) newFunctions() template.FuncMap {
	functions := maps.Clone(repeatableFunctions)
	for name, live := range liveFunctions {
		functions[name] = func(...string) any {
			p.called[name] = true
			return copyValue(live.answer)
		}
	}
	return functions
}

// findLiveCalls has each function that was called fail, since only a failure tells its line.
func (p *prepared) findLiveCalls() (calls []failure) {
	for _, name := range slices.Sorted(maps.Keys(p.called)) {
		own := p.functions[name]
		p.functions[name] = func(...string) (any, error) { return nil, errors.ErrUnsupported }
		_, err := p.render(p.values())
		if p.functions[name] = own; err == nil {
			continue
		}
		call, _ := p.explain(err)
		call.Message = liveFunctions[name].message
		calls = append(calls, call)
	}
	return calls
}
