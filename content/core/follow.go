package core

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/sorted"
)

// This is the one path that references take behind a write. Whatever changes
// how an entry is referred to notes that on the Tx. When the tool has made its
// own edits, each Follower rewrites one kind of reference in the same commit.

// Shift is what a write has done that references may have to follow.
type Shift struct {
	// Before is the site as it was. The Tx shows it as it is now.
	Before *snapshot.Snapshot
	// Entries have another path, URL, status, headings or link labels, or a restored
	// text. Old is never nil. New is nil for one that is gone for good.
	Entries []snapshot.EntryChange
	// Files gives the new path of each moved file that is no entry.
	Files map[string]string
	// Restored gives, by entry id, the path that a restored text was written for.
	Restored map[string]string
	// OverrideLock lets followers change entries that others have locked.
	OverrideLock bool
}

// Follower takes one kind of reference along, and adds what it did and could
// not do to report. It runs in the commit queue, and sees the edits of those before it.
type Follower func(tx *Tx, shift *Shift, report *References) error

// AddFollower is for putting a site together, before its first write.
func (s *Site) AddFollower(f Follower) { s.followers = append(s.followers, f) }

// References says what became of the references to what a write changed.
type References struct {
	Links        int         `json:"links" doc:"Links rewritten."`
	Relinked     int         `json:"relinked" doc:"Entries that they are in."`
	Files        []string    `json:"files,omitzero" doc:"Other files that were rewritten, such as navigation."`
	Broken       []Reference `json:"broken,omitzero" doc:"The first references that could not follow. Mend each."`
	BrokenTotal  int         `json:"brokenTotal,omitzero"`
	Mentions     []Mention   `json:"mentions" doc:"Lines that still name the old place in files that are not entries."`
	MentionTotal int         `json:"mentionTotal,omitzero"`
	LostURLs     []string    `json:"lostUrls,omitzero" doc:"The first old URLs that the built site will not redirect, since it has no place for redirects."`

	// Rewrites are the first entries whose links were rewritten.
	Rewrites []Rewrite `json:"-"`
	// hidden counts the broken references that the caller may not learn of.
	hidden int
	later  []func(*View, *References)
}

// Reference is one that a write has left leading nowhere, or to a redirect.
type Reference struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitzero"`
	Target string `json:"target" doc:"As it is written."`
	Reason string `json:"reason"`
	// Refusal is set if the caller may not change the file.
	Refusal fault.Code `json:"-"`
}

// Mention is a line that names an old place.
type Mention struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text" doc:"The name that it has."`
}

// Rewrite is a file before and after its links followed.
type Rewrite struct{ OldPath, NewPath, Before, After string }

// Later leaves slow work on the report until after the commit, off the queue.
func (r *References) Later(add func(after *View, report *References)) { r.later = append(r.later, add) }

// Complete does the work that was left for later. The lists hold all that the caller may learn of.
func (r References) Complete(after *View) References {
	later := r.later
	r.later = nil
	for _, add := range later {
		add(after, &r)
	}
	r.Files = sorted.Distinct(slices.Clone(r.Files))
	return r.shownTo(after)
}

// shownTo leaves out what the caller may not learn of. BrokenTotal still counts it.
func (r References) shownTo(v *View) References {
	// Templates and settings are named to an editor who reads content, since links in them are an editor's to mend.
	isEditor := v.ReadsEntries() && v.Caller.Has(access.Editor)
	isHidden := func(file string) bool { return !v.MayReadFile(file) && (!isEditor || !IsSource(v.Snapshot, file)) }
	all := len(r.Broken)
	r.Broken = slices.DeleteFunc(slices.Clone(r.Broken), func(b Reference) bool { return isHidden(b.Path) })
	r.Mentions = slices.DeleteFunc(slices.Clone(r.Mentions), func(m Mention) bool { return isHidden(m.Path) })
	r.Files, r.hidden = slices.DeleteFunc(slices.Clone(r.Files), isHidden), r.hidden+all-len(r.Broken)
	return r
}

// Cut bounds the lists for a reply, and counts them.
func (r References) Cut() References {
	r.BrokenTotal, r.MentionTotal = len(r.Broken)+r.hidden, len(r.Mentions)
	r.Mentions = firstOfEachFile(r.Mentions)
	r.Broken, r.Mentions = r.Broken[:min(len(r.Broken), maxListed)], r.Mentions[:min(len(r.Mentions), maxListed)]
	r.LostURLs = r.LostURLs[:min(len(r.LostURLs), maxListed)]
	return r
}

// firstOfEachFile keeps one file with many mentions from crowding out the others.
func firstOfEachFile(mentions []Mention) []Mention {
	const maxPerFile = 5
	seen := map[string]int{}
	return slices.DeleteFunc(slices.Clone(mentions), func(m Mention) bool {
		seen[m.Path]++
		return seen[m.Path] > maxPerFile
	})
}

// following is what a Tx has noted since references last followed. Its lists
// only grow, so that [Tx.Attempt] takes notes back along with edits.
type following struct {
	before          *snapshot.Snapshot
	ids             []string
	files, restored [][2]string
	report          References
}

// NoteShift says that the write is changing how an entry is referred to. Call
// it before a [Tx.Refresh] shows that.
func (tx *Tx) NoteShift(id string) {
	tx.following.before = tx.Unshifted()
	tx.following.ids = append(tx.following.ids, id)
}

// Unshifted returns the site as it was before all that references have yet to follow.
func (tx *Tx) Unshifted() *snapshot.Snapshot { return cmp.Or(tx.following.before, tx.Snapshot) }

// NoteRestored says that an entry has got a text back which was written for the
// file at path, when other pages may have been elsewhere too.
func (tx *Tx) NoteRestored(id, path string) {
	tx.NoteShift(id)
	tx.following.restored = append(tx.following.restored, [2]string{id, path})
}

// NoteFileMoved says that a file which is no entry moves along with some that are.
func (tx *Tx) NoteFileMoved(from, to string) {
	tx.following.files = append(tx.following.files, [2]string{from, to})
}

// Follow takes references along behind all that has been noted. [Write] ends with it.
func (tx *Tx) Follow() error { return tx.FollowInto(&tx.following.report, false) }

// FollowInto is Follow for a tool that has the report in a result of its own.
func (tx *Tx) FollowInto(report *References, overrideLock bool) error {
	noted := tx.following
	if noted.before == nil {
		return nil
	}
	if err := tx.Refresh(); err != nil {
		return err
	}
	shift := &Shift{Before: noted.before, Files: mapOf(noted.files), Restored: mapOf(noted.restored), OverrideLock: overrideLock}
	for _, id := range sorted.Distinct(slices.Clone(noted.ids)) {
		if old := noted.before.Entry(id); old != nil {
			shift.Entries = append(shift.Entries, snapshot.EntryChange{Old: old, New: tx.Entry(id)})
		}
	}
	for _, follow := range tx.Site.followers {
		if err := follow(tx, shift, report); err != nil {
			return err
		}
		if len(tx.unseen) == 0 {
			continue
		}
		if err := tx.Refresh(); err != nil {
			return err
		}
	}
	tx.following = following{report: tx.following.report}
	return nil
}

func mapOf(pairs [][2]string) map[string]string {
	m := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		m[pair[0]] = pair[1]
	}
	return m
}

// References returns the whole report of [Tx.Follow].
func (tx *Tx) References(after *View) References { return tx.following.report.Complete(after) }

// ForReply is Cut, or nil if the report has nothing to say.
func (r References) ForReply() *References {
	if r.Links+r.hidden+len(r.Files)+len(r.Broken)+len(r.Mentions)+len(r.LostURLs) == 0 {
		return nil
	}
	return new(r.Cut())
}

// NoteUnrespelled reports a file that a write had to pass over because it does not parse, if it seems to have a name
// that the write changes. Such a name comes after key, between the marks of YAML, TOML or JSON.
func (tx *Tx) NoteUnrespelled(problem *snapshot.Problem, key string, changes func(name string) bool) {
	text, _ := snapshot.Text(tx.State, tx.State.Latest(problem.Path)) // what cannot be read shows no name
	before, after, _ := strings.Cut(text, key)
	line := strings.Count(before, "\n")
	for rest := range strings.Lines(after) {
		line++
		for piece := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune(`[]{}:=,"'#`, r) }) {
			if name := strings.Trim(piece, "- \t\r\n"); name != "" && changes(name) {
				tx.following.report.Broken = append(tx.following.report.Broken, Reference{
					Path: problem.Path, Line: line, Target: name, Reason: "The file does not parse, so it was left as it is. Correct it, and this name.",
				})
				return
			}
		}
	}
}
