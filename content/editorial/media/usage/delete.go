package usage

import (
	"context"
	"fmt"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
)

// DeleteInput are the arguments of Delete.
type DeleteInput struct {
	media.Target `json:",embed"`
	Force        bool `json:"force,omitzero" doc:"Even if in use."`
}

// PrepareDelete waits for the index ahead of the queue, so that no other write has to.
func PrepareDelete(_ context.Context, v *core.View, in DeleteInput) (DeleteInput, error) {
	if !in.Force {
		Build(v.Snapshot)
	}
	return in, nil
}

// Delete removes a file that nothing refers to at the moment of commit.
func Delete(tx *core.Tx, in DeleteInput) (core.Reply[media.Deleted], error) {
	f, err := media.Owned(&tx.View, in.ID)
	if err != nil {
		return nil, err
	}
	if in.Force {
		return f.Remove(tx)
	}
	report, err := reportOn(&tx.View, f)
	if err != nil {
		return nil, err
	}
	if report.Total == 0 && !report.Elsewhere {
		return f.Remove(tx)
	}
	where := ""
	for _, use := range report.Items[:min(len(report.Items), 5)] {
		where += fmt.Sprintf("; %s (%s)", strings.TrimSpace(use.Path+" "+use.Field), use.State)
		if use.Change != "" {
			where += " in the change " + use.Change
		}
	}
	if report.Elsewhere {
		where += ", and in files or open changes that you may not read"
	}
	return nil, fault.New(fault.MediaInUse, "%s is in use in %d place(s)%s. Remove those references first, or pass force to leave them broken.",
		f.StorageKey, report.Total, where).With(report)
}
