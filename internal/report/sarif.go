package report

import (
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/kubevet/kubevet/api"
	"github.com/kubevet/kubevet/internal/build"
)

type (
	sarifObject = map[string]any

	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId,omitempty"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations,omitempty"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints,omitempty"`
	}
	sarifLocation struct {
		ID       int        `json:"id,omitempty"`
		Message  *sarifText `json:"message,omitempty"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

func (w Writer) writeSARIF(out io.Writer, r *api.Report) error {
	var rules []sarifObject
	for _, rule := range Rules() {
		rules = append(rules, sarifObject{
			"id": rule.ID, "shortDescription": sarifText{rule.Summary}, "fullDescription": sarifText{rule.Summary + " " + rule.Help},
			"help": sarifText{rule.Help}, "defaultConfiguration": sarifObject{"level": rule.Severity},
		})
	}
	results, seen := []sarifResult{}, fingerprints{}
	for _, it := range items(r) {
		results = append(results, sarifResult{
			RuleID: it.Rule, Level: string(it.severity), Message: sarifMessage(it.standalone()),
			Locations: w.sarifAt(it.Source, sarifRegion{it.Line, it.Column, it.Line, it.EndColumn}), Related: w.sarifRelated(it),
			// GitHub's upload-sarif works out primaryLocationLineHash itself, and warns of any other value.
			Fingerprints: map[string]string{"kubevet/v1": seen.of(it)},
		})
	}
	notes := []sarifResult{}
	for _, result := range r.Results {
		if result.Status == api.StatusSkipped {
			notes = append(notes, sarifResult{Level: "note", Message: sarifMessage("skipped: " + result.Reason), Locations: w.sarifAt(result.Source, sarifRegion{StartLine: result.Line})})
		}
	}
	if r.Failure != "" {
		notes = append(notes, sarifResult{Level: "warning", Message: sarifMessage(r.Failure)})
	}
	return WriteJSON(out, sarifObject{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []sarifObject{{
			"tool":        sarifObject{"driver": sarifObject{"name": "kubevet", "version": build.Version(), "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []sarifObject{{"executionSuccessful": true, "toolExecutionNotifications": notes}},
			"results":     results,
		}},
	})
}

// In a message, braces mark placeholders, and "[text](target)" is a link.
var escapeSARIF = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func sarifMessage(text string) sarifText { return sarifText{escapeSARIF.Replace(text)} }

func (w Writer) sarifRelated(it *item) (locations []sarifLocation) {
	for i, related := range it.Related {
		location := w.sarifAt(related.Source, sarifRegion{related.Line, related.Column, related.Line, related.EndColumn})[0]
		location.ID, location.Message = i+1, new(sarifMessage(string(related.Role)))
		locations = append(locations, location)
	}
	return locations
}

func (w Writer) sarifAt(source string, region sarifRegion) []sarifLocation {
	source = w.inRepository(source)
	uri := url.URL{Path: source}
	if filepath.IsAbs(source) || path.IsAbs(source) {
		uri.Scheme, uri.Path = "file", path.Join("/", uri.Path)
	}
	var location sarifLocation
	location.Physical.Artifact.URI, location.Physical.Region = uri.String(), region
	return []sarifLocation{location}
}
