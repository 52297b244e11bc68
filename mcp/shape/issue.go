package shape

import (
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema"
)

// Issues is the details of the validation fault that Decode returns.
type Issues struct {
	Issues []schema.Issue `json:"issues"`
}

// maxIssues keeps the reply to a long list of bad items short.
const maxIssues = 20

// report records an issue at the current path. The format continues a
// sentence whose subject is the argument.
func (d *decoder) report(code schema.IssueCode, format string, args ...any) {
	if len(d.issues) == maxIssues {
		return
	}
	path, subject := strings.Join(d.path, "."), "The arguments"
	if len(d.path) > 0 {
		subject = fmt.Sprintf("Argument %.200q", path)
	}
	d.issues = append(d.issues, schema.Issue{Path: path, Code: code, Message: subject + " " + fmt.Sprintf(format, args...) + "."})
}

func (d *decoder) reportUnknown(r *record) {
	if len(r.fields) == 0 {
		d.report(schema.IssueUnknownField, "is unknown; none is taken here")
		return
	}
	d.report(schema.IssueUnknownField, "is unknown; the valid ones are %s", strings.Join(r.names(), ", "))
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
