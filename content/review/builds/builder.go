package builds

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/builds/built"
	"github.com/galley-cms/galley/content/review/builds/workspace"
)

// builder turns a job into an outcome. Apart from outputs, it is for one goroutine at a time.
type builder struct {
	site    *core.Site
	folder  string
	secrets []string
	space   *workspace.Workspace
	store   built.Store
	// outputs holds each *output that has been made or loaded, by key.
	outputs sync.Map
	// live is the last build of the live branch, which most jobs share.
	live struct {
		output *output
		site   *built.Site
	}
}

func newBuilder(site *core.Site, options Options) *builder {
	folder := folderOf(site, options.Folder)
	return &builder{
		site: site, folder: folder, secrets: options.Secrets,
		space: workspace.New(folder, site.Dir()), store: built.Store{Dir: filepath.Join(folder, "files")},
	}
}

func (b *builder) build(ctx context.Context, j *job) (o outcome) {
	defer func() { // reading a text that the disk fails to give panics
		if cause := recover(); cause != nil {
			b.site.Log.Error("a build failed", "cause", cause, "stack", string(debug.Stack()))
			o = b.broken(errors.New("it met a fault of its own"))
		}
	}()
	live, proposed := j.subject.committed(j.subject.View.Main), j.subject.committed(j.subject.View.Snapshot)
	if j.subject.Publish != nil {
		published, err := j.subject.published(live, proposed)
		if err != nil {
			return failed(Finding{Message: "It cannot be published, and so was not built. " + fault.MessageOf(err)})
		}
		code, err := j.subject.held(proposed, published.State)
		if err != nil || (len(code) > 0 && !j.subject.draftAllowed) {
			return heldFor(code, err)
		}
		proposed = published
	}
	o, err := b.compare(ctx, j, live, proposed)
	if err != nil && ctx.Err() == nil {
		return b.broken(err)
	}
	return o
}

// compare builds both versions of the site. Its error is Galley's, and not the command's.
func (b *builder) compare(ctx context.Context, j *job, live, proposed *snapshot.Snapshot) (o outcome, err error) {
	if err := b.claimFolder(); err != nil {
		return o, err
	}
	before, err := b.generate(ctx, j.settings, plan(b.site, j.settings, live, live), false)
	if err != nil {
		return o, err
	}
	var reading sync.WaitGroup // reads the live site while the command runs again
	var readErr error
	if before.failure == nil && b.live.output != before {
		reading.Go(func() { readErr = b.readLive(before) })
	}
	after, err := b.generate(ctx, j.settings, plan(b.site, j.settings, live, proposed), j.afresh)
	reading.Wait()
	if err := errors.Join(err, readErr); err != nil {
		return o, err
	}
	edits := editsBetween(live, proposed)
	switch {
	case after.failure != nil:
		o = failed(edits.blame(after))
		o.Result.Log = errorsIn(after.Log)
		if before.failure != nil {
			o.Result.Notice = "The live branch fails to build too, so the cause may lie there or in the command."
		}
	case before.failure != nil:
		o = outcome{Result: Result{State: Passed, Notice: "The live branch fails to build, so pages and links could not be compared."}}
		if site, err := b.store.Read(after.Files, nil); err == nil {
			o.After = b.keep(after, site.Base)
		}
	default:
		site, err := b.store.Read(after.Files, b.live.site)
		if err != nil {
			return o, err
		}
		r, _ := b.site.Ledger.Get(j.subject.slot().Change)
		o = edits.judge(b.live.site, site, slices.MaxFunc([]time.Time{b.site.Now(), r.MergeAt}, time.Time.Compare))
		o.Before, o.After, o.Result.Log = before.key, b.keep(after, site.Base), newWarnings(before.Log, after.Log)
	}
	if before.failure != nil {
		o.LiveFailure = before.complaint()
	}
	o.Result.Notice = joined(joined(after.Lacks...), o.Result.Notice)
	return o, nil
}

func (b *builder) readLive(o *output) error {
	site, err := b.store.Read(o.Files, nil)
	if err == nil {
		b.live.output, b.live.site = b.output(b.keep(o, site.Base)), site
	}
	return err
}

// broken keeps the server's paths from callers.
func (b *builder) broken(err error) outcome {
	b.site.Log.Error("could not build", "error", err)
	return failed(Finding{Message: "Galley could not run the build. The server's log says why."})
}

func failed(f Finding) outcome { return outcome{Result: Result{State: Failed, Findings: []Finding{f}}} }

// heldFor is the outcome of a search that found code, or failed.
func heldFor(code []buildcode.Code, err error) outcome {
	if err != nil {
		return failed(Finding{Message: "It could not be searched for code, and so was not built."})
	}
	o := outcome{Result: Result{State: Held, Notice: "A build would run this code, so a person has to allow it first."}}
	for _, c := range code {
		o.Result.Findings = append(o.Result.Findings, Finding{Path: c.Path, Message: fmt.Sprintf("%s: %s", c.Kind, c.Excerpt)})
	}
	return o
}

// joined puts the sentences that there are on one line.
func joined(sentences ...string) string {
	return strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}
