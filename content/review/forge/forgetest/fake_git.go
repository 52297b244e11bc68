package forgetest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/gittest"
)

// repositoryName is that of every fake's repository and fork.
const repositoryName = "site"

// updateHook is told by the server which ref the pusher may not move, and whether they may edit workflows.
const updateHook = `#!/bin/sh
if [ "$1" = "$PROTECTED_REF" ]; then echo "$REFUSAL" >&2; exit 1; fi
if [ -n "$WORKFLOW_REFUSAL" ] && [ -n "$(git log --format=%h "$3" --not --branches -- .github/workflows 2>/dev/null)" ]; then
	echo "$WORKFLOW_REFUSAL" >&2; exit 1
fi
`

type bare struct {
	gittest.Dir
	id          int
	owner, path string
}

func (f *fake) newBare(id int, owner string, create ...string) *bare {
	path := owner + "/" + repositoryName
	b := &bare{gittest.Dir{T: f.t, Path: filepath.Join(f.root, path+".git")}, id, owner, path}
	must(f.t, os.MkdirAll(b.Path, 0o777))
	b.Git(append(create, "--bare", "--template=", ".")...)
	b.Write("hooks/update", updateHook, "config", b.Read("config")+"[gc]\n\tauto = 0\n[receive]\n\tautogc = false\n")
	must(f.t, os.Chmod(filepath.Join(b.Path, "hooks/update"), 0o755))
	return b
}

// head returns "" for a branch that does not exist.
func (b *bare) head(branch string) string {
	commit, _ := b.Try("rev-parse", "-q", "--verify", "refs/heads/"+branch)
	return commit
}

// heads returns the commit of each branch. A nil repository has none.
func (b *bare) heads() map[string]string {
	heads := map[string]string{}
	if b == nil {
		return heads
	}
	listed, _ := b.Try("for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
	for line := range strings.Lines(listed) {
		branch, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		heads[branch] = commit
	}
	return heads
}

// open returns a problem if the pull request cannot be opened.
func (f *fake) open(source *bare, request PullRequest) (*pull, obstacle) {
	if source == nil || source.head(request.Head) == "" || f.origin.head(request.Base) == "" {
		return nil, noBranch
	}
	for _, p := range f.pulls {
		if p.State == forge.Open && p.source == source && p.Head == request.Head && p.Base == request.Base {
			return nil, duplicate
		}
	}
	request.Number, request.State = len(f.pulls)+1, forge.Open
	p := &pull{PullRequest: request, source: source}
	f.pulls = append(f.pulls, p)
	f.follow()
	f.notify()
	return p, none
}

// follow brings open requests up to date with their branches. Both forges close
// one whose branch is gone, and call one merged whose head has reached its base.
func (f *fake) follow() {
	heads := map[*bare]map[string]string{f.origin: f.origin.heads(), f.forked: f.forked.heads()}
	for _, p := range f.pulls {
		if p.State != forge.Open {
			continue
		}
		head, isNew := heads[p.source][p.Head], p.HeadSHA == ""
		if head == "" {
			p.State = forge.Closed
			p.touch()
			continue
		}
		if head == p.HeadSHA && heads[f.origin][p.Base] == p.baseSeen {
			continue
		}
		p.baseSeen = heads[f.origin][p.Base]
		if head != p.HeadSHA {
			p.HeadSHA, p.checked, p.versions = head, false, append([]version{{head, time.Now()}}, p.versions...)
			p.touch()
			if p.source != f.origin {
				_, _ = f.origin.Try("fetch", "-q", p.source.Path, fmt.Sprintf("+%s:refs/pull/%d/head", p.Head, p.Number))
			}
		}
		if base, _ := f.origin.Try("merge-base", p.Base, head); base != head || isNew {
			p.mergeBase = base
		} else if p.mergeBase != head {
			p.State, p.mergeCommit = forge.Merged, p.baseSeen
			p.touch()
		}
	}
}

// obstacle is why a request cannot be opened or merged, in GitLab's word for it where there is one.
type obstacle string

const (
	none        obstacle = "mergeable"
	noBranch    obstacle = "no_branch"
	duplicate   obstacle = "duplicate"
	notOpen     obstacle = "not_open"
	isDraft     obstacle = "draft_status"
	conflict    obstacle = "conflict"
	behind      obstacle = "need_rebase"
	notApproved obstacle = "not_approved"
	unsigned    obstacle = "commits_status"
)

func (f *fake) obstacle(p *pull) obstacle {
	review, ruled := p.verdictOf(Reviewer), f.rules != nil && p.Base == "main"
	switch {
	case p.State != forge.Open:
		return notOpen
	case p.Draft:
		return isDraft
	case f.conflicts(p):
		return conflict
	case ruled && f.rules.UpToDate && p.mergeBase != f.origin.head(p.Base):
		return behind
	case ruled && f.rules.Review && (review.verdict != approved || (review.commit != p.HeadSHA && !f.rules.KeepApprovals)):
		return notApproved
	case ruled && f.rules.Signatures && !f.signed(p):
		return unsigned
	}
	return none
}

// conflicts is of an open request, as follow last saw it.
func (f *fake) conflicts(p *pull) bool {
	if p.mergeBase == p.baseSeen {
		return false
	}
	if pair := p.baseSeen + p.HeadSHA; p.compared != pair {
		_, err := f.origin.Try("merge-tree", "--write-tree", p.baseSeen, p.HeadSHA)
		p.compared, p.conflicts = pair, err != nil
	}
	return p.conflicts
}

func (f *fake) signed(p *pull) bool {
	commits, err := f.origin.Try("rev-list", p.Base+".."+p.HeadSHA)
	for id := range strings.FieldsSeq(commits) {
		text, _ := f.origin.Try("cat-file", "commit", id)
		encoded := &plumbing.MemoryObject{}
		encoded.SetType(plumbing.CommitObject)
		_, _ = encoded.Write([]byte(text + "\n"))
		commit := &object.Commit{}
		if commit.Decode(encoded) != nil || commit.Committer.Email != emailOf(Bot) {
			return false
		}
		if _, err := commit.Verify(f.trusted); err != nil {
			return false
		}
	}
	return err == nil
}

func (f *fake) merge(p *pull, method Method) error {
	work := gittest.Dir{T: f.t, Path: filepath.Join(f.root, "work")}
	if err := os.Mkdir(work.Path, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(work.Path)
	steps := map[Method][][]string{
		MergeCommit: {{"merge", "-q", "--no-ff", "-m", fmt.Sprintf("Merge pull request #%d from %s", p.Number, p.Head), p.HeadSHA}},
		Squash:      {{"merge", "-q", "--squash", p.HeadSHA}, {"commit", "-q", "--allow-empty", "-m", fmt.Sprintf("%s (#%d)", p.Title, p.Number)}},
		Rebase:      {{"rebase", "-q", "--force-rebase", p.Base, p.HeadSHA}},
	}[method]
	clone := []string{"clone", "-q", "--shared", "--template=", "-b", p.Base, "-c", "user.name=Forge", "-c", "user.email=" + emailOf("forge"), f.origin.Path, "."}
	for _, step := range slices.Concat([][]string{clone}, steps, [][]string{{"push", "-q", "origin", "HEAD:refs/heads/" + p.Base}}) {
		if _, err := work.Try(step...); err != nil {
			return err
		}
	}
	p.State, p.method, p.mergeCommit = forge.Merged, method, f.origin.head(p.Base)
	p.touch()
	f.follow()
	f.notify()
	return nil
}
