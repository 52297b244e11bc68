package builds

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/review/builds/built"
	"github.com/galley-cms/galley/repo/history"
)

// edits are what a change does to the site's files.
type edits struct {
	live, proposed *snapshot.Snapshot
	// paths are in order, and leave out Galley's own files, documents and buckets.
	paths []string
}

func editsBetween(live, proposed *snapshot.Snapshot) edits {
	paths := slices.DeleteFunc(history.Changed(live.State, proposed.State), func(file string) bool {
		kind := core.KindOf(live, file)
		isSame := live.State.Visible(file) == proposed.State.Visible(file)
		return isSame || snapshot.Inside(config.Dir, file) || kind == core.DocumentKind || kind == core.ObjectKind
	})
	return edits{live, proposed, paths}
}

func (e edits) touch(file string) bool {
	_, found := slices.BinarySearch(e.paths, file)
	return found
}

// complaint says how a command failed.
func (o *output) complaint() string {
	message := "The command " + o.failure.Reason + "."
	if line := firstError(o.Log); line != "" && o.failure.Status != 0 {
		message += " " + line
	}
	return message
}

// blame returns the finding for a command that failed, with the changed file that its log names most fully,
// or else the one that brings in a name which the error quotes.
func (e edits) blame(o *output) Finding {
	f := Finding{Message: o.complaint()}
	log, longest := errorsIn(o.Log), 0
	for _, file := range e.paths {
		for name := file; len(name) > longest; _, name, _ = strings.Cut(name, "/") { // generators count from their own folders
			if strings.Contains(log, name) {
				f.Path, longest = file, len(name)
			}
		}
	}
	for _, quoted := range quotedName.FindAllStringSubmatch(firstError(o.Log), -1) {
		if f.Path == "" {
			f.Path = e.introducing(quoted[1])
		}
	}
	return f
}

var quotedName = regexp.MustCompile("[\"'`]([^\"'`\\s]{3,})[\"'`]")

// judge compares two builds. What the change publishes has to be built by the time mergeAt.
func (e edits) judge(before, after *built.Site, mergeAt time.Time) outcome {
	was, now := sourcesOf(before, e.live), sourcesOf(after, e.proposed)
	difference := built.Compare(before, after, func(file string) bool { return e.touch(now.pathOf(file)) })
	o := outcome{Result: Result{State: Passed}, Sources: map[string]string{}}
	urlsOf := func(in sources, files []string) []string {
		urls := make([]string, len(files))
		for i, file := range files {
			urls[i] = in.urlOf(file)
			if source := in.pathOf(file); source != "" {
				o.Sources[urls[i]] = source
			}
		}
		slices.Sort(urls)
		return urls
	}
	o.Result.Pages = Pages{Added: urlsOf(now, difference.Added), Removed: urlsOf(was, difference.Removed), Changed: urlsOf(now, difference.Changed)}
	for _, shared := range difference.Shared {
		edit := SharedEdit{Removed: shared.Removed, Added: shared.Added, Count: len(shared.Pages), URL: now.urlOf(shared.Pages[0])}
		o.Result.Pages.Shared = append(o.Result.Pages.Shared, edit)
	}
	o.Result.Findings = slices.Concat(e.unbuilt(was, now, difference.Added, mergeAt), e.lost(was, now, difference.Removed), e.dead(was, now))
	if len(o.Result.Findings) > 0 {
		o.Result.State = Failed
	}
	return o
}

// dead returns a finding for each address that has come to lead nowhere.
func (e edits) dead(was, now sources) (found []Finding) {
	for _, link := range built.NewDeadLinks(was.Site, now.Site) {
		page := link.Pages[0]
		f := Finding{URL: now.urlOf(page), Message: fmt.Sprintf("The %s %s leads nowhere.", link.Kind, link.Address)}
		if link.Anchor != "" {
			f.Message = fmt.Sprintf("The link %s leads to a page without the anchor %q.", link.Address, link.Anchor)
		}
		if len(link.Pages) > 1 {
			f.Message += fmt.Sprintf(" It is on %d pages.", len(link.Pages))
		}
		// The cause is the edit of the link's page, or of its target, or of the file that spells it.
		own, target := now.pathOf(page), was.pathOf(page)
		if link.Path != "" {
			target = was.pathOf(was.Find(link.Path))
		}
		if !link.InContent {
			own = ""
		}
		switch {
		case e.touch(own):
			f.Path = own
		case e.touch(target):
			f.Path = target
		case len(found) < maxFindings:
			name := cmp.Or(link.Anchor, strings.TrimSuffix(path.Base(link.Path), path.Ext(link.Path)))
			f.Path = cmp.Or(e.introducing(name), own)
		}
		found = append(found, f)
	}
	return found
}

// introducing returns a changed file that has a name in it, and had not; or "".
func (e edits) introducing(name string) string {
	const maxSearched = 200
	has := func(s *snapshot.Snapshot, file string) bool {
		text := core.PlainText(s.State, file)
		return text != "" && strings.Contains(text, name)
	}
	for _, file := range e.paths[:min(len(e.paths), maxSearched)] {
		if has(e.proposed, file) && !has(e.live, file) {
			return file
		}
	}
	return ""
}

// lost returns a finding for each URL that is gone although the change keeps its source where it was.
// A page without a known source, such as that of a tag, may come and go with the entries that it lists.
func (e edits) lost(was, now sources, removed []string) (found []Finding) {
	for _, file := range removed {
		source := was.entries[file]
		if source == nil || now.Answers(was.URL(file)) {
			continue
		}
		kept := e.proposed.AtFile(source.Path)
		if kept == nil || kept.Live() == nil {
			continue
		}
		f := Finding{URL: was.urlOf(file), Path: source.Path}
		if moved := now.files[kept.ID]; moved != "" {
			f.Message = fmt.Sprintf("The page moves from %s to %s, and nothing redirects the old address.", f.URL, now.urlOf(moved))
		} else {
			f.Message = fmt.Sprintf("The page %s is no longer built, although its entry is still published%s.", f.URL, e.because(kept))
		}
		found = append(found, f)
	}
	for from, to := range built.LostRedirects(was.Site, now.Site) {
		url := was.urlOf(from)
		message := fmt.Sprintf("The address %s no longer redirects to %s.", url, now.urlOf(to))
		found = append(found, Finding{URL: url, Path: now.pathOf(to), Message: message})
	}
	return found
}

// because returns the end of a sentence that gives the generator's reason to leave an entry out, if it has one.
func (e edits) because(entry *snapshot.Entry) string {
	if reason := e.proposed.Withheld(entry, time.Now()); reason != "" {
		return ": " + reason
	}
	return ""
}

// unbuilt returns a finding for each entry that the change publishes and that has no page, where those beside it have.
func (e edits) unbuilt(was, now sources, added []string, mergeAt time.Time) (found []Finding) {
	for _, change := range snapshot.EntriesChanged(e.live, e.proposed) {
		entry := change.New
		if entry == nil || entry.Live() == nil || now.files[entry.ID] != "" {
			continue
		}
		if change.Old != nil && change.Old.Live() != nil && (was.files[entry.ID] == "" || change.Old.Path == entry.Path) {
			continue // it was not built before either, or has been reported as lost
		}
		standing := e.proposed.Generator.Standing(e.proposed.Page(entry))
		if standing.From.After(time.Now()) && standing.Withheld(mergeAt) == "" {
			continue
		}
		c := e.proposed.Collection(entry.Collection)
		title := c.Title(entries.Stored(c, entry.Live()))
		isElsewhere := slices.ContainsFunc(added, func(file string) bool { return now.entries[file] == nil && now.Says(file, title) })
		if !isElsewhere && was.wouldBuild(entry, now.expected(entry) != "" || standing.Never != "") {
			message := "The change publishes this entry, and the build has no page for it" + e.because(entry) + "."
			found = append(found, Finding{URL: now.expected(entry), Path: entry.Path, Message: message})
		}
	}
	return found
}

// wouldBuild reports whether an entry is of a kind that gets pages, going by the others in its folder, then in its
// collection, and then by what the generator's rules say.
func (s sources) wouldBuild(entry *snapshot.Entry, byRules bool) bool {
	var inFolder, inCollection struct{ all, built int }
	for other := range s.snapshot.In(entry.Collection) {
		if other.Live() == nil {
			continue
		}
		count := &inCollection
		if path.Dir(other.Path) == path.Dir(entry.Path) {
			count = &inFolder
		}
		count.all++
		if s.files[other.ID] != "" {
			count.built++
		}
	}
	switch {
	case inFolder.all > 0:
		return inFolder.built > 0
	case inCollection.all > 0:
		return inCollection.built > 0
	}
	return byRules
}
