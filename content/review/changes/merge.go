package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
)

// Verdict names a change that a person has read.
type Verdict struct {
	Target `json:",embed"`
	// Head, if set, is the commit that they read, or its start.
	Head string `json:"head,omitzero" pattern:"^[0-9a-f]{7,40}$"`
}

func (s *Service) findJudged(caller *access.Caller, in Verdict, toDo string) (ledger.ID, *core.View, error) {
	if err := requirePerson(caller, toDo); err != nil {
		return "", nil, err
	}
	id, v, err := s.findOpen(caller, in.Target)
	if err != nil {
		return "", nil, err
	}
	return id, v, cmp.Or(requireHead(id, v.Branch, in.Head), requireAllReadable(v, toDo))
}

func requireHead(id ledger.ID, branch *history.State, head string) error {
	if branch == nil {
		return hasEnded(id)
	}
	if !strings.HasPrefix(branch.Head().String(), head) {
		return fault.New(fault.Conflict,
			"The change %s has moved on from %.12s to %.12s. Read it again.", id, head, branch.Head())
	}
	return nil
}

// MergeInput names a change, and perhaps some of its items by path or by folder.
type MergeInput struct {
	Verdict `json:",embed"`
	// Only are merged with all that they need. Except stay open with all that needs them.
	Only   []string `json:"only,omitzero" min:"1"`
	Except []string `json:"except,omitzero"`
	// Anyway merges without the build's consent. The other checks still hold.
	Anyway bool `json:"anyway,omitzero"`
}

// Merge puts a change on the live branch, if the site is then sound. Where that
// branch is protected it asks the forge to.
func (s *Service) Merge(ctx context.Context, caller *access.Caller, in MergeInput) (Result, error) {
	id, v, err := s.findJudged(caller, in.Verdict, "merge")
	if err != nil {
		return Result{}, err
	}
	chosen := part{isWhole: true}
	if len(in.Only)+len(in.Except) > 0 {
		contents, err := s.contentsOf(v, v.MayReadFile)
		if err != nil {
			return Result{}, err
		}
		chosen, err = contents.choose(in.Only, in.Except)
		if err != nil {
			return Result{}, err
		}
	}
	if chosen.isWhole {
		err = s.merge(ctx, caller, id, v, in.Anyway)
	} else {
		err = s.mergePart(ctx, caller, v, chosen, in.Anyway)
	}
	if err != nil {
		return Result{}, err
	}
	notice := s.pushMerged(ctx, id)
	return Result{Change: s.info(id), Items: chosen.names, Notice: notice}, nil
}

// pushMerged gives the remote a moment to take a merge, and says so if it has not.
func (s *Service) pushMerged(ctx context.Context, id ledger.ID) (notice string) {
	const patience = 5 * time.Second
	r, _ := s.Site.Ledger.Get(id)
	if !s.isUnpushed(r) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = s.Remote.Offer(ctx, id) // it also fails for other changes' troubles, so ask what matters
	if !s.isUnpushed(r) {
		return ""
	}
	return "It is merged here, but the remote does not have it yet, so a site built from there has not changed. Galley keeps trying."
}

// merge merges the commit that v shows. A nil caller is Galley itself.
func (s *Service) merge(ctx context.Context, caller *access.Caller, id ledger.ID, v *core.View, anyway bool) error {
	if r, _ := s.Site.Ledger.Get(id); caller == nil && r.Objection.By != "" && !r.Objection.OnForge {
		return fault.New(fault.Conflict,
			"%s asked for changes, and nobody has approved it in Galley since.", r.Objection.By)
	}
	if err := s.requireMergeable(ctx, v, s.analysisOf(v), anyway); err != nil {
		return err
	}
	head := v.Branch.Head().String()
	if s.Site.Rules().Protected {
		if s.Remote == nil {
			return s.onlyTheForge()
		}
		if anyway {
			if err := s.overrule(caller, id, head); err != nil {
				return err
			}
		}
		if err := s.Remote.Merge(ctx, id, head); err != nil || caller == nil {
			return err
		}
		return s.Site.Ledger.Update(id, func(r *ledger.Record) { r.EndedBy = caller.Name })
	}
	return s.end(ctx, id, ledger.Merged, func(m *core.Move, e *ending) error {
		branch := m.OpenBranch(id)
		if err := requireHead(id, branch, head); err != nil {
			return err
		}
		merge, err := s.land(m, v, branch, s.mergeNote(caller, id, "Merge "))
		e.merge, e.by = &merge, merge.By
		return err
	})
}

func (s *Service) onlyTheForge() error {
	return fault.New(fault.Conflict,
		"%s is protected, so only the forge can merge into it. Run `galley serve --sync`, which opens the pull request.", s.Site.Branch)
}

// requireSound returns a fault unless the site passes its checks with what v shows.
// Checking the view also builds, off the writer, any index that the check of the merge needs.
func requireSound(v *core.View, a *analysis) error {
	return cmp.Or(requireEdits(ledger.ID(v.Change.ID), v), v.ConflictFault(v.Conflicts), unsound(a.findings()))
}

func (s *Service) requireMergeable(ctx context.Context, v *core.View, a *analysis, anyway bool) error {
	if err := requireSound(v, a); err != nil || anyway {
		return err
	}
	return s.requireBuild(ctx, v)
}

// land makes the merge commit of a branch, and checks the site as that leaves it.
func (s *Service) land(m *core.Move, v *core.View, branch *history.State, note history.Note) (ledger.Merge, error) {
	before, files := m.Live(), &core.FileMerge{}
	merged, err := before.State.Merge(branch, note, files.IntoLive)
	if err == nil {
		err = v.ConflictFault(core.NameEntries(files.Conflicts, before))
	}
	if err == nil {
		err = m.Update(s.Site.Branch, merged)
	}
	if err != nil {
		return ledger.Merge{}, err
	}
	merge := ledger.Merge{After: merged.Head().String(), By: note.Author.Name, At: note.Time}
	for c := range merged.Commits() { // a hand edit may have been committed first, and is no part of the change
		merge.Before = c.Parents[0].String()
		break
	}
	return merge, unsound(s.Checker.Introduced(before, m.Live()))
}

func (s *Service) mergeNote(caller *access.Caller, id ledger.ID, verb string) history.Note {
	r, _ := s.Site.Ledger.Get(id)
	paragraphs := []string{core.SubjectLine(strings.TrimSuffix(verb+string(id)+": "+r.Title, ": "))}
	if summary := strings.Trim(inert.Text(r.Summary), "\n"); summary != "" {
		paragraphs = append(paragraphs, core.Indented(summary))
	}
	return s.Site.Note(caller, "change_merge", paragraphs...)
}

// FindingDetails are the details of a fault about a merge that would break the site.
type FindingDetails struct {
	Findings []check.Finding `json:"findings"`
}

func unsound(found []check.Finding) error {
	const maxDescribed = 10
	found = check.Errors(found)
	if len(found) == 0 {
		return nil
	}
	var listing strings.Builder
	for _, f := range found[:min(len(found), maxDescribed)] {
		fmt.Fprintf(&listing, "\n  %s", f)
	}
	return fault.New(fault.Validation,
		"Nothing was merged, because the site would have these faults. Correct them on the change first.%s", &listing).
		With(FindingDetails{found[:min(len(found), maxListed)]})
}

// Allow lets the code that a change now holds be pushed, and so built.
func (s *Service) Allow(_ context.Context, caller *access.Caller, in Verdict) (Result, error) {
	return s.consent(caller, in, false)
}

// Approve is Allow, and consents to merging the change as it now is when its mergeAt comes.
func (s *Service) Approve(_ context.Context, caller *access.Caller, in Verdict) (Result, error) {
	return s.consent(caller, in, true)
}

func (s *Service) consent(caller *access.Caller, in Verdict, toMerge bool) (Result, error) {
	id, v, err := s.findJudged(caller, in, "approve")
	if err != nil {
		return Result{}, err
	}
	if toMerge {
		if err := s.requireApprovable(v); err != nil {
			return Result{}, err
		}
	}
	code, err := buildcode.Added(v.Main, v.Branch)
	if err != nil {
		return Result{}, err
	}
	err = s.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.Allowed = withDigests(r.Allowed, code)
		if toMerge {
			r.Approval = ledger.Approval{By: caller.Name, Head: v.Branch.Head().String()}
			r.Objection = ledger.Objection{}
		}
	})
	return Result{Change: s.info(id)}, err
}

// requireApprovable keeps anyone from being told that a change will be merged which cannot be.
func (s *Service) requireApprovable(v *core.View) error {
	id := ledger.ID(v.Change.ID)
	refuse := func(why string) error {
		return fault.New(fault.Validation, "%s was not approved, because it cannot be merged as it is: %s.", id, why)
	}
	switch faults := check.Errors(s.findings(v)); {
	case len(v.Conflicts) > 0:
		return refuse("it has conflicts with " + s.Site.Branch)
	case len(faults) > 0:
		return refuse(strings.TrimSuffix(faults[0].String(), "."))
	case s.BuildState(id, v.Branch.Head().String()) == builds.Failed:
		return refuse("its build has failed")
	}
	return requireEdits(id, v)
}

// Trust notes that the code in commits needs no go-ahead: the remote has them, or a person made them.
func (s *Service) Trust(id ledger.ID, commits *history.State) error {
	code, err := buildcode.Added(s.Site.Live(), commits)
	if err != nil {
		return err
	}
	return s.Site.Ledger.Update(id, func(r *ledger.Record) { r.Allowed = withDigests(r.Allowed, code) })
}

func withDigests(digests []string, code []buildcode.Code) []string {
	digests = slices.Clone(digests)
	for _, c := range code {
		digests = append(digests, c.Digest)
	}
	return sorted.Distinct(digests)
}
