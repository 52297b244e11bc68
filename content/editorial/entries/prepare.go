package entries

import (
	"context"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/format/richtext"
	"github.com/galley-cms/galley/schema/value"
)

// Turning Portable Text into Markdown can take seconds, and all writes wait for
// the one that runs. So a large one is first planned on its caller's goroutine,
// and the real write finds its conversions done, unless their input has changed since.

// convertAheadBytes is the size from which converting costs more than the rest of a write.
const convertAheadBytes = 4 << 10

// conversions are those of one write, by the first of the blocks that were sent. A nil one remembers nothing.
type conversions map[*any]*conversion

// conversion is the work of replacing one stored text.
type conversion struct {
	previous string
	// targets are the addresses in previous, once they have been asked for.
	targets map[string]bool

	blocks   []any
	markdown string
	err      error
}

func (done conversions) of(sent []any, previous string) *conversion {
	if done == nil || len(sent) == 0 {
		return &conversion{previous: previous}
	}
	if c := done[&sent[0]]; c == nil || c.previous != previous {
		done[&sent[0]] = &conversion{previous: previous}
	}
	return done[&sent[0]]
}

func (c *conversion) written(dialect markup.Dialect) map[string]bool {
	if c.targets == nil {
		c.targets = map[string]bool{}
		for _, address := range markup.Addresses(dialect, c.previous) {
			c.targets[address] = true
		}
	}
	return c.targets
}

func (c *conversion) toMarkdown(blocks []any) (string, error) {
	if c.blocks == nil || !value.Equal(blocks, c.blocks) {
		c.blocks = blocks
		c.markdown, c.err = richtext.ToMarkdown(blocks, c.previous)
	}
	return c.markdown, c.err
}

// PrepareCreate does the slow part of Create ahead of the commit queue.
func PrepareCreate(_ context.Context, v *core.View, in CreateInput) (CreateInput, error) {
	if sizeOfLists(in.Data) >= convertAheadBytes {
		in.done = conversions{}
		convertAhead(v, Create, in)
	}
	return in, nil
}

// PrepareUpdate does the slow part of Update ahead of the commit queue.
func PrepareUpdate(_ context.Context, v *core.View, in UpdateInput) (UpdateInput, error) {
	size := sizeOfLists(in.Data)
	if size == 0 {
		return in, nil
	}
	if e, err := Find(v, in.Target); err == nil && e.Working != nil && size+e.Working.Size() >= convertAheadBytes {
		in.done = conversions{}
		convertAhead(v, Update, in)
	}
	return in, nil
}

// convertAhead drops the outcome: a fault is for the real write to give, which in a batch sees the earlier steps.
func convertAhead[In any](v *core.View, plan func(*core.Tx, In) (core.Reply[Result], error), in In) {
	_, _ = v.Site.DryRun(v.Snapshot, v.Caller, v.Site.Now(), func(tx *core.Tx) error {
		tx.View = *v
		_, err := plan(tx, in)
		return err
	})
}

// sizeOfLists is roughly the bytes of the fields that are lists of objects, as Portable Text and all that can hold it is.
func sizeOfLists(data value.Object) (size int) {
	for _, m := range data {
		if items, _ := m.Value.([]any); len(items) > 0 && value.Kind(items[0]) == "object" {
			size += value.Size(items)
		}
	}
	return size
}
