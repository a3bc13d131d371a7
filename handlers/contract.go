package handlers

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"

	"github.com/kubevet/kubevet"
	"github.com/kubevet/kubevet/internal/suggest"
)

// contract checks requests against openapi.yaml.
type contract struct{ *openapi3.T }

func loadContract() *contract {
	document, err := openapi3.NewLoader().LoadFromData(kubevet.Contract)
	if err != nil {
		panic(err) // it is embedded
	}
	return &contract{document}
}

// query returns a POST's parameters. A misspelt one is refused, since it may have been meant to tighten the check.
func (c *contract) query(path string, r *http.Request) (url.Values, error) {
	if r.URL.RawQuery == "" {
		return nil, nil
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the query is malformed: %v", err)
	}
	parameters := c.Paths.Value(path).Post.Parameters
	for name, values := range query {
		parameter := parameters.GetByInAndName(openapi3.ParameterInQuery, name)
		if parameter == nil {
			var names []string
			for _, known := range parameters {
				names = append(names, known.Value.Name)
			}
			return nil, refuse(http.StatusBadRequest, "%s has no parameter %q. %s", path, name,
				cmp.Or(suggest.DidYouMean(name, names), "It takes "+strings.Join(names, ", ")+"."))
		}
		// The generated client sends each parameter that is not set as an empty one.
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
		if query[name] = values; len(values) == 0 && name == "steps" {
			return nil, refuse(http.StatusBadRequest, "the parameter steps names no step; leave it out to run the default ones")
		} else if len(values) == 0 {
			delete(query, name)
			continue
		}
		if len(values) > 1 && !parameter.Schema.Value.Type.Is(openapi3.TypeArray) {
			return nil, refuse(http.StatusBadRequest, "the parameter %s is given more than once", name)
		}
		input := &openapi3filter.RequestValidationInput{Request: r, QueryParams: query, Options: &openapi3filter.Options{SkipSettingDefaults: true}}
		if err := openapi3filter.ValidateParameter(r.Context(), input, parameter); err != nil {
			if schema, ok := errors.AsType[*openapi3.SchemaError](err); ok {
				err = errors.New(schema.Reason)
			}
			return nil, refuse(http.StatusBadRequest, "the parameter %s is wrong: %v", name, err)
		}
	}
	return query, nil
}

// list reads a parameter whose values may be both repeated and comma-separated.
func list[T ~string](query url.Values, name string) []T {
	var items []T
	for _, value := range query[name] {
		for item := range strings.SplitSeq(value, ",") {
			items = append(items, T(item))
		}
	}
	return items
}

func isTrue(query url.Values, name string) bool {
	value, _ := strconv.ParseBool(query.Get(name)) // the contract has refused anything else
	return value
}
