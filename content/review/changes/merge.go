package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
)

// Verdict names a change that a person has read.
type Verdict struct {
	Target `json:",embed"`
	// Head, if set, is the commit that they read, or its start.
	Head string `json:"head,omitzero" pattern:"^[0-9a-f]{7,40}$"`
	// Anyway merges without the build's consent. The other checks still hold.
	Anyway bool `json:"anyway,omitzero"`
}

func (d *Service) findJudged(caller *access.Caller, in Verdict, toDo string) (ledger.ID, *core.View, error) {
	if err := requirePerson(caller, toDo); err != nil {
		return "", nil, err
	}
	id, v, err := d.findOpen(caller, in.Target)
	if err != nil {
		return "", nil, err
	}
	return id, v, cmp.Or(requireHead(id, v.Branch, in.Head), requireSight(v, toDo))
}

func requireHead(id ledger.ID, branch *history.State, head string) error {
	if branch == nil {
		return hasEnded(id)
	}
	if !strings.HasPrefix(branch.Head().String(), head) {
		return fault.New(fault.Conflict, "The change %s has moved on from %.12s to %.12s. Read it again.", id, head, branch.Head())
	}
	return nil
}

// Merge puts a change on the live branch, if the site is then sound. Where that
// branch is protected it asks the forge to.
func (d *Service) Merge(ctx context.Context, caller *access.Caller, in Verdict) (Result, error) {
	id, v, err := d.findJudged(caller, in, "merge")
	if err == nil {
		err = d.merge(ctx, caller, id, v, in.Anyway)
	}
	return Result{d.info(id)}, err
}

// merge merges the commit that v shows. A nil caller is Galley itself.
func (d *Service) merge(ctx context.Context, caller *access.Caller, id ledger.ID, v *core.View, anyway bool) error {
	// Checking the view first also builds, off the writer, any index that the check needs.
	for _, err := range []error{requireEdits(id, v), v.ConflictFault(v.Conflicts), unsound(d.Checker.Introduced(v.Main, v.Snapshot))} {
		if err != nil {
			return err
		}
	}
	if !anyway {
		if err := d.requireBuild(ctx, v); err != nil {
			return err
		}
	}
	head := v.Branch.Head().String()
	if d.Site.Rules().Protected {
		if d.Remote == nil {
			return fault.New(fault.Conflict, "%s is protected, so only the forge can merge into it. Run `galley serve --sync`, which opens the pull request.", d.Site.Branch)
		}
		return d.Remote.Merge(ctx, id, head)
	}
	return d.end(ctx, id, ledger.Merged, func(m *core.Move) error {
		before, branch := m.Live(), m.OpenBranch(id)
		if err := requireHead(id, branch, head); err != nil {
			return err
		}
		files := &core.FileMerge{}
		merged, err := before.State.Merge(branch, d.mergeNote(caller, id), files.IntoLive)
		if err == nil {
			err = v.ConflictFault(core.NameEntries(files.Conflicts, before))
		}
		if err == nil {
			err = m.Update(d.Site.Branch, merged)
		}
		if err != nil {
			return err
		}
		return unsound(d.Checker.Introduced(before, m.Live()))
	})
}

func (d *Service) mergeNote(caller *access.Caller, id ledger.ID) history.Note {
	const maxSubject = 100
	r, _ := d.Site.Ledger.Get(id)
	paragraphs := []string{inert.Line(strings.TrimSuffix("Merge "+string(id)+": "+r.Title, ": "), maxSubject)}
	if summary := strings.Trim(inert.Text(r.Summary), "\n"); summary != "" {
		paragraphs = append(paragraphs, core.Indented(summary))
	}
	return d.Site.Note(caller, "change_merge", paragraphs...)
}

// FindingDetails are the details of a fault about a merge that would break the site.
type FindingDetails struct {
	Findings []check.Finding `json:"findings"`
}

func unsound(found []check.Finding) error {
	const maxTold = 10
	found = check.Errors(found)
	if len(found) == 0 {
		return nil
	}
	var listing strings.Builder
	for _, f := range found[:min(len(found), maxTold)] {
		fmt.Fprintf(&listing, "\n  %s", f)
	}
	return fault.New(fault.Validation, "Nothing was merged, because the site would have these faults. Correct them on the change first.%s", &listing).
		With(FindingDetails{found[:min(len(found), maxListed)]})
}

// Allow lets the code that a change now holds be pushed, and so built.
func (d *Service) Allow(_ context.Context, caller *access.Caller, in Verdict) (Result, error) {
	return d.consent(caller, in, false)
}

// Approve is Allow, and consents to merging the change as it now is when its mergeAt comes.
func (d *Service) Approve(_ context.Context, caller *access.Caller, in Verdict) (Result, error) {
	return d.consent(caller, in, true)
}

func (d *Service) consent(caller *access.Caller, in Verdict, toMerge bool) (Result, error) {
	id, v, err := d.findJudged(caller, in, "approve")
	if err != nil {
		return Result{}, err
	}
	code, err := buildcode.Added(v.Main, v.Branch)
	if err != nil {
		return Result{}, err
	}
	err = d.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.Allowed = withDigests(r.Allowed, code)
		if toMerge {
			r.Approval = ledger.Approval{By: caller.Name, Head: v.Branch.Head().String()}
		}
	})
	return Result{d.info(id)}, err
}

// Trust notes that the code in commits needs no go-ahead: the remote has them, or a person made them.
func (d *Service) Trust(id ledger.ID, commits *history.State) error {
	code, err := buildcode.Added(d.Site.Live(), commits)
	if err != nil {
		return err
	}
	return d.Site.Ledger.Update(id, func(r *ledger.Record) { r.Allowed = withDigests(r.Allowed, code) })
}

func withDigests(digests []string, code []buildcode.Code) []string {
	digests = slices.Clone(digests)
	for _, c := range code {
		digests = append(digests, c.Digest)
	}
	return sorted.Distinct(digests)
}
