// Package check finds what is wrong with a site: in all of it, or only in what
// lies between two snapshots.
package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/repo/history"
)

// Finding is one thing that is wrong.
type Finding struct {
	// Warning is false for an error, which keeps a change from being merged.
	Warning bool   `json:"warning,omitzero"`
	Path    string `json:"path"`
	// Line is 1 for a fault of the whole file.
	Line int `json:"line,omitzero"`
	// Message says what is wrong, and how to put it right.
	Message string `json:"message"`
	// LeadsTo is the path of the live page that a link with an anchor leads to.
	LeadsTo string `json:"leadsTo,omitzero"`
	// Subject, if set, is the id of what the finding is about, which outlives a rename.
	Subject string `json:"-"`
}

func (f Finding) String() string {
	if f.Line == 0 {
		return f.Path + ": " + f.Message
	}
	return f.Path + ":" + strconv.Itoa(f.Line) + ": " + f.Message
}

// Severity is "error" or "warning".
func (f Finding) Severity() string {
	if f.Warning {
		return "warning"
	}
	return "error"
}

// Scope is the part of a site that a Rule has to look at.
type Scope struct {
	// Entries are ids, and Paths files. A snapshot may lack any of them.
	Entries, Paths []string
	// Bystanders are entries that did not change, but that the changes bear on.
	Bystanders []string
	// FormerURLs are those that the entries had before, not percent-encoded.
	FormerURLs []string
}

// Each calls visit with the entries of s that are in scope.
func (in Scope) Each(s *snapshot.Snapshot, visit func(e *snapshot.Entry, isBystander bool)) {
	for i, id := range slices.Concat(in.Entries, in.Bystanders) {
		if e := s.Entry(id); e != nil {
			visit(e, i >= len(in.Entries))
		}
	}
}

// Rule reports the faults of one kind within a scope. It may run on the
// writer, so its cost should follow the scope and not the site.
type Rule func(s *snapshot.Snapshot, in Scope) []Finding

// Checker runs rules. Add all of them before its first use.
type Checker struct {
	// Progress, if set, is told each time a rule has been run.
	Progress func(done, total int)

	rules []Rule
}

// New returns a Checker with the rules for entries and Galley's own files.
func New() *Checker {
	return &Checker{rules: []Rule{
		unreadable, exposures, lostFiles, misshapenData, danglingMenuItems, deadNavigation,
		BrokenLinks,
		eachEntry(sharedSlug, strandedEdits, repeatedKeys, misfits, unbuildable,
			danglingReferences, sharedValues, missingMedia, sharedURL),
	}}
}

// Add adds a subject's own rule.
func (c *Checker) Add(rule Rule) { c.rules = append(c.rules, rule) }

// Site returns all that is wrong with a snapshot, by path.
func (c *Checker) Site(s *snapshot.Snapshot) []Finding {
	var all Scope
	for e := range s.Entries() {
		all.Entries = append(all.Entries, e.ID)
	}
	for r := range s.State.Files("") {
		all.Paths = append(all.Paths, r.Path)
	}
	return c.run(s, all)
}

// Introduced returns what is wrong with after and was not with before. Lost URLs come first.
func (c *Checker) Introduced(before, after *snapshot.Snapshot) []Finding {
	in := scopeBetween(before, after)
	lost, found := lostURLs(before, after), c.run(after, in)
	if len(found) == 0 {
		return lost
	}
	keyOf := func(f Finding) [2]string { return [2]string{cmp.Or(f.Subject, f.Path), f.Message} }
	wasError, renames := map[[2]string]bool{}, history.Renames(before.State, after.State)
	for _, f := range c.run(before, in) {
		renamed := after.AtFile(renames[f.Path])
		if renamed != nil && after.Entry(f.Subject) == nil { // where there is no history, it has got another id
			f.Subject = renamed.ID
		}
		wasError[keyOf(f)] = wasError[keyOf(f)] || !f.Warning
	}
	return append(lost, slices.DeleteFunc(found, func(f Finding) bool {
		isError, known := wasError[keyOf(f)]
		return isError || (known && f.Warning) // publishing a draft makes its faults errors
	})...)
}

func (c *Checker) run(s *snapshot.Snapshot, in Scope) (found []Finding) {
	for i, rule := range c.rules {
		found = append(found, rule(s, in)...)
		if c.Progress != nil {
			c.Progress(i+1, len(c.rules))
		}
	}
	for i := range found {
		found[i].Line = max(1, found[i].Line)
	}
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(found)
}

// Errors returns the findings that are not warnings.
func Errors(found []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return f.Warning })
}

func scopeBetween(before, after *snapshot.Snapshot) Scope {
	in := Scope{Paths: history.Changed(before.State, after.State)}
	seen := map[string]bool{"": true}
	add := func(to *[]string, id string) {
		if !seen[id] {
			seen[id], *to = true, append(*to, id)
		}
	}
	changes := snapshot.EntriesChanged(before, after)
	for _, change := range changes {
		add(&in.Entries, cmp.Or(change.New, change.Old).ID)
		if change.Old != nil {
			in.FormerURLs = append(in.FormerURLs, entries.PlainURL(before, change.Old))
		}
	}
	for _, path := range in.Paths {
		add(&in.Entries, snapshot.SidecarID(path))
	}
	if before.Schema != after.Schema {
		for e := range after.Entries() {
			add(&in.Bystanders, e.ID)
		}
		return in
	}
	for _, change := range changes {
		if was, now := change.Old, change.New; was != nil && (now == nil || now.Trashed != nil || now.Path != was.Path || now.Slug != was.Slug) {
			for _, id := range referrers(after, was) {
				add(&in.Bystanders, id)
			}
		}
	}
	return in
}

// Problems turns those that are not nil into errors.
func Problems(problems ...*snapshot.Problem) []Finding {
	return WithRemedy("Correct the file, or restore it from Git.", problems...)
}

// WithRemedy is Problems for those that editing the file does not put right.
func WithRemedy(remedy string, problems ...*snapshot.Problem) (found []Finding) {
	for _, p := range problems {
		if p != nil {
			found = append(found, Finding{Path: p.Path, Line: p.Line, Message: strings.TrimSuffix(p.Message, ".") + ". " + remedy})
		}
	}
	return found
}

// Touches reports whether a file below one of the folders is in scope.
func (in Scope) Touches(folders ...string) bool {
	return slices.ContainsFunc(in.Paths, func(file string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return snapshot.Inside(folder, file) })
	})
}
