package apiserver

import (
	"errors"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/finding"
)

// phrase tells the cause of an error or a warning, of which upstream gives nothing but words.
type phrase struct {
	cause finding.Cause
	words string
	// details, if set, must match too. Its groups become the finding's details.
	details func() *regexp.Regexp
}

// phrases are tried in order, on the detail alone: the refused value is the author's text.
var phrases = []phrase{
	{finding.RequestAboveLimit, "must be less than or equal to ", lazy.Regexp(`^must be less than or equal to (\S+) limit of (\S+)$`)},
	{finding.SelectorMismatch, "`selector` does not match template `labels`", nil},
	{finding.EmptySelector, "empty selector is invalid", nil},
	{finding.InvalidSelector, "invalid label selector", nil},
	{finding.FractionalBytes, "fractional byte value", nil},
	{finding.NotDNSName, "a lowercase RFC 1123", nil},
	{finding.NotDNSName, "a DNS-1035 label", nil},
	{finding.TooLongForLabel, "must be no more than 63 ", nil},
	{finding.BadFileMode, "must be a number between 0 and 0777", nil},
	{finding.JobRestartPolicy, `valid values: "OnFailure", "Never"`, nil},
	{finding.BadSchedule, "expected exactly 5 fields", nil},
	{finding.UnknownTimeZone, "unknown time zone", nil},
	{finding.LimitRequired, "Limit must be set for non overcommitable", nil},
	{finding.NodePortType, "may not be used when `type` is 'ClusterIP'", nil},
	{finding.OuterWhitespace, "leading or trailing whitespace", nil},
	{finding.QoSChange, "Pod QOS Class may not change", nil},
	{finding.PodUpdate, "pod updates may not change fields", nil},
	{finding.Immutable, "immutable", nil},
	{finding.Immutable, "may not change once set", nil},
	{finding.Immutable, "may not be changed in an update", nil},
	{finding.Immutable, "may not be updated", nil},
	{finding.Immutable, "may not change podCIDR", nil},
	{finding.Immutable, "field cannot be ", lazy.Regexp(`^field cannot be (?:modified|cleared) once set`)},
	{finding.Immutable, "updates to ", lazy.Regexp(`^updates to \w+ are forbidden`)},
	{finding.GateIsOff, "feature flag", nil},
	{finding.GateIsOff, "feature gate", nil},
	{finding.DeprecatedAutoMode, `"Auto" mode is deprecated`, nil},
	{finding.NotPEM, "tls: ", lazy.Regexp(`^tls: .*?(certificate|key)`)},
	{finding.SchemaFormat, "Checked value must be of type", lazy.Regexp(` in (\S+)$`)},
	{finding.SchemaType, "must be of type ", lazy.Regexp(`must be of type ([\w,]+): "(\w+)"`)},
	// A second or third detail is set if the value fits more alternatives than it may.
	{finding.SchemaAlternative, `" must `, lazy.Regexp(`^"([^"]+)" must (?:validate|(not) validate) (?:.*(Found \d+ valid))?`)},
	{finding.NotQuantity, "[KMGTPE]i)|[numkMGTPE]", nil},
	{finding.RulesNotEvaluated, "some validation rules were not checked", nil},
}

func classify(f *finding.Finding, detail string) {
	for _, p := range phrases {
		if !strings.Contains(detail, p.words) {
			continue
		}
		if p.details != nil {
			groups := p.details().FindStringSubmatch(detail)
			if groups == nil {
				continue
			}
			f.Details = groups[1:]
		}
		f.Cause = p.cause
		break
	}
	// These errors have their path in the message alone.
	if f.Field == "" && (f.Cause == finding.SchemaAlternative || f.Cause == finding.SchemaFormat) {
		f.At = finding.Path(f.Details[0])
	}
}

var (
	quotedWord  = lazy.Regexp(`"([^"]*)"`)
	leadingPath = lazy.Regexp(`^\.?((?:spec|metadata|template|status|data|subsets|endpoints|webhooks|rules|[a-z]\w*\[)[^\s:]*)(: | )`)
)

// FromErrors converts Kubernetes' field errors, and keeps their wording.
func FromErrors(rule finding.Rule, errs field.ErrorList) []finding.Finding {
	var found []finding.Finding
	// Some rules quote a whole list in the error about each of its items.
	quotingBudget := 1 << 20
	for _, err := range errs {
		worded := *err
		if quotingBudget < 0 {
			worded.BadValue = field.OmitValueType{}
		}
		f := finding.Finding{Rule: rule, Type: err.Type, Field: finding.Path(err.Field), Message: worded.ErrorBody(), Value: scalarText(err.BadValue)}
		quotingBudget -= len(f.Message)
		if f.Field == "<nil>" || f.Field == "[]" {
			f.Field = ""
		}
		if err.Type == field.ErrorTypeNotSupported {
			f.Cause = finding.UnsupportedValue
			for _, quoted := range quotedWord().FindAllStringSubmatch(err.Detail, -1) {
				f.Details = append(f.Details, quoted[1])
			}
		} else {
			classify(&f, err.Detail)
		}
		found = append(found, f)
	}
	return found
}

// FromWarnings converts Kubernetes' warnings, most of which read "path: text".
func FromWarnings(rule finding.Rule, warnings []string) []finding.Finding {
	var found []finding.Finding
	for _, text := range warnings {
		f := finding.Finding{Rule: rule, Warning: true, Message: text}
		if parts := leadingPath().FindStringSubmatch(text); parts != nil {
			f.Field = finding.Path(parts[1])
			if parts[2] == ": " {
				f.Message = text[len(parts[0]):]
			}
		}
		classify(&f, f.Message)
		found = append(found, f)
	}
	return found
}

// fromStatus converts an error that the server would send as a Status.
func fromStatus(err error) []finding.Finding {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
		return []finding.Finding{finding.APIServer.New("", "%v", err)}
	}
	var found []finding.Finding
	for _, cause := range status.ErrStatus.Details.Causes {
		f := finding.APIServer.New(finding.Path(cause.Field), "%s", cause.Message)
		f.Type = field.ErrorType(cause.Type)
		classify(&f, cause.Message)
		found = append(found, f)
	}
	return found
}

func scalarText(value any) string {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String()
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	}
	return ""
}
