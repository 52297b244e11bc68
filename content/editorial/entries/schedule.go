package entries

import (
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema"
)

// ScheduleInput names an entry and when to publish it.
type ScheduleInput struct {
	StepInput   `json:",embed"`
	ScheduledAt Timestamp `json:"scheduledAt" doc:"Such as 2030-01-02T09:30:00Z."`
}

// Schedule sets the time at which an entry's draft goes live. It refuses an
// entry that could not be published now, since nobody will be there to hear of it later.
func Schedule(tx *core.Tx, in ScheduleInput) (core.Reply[Result], error) {
	e, err := open(tx, in.Target, in.Guard, access.Author, "schedule")
	if err != nil {
		return nil, err
	}
	when, err := in.ScheduledAt.Parse("scheduledAt")
	switch {
	case err != nil:
		return nil, err
	case e.collection.Has(schema.FeatureNoScheduling):
		return nil, fault.New(fault.Validation, "%s does not support scheduling. Use content_publish when the time comes.", e.collection.Slug)
	case !when.After(tx.Now):
		return nil, fault.New(fault.Validation, "scheduledAt must be in the future, and it is now %s. Use content_publish to publish at once.", core.TimeOf(tx.Now))
	case e.othersDraft() != nil:
		return nil, fault.New(fault.Conflict, "Someone else has a draft of %s pending, which a change may not publish. Ask them to schedule it.", e.name())
	}
	trial := *e
	if err := trial.publish(); err != nil {
		return nil, err
	}
	if published := (addresser{&trial}); published.url() != PlainURL(tx.Snapshot, e.old) || e.old.Live() == nil {
		if err := published.checkURLIsFree(published.url()); err != nil {
			return nil, err
		}
	}
	e.record.ScheduledAt = when
	e.describe("Schedule", when.Format(time.RFC3339))
	return resultFor(e.id, in.Format), e.store()
}

// UnscheduleInput names the entry to take off the schedule.
type UnscheduleInput struct {
	Target       `json:",embed"`
	LockOverride `json:",embed"`
	Format       `json:",embed"`
}

// Unschedule clears an entry's scheduled time, if it has one.
func Unschedule(tx *core.Tx, in UnscheduleInput) (core.Reply[Result], error) {
	e, err := open(tx, in.Target, Guard{LockOverride: in.LockOverride}, access.Author, "unschedule")
	if err != nil {
		return nil, err
	}
	e.record.ScheduledAt = time.Time{}
	e.describe("Unschedule")
	return resultFor(e.id, in.Format), e.store()
}

// PublishIfDue publishes an entry whose time has come, whoever holds its lock.
func PublishIfDue(tx *core.Tx, id string) error {
	old := tx.Entry(id)
	if !old.IsScheduled() || old.Record.ScheduledAt.After(tx.Now) {
		return nil
	}
	if old.Problem != nil {
		return old.Problem.Fault()
	}
	e := begin(tx, old)
	e.onSchedule = true
	if publishedAt(e.collection, old).IsZero() {
		e.record.PublishedAt = old.Record.ScheduledAt
	}
	return e.publishAndStore()
}
