package shape

import (
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
)

// IssueCode is the kind of an Issue.
type IssueCode string

// The kinds of issue.
const (
	Required      IssueCode = "required"
	UnknownField  IssueCode = "unknown_field"
	InvalidType   IssueCode = "invalid_type"
	InvalidValue  IssueCode = "invalid_value"
	InvalidFormat IssueCode = "invalid_format"
	TooSmall      IssueCode = "too_small"
	TooBig        IssueCode = "too_big"
)

// Issue is one thing wrong with the arguments.
type Issue struct {
	// Path is like "edits.0.find", and empty for the arguments as a whole.
	Path    string    `json:"path"`
	Code    IssueCode `json:"code"`
	Message string    `json:"message"`
}

// Issues is the details of the validation fault that Decode returns.
type Issues struct {
	Issues []Issue `json:"issues"`
}

// maxIssues keeps the reply to a long list of bad items short.
const maxIssues = 20

// report records an issue at the current path. The format continues a
// sentence whose subject is the argument.
func (d *decoder) report(code IssueCode, format string, args ...any) {
	if len(d.issues) == maxIssues {
		return
	}
	path, subject := strings.Join(d.path, "."), "The arguments"
	if len(d.path) > 0 {
		subject = fmt.Sprintf("Argument %.200q", path)
	}
	d.issues = append(d.issues, Issue{Path: path, Code: code, Message: subject + " " + fmt.Sprintf(format, args...) + "."})
}

func (d *decoder) reportUnknown(r *record) {
	if len(r.fields) == 0 {
		d.report(UnknownField, "is unknown; none is taken here")
		return
	}
	d.report(UnknownField, "is unknown; the valid ones are %s", strings.Join(r.names(), ", "))
}

func (d *decoder) fault() error {
	if len(d.issues) == 0 {
		return nil
	}
	messages := make([]string, len(d.issues))
	for i, issue := range d.issues {
		messages[i] = issue.Message
	}
	return fault.New(fault.Validation, "%s", strings.Join(messages, " ")).With(Issues{d.issues})
}
