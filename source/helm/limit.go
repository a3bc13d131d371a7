package helm

import (
	"context"
	"fmt"
	"slices"
	"text/template/parse"
	"time"

	"github.com/kubevet/kubevet/internal/worker"
)

// This file runs in a worker. A process that was stopped cannot say where it was, so the chart is
// rendered again for a short while, with a call before each action that notes its place.

type limitRequest struct {
	Request request
	Time    time.Duration
}

// limitTask returns the place that is passed most often, or zero. If one action alone passes the limit, its place is the worker's step.
var limitTask = worker.NewTask("helm limit", func(q limitRequest) (place int, _ error) {
	const endless = 1000
	run, failed := prepare(q.Request)
	if failed != nil {
		return 0, nil
	}
	for name, file := range run.templates {
		file.Data = withPlaces(name, file.Data, run.fileOf[name])
	}
	passes, start := map[int]int{}, time.Now()
	run.functions[placeFunction] = func(at int) (string, error) {
		if passes[at]++; passes[at] > max(passes[place], endless) {
			place = at
		}
		// On a busy machine, it may take longer for any place to be passed that often.
		const patience = 20
		if took := time.Since(start); took > q.Time && place != 0 || took > patience*q.Time {
			return "", context.DeadlineExceeded
		}
		worker.Step(at)
		return "", nil
	}
	_, _ = run.render(run.values()) // it is meant to fail
	return place, nil
})

const (
	placeFunction = "kubevetPlace"
	// A place is a file's index, plus one, and an offset within it.
	placesInFile = 1 << 31
)

func splitPlace(place int) (file, offset int) { return place/placesInFile - 1, place % placesInFile }

func withPlaces(name string, text []byte, file int) []byte {
	call := func(node parse.Node) parse.Node {
		return rawText(fmt.Sprintf("{{%s %d}}", placeFunction, (file+1)*placesInFile+int(node.Position())))
	}
	return rewrite(name, text, func(_ string, root *parse.ListNode) {
		visitLists(root, func(list *parse.ListNode) {
			var nodes []parse.Node
			for _, node := range list.Nodes {
				if loop, isLoop := node.(*parse.RangeNode); isLoop {
					loop.List.Nodes = slices.Insert(loop.List.Nodes, 0, call(loop))
				}
				if node.Type() != parse.NodeText {
					nodes = append(nodes, call(node))
				}
				nodes = append(nodes, node)
			}
			list.Nodes = nodes
		})
	})
}
