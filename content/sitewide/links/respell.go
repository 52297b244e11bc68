package links

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

// respelling finds a new spelling for the path of one link, so that it leads where it did.
type respelling struct {
	before, after *Site
	// files gives the new paths of the files that have moved.
	files map[string]string
	// from is the entry that has the link, as it is now.
	from *snapshot.Entry
	link Link
	was  Target
}

func (r respelling) file() string { return cmp.Or(r.files[r.was.File], r.was.File) }

// leads reports whether a target leads to what the link did, and not by a redirect unless the link did.
func (r respelling) leads(target string) bool {
	was, now := r.was, r.after.Resolve(r.from, r.link.Form, target)
	switch {
	case !now.Found || now.space == byFormerURL && was.space != byFormerURL:
		return false
	case now.climbs && !was.climbs: // which a browser forgives, but not every generator or base path
		return false
	case was.rest != "" && was.Entry == nil && was.rest[0] == '/': // a folder, which is there while anything is in it
		moved, _ := r.name(was.space)
		return now.space == was.space && (now.full == was.full || now.full == moved)
	case was.holder != nil:
		isAsGood := now.space == was.space || r.link.Form > markup.Guessed || was.space == byFormerURL
		return now.holder != nil && now.holder.ID == was.holder.ID && (now.Entry == nil) == (was.Entry == nil) && isAsGood
	}
	return now.File == r.file()
}

// target returns the link's target in the same style if it can, else in another that its form allows, else "".
func (r respelling) target() string {
	if r.was.path == "" || r.leads(r.link.Target) {
		return r.link.Target
	}
	for _, way := range r.ways() {
		if target := r.spelled(way); target != "" && r.leads(target) {
			return target
		}
	}
	return ""
}

func (r respelling) ways() []reading {
	own := r.was.reading
	ways := []reading{own}
	switch {
	case own.space == byFormerURL:
		ways = append(ways, reading{space: byURL, start: own.start, cut: own.cut})
	case own.space == byLogical || own.space == byBase:
		ways = append(ways, reading{space: byLogical, cut: "/"})
	case own.space == byStem || own.space == byFile && own.start == fromRoot:
		ways = append(append(ways, fromEach(r.after.roots, own.cut)...), reading{space: byFile, start: fromPage})
	}
	return ways
}

// name returns the whole name of the link's target in a space, as the site is now.
func (r respelling) name(in space) (full string, known bool) {
	was := r.was
	if in == byFormerURL {
		return was.full, true
	}
	full, known = "/"+r.file(), true
	if was.holder != nil {
		holder := r.after.Entry(was.holder.ID)
		if holder == nil {
			return "", false
		}
		full, known = r.after.nameIn(in, holder)
		if in == byFile && was.space == byStem {
			full = strings.TrimSuffix(full, path.Ext(full))
		}
	}
	if !known || len(full) < len(was.rest) || !strings.EqualFold(full[len(full)-len(was.rest):], was.rest) {
		return "", false
	}
	return full[:len(full)-len(was.rest)] + was.full[was.named:], true
}

// urlEnding is how a URL ends: as a folder's, as a file's, or in neither way.
func urlEnding(url string) string {
	for _, ending := range [...]string{"/", ".html"} {
		if strings.HasSuffix(url, ending) {
			return ending
		}
	}
	return ""
}

// spelled returns the target as one reading takes it, or "" if that cannot reach it.
func (r respelling) spelled(way reading) string {
	full, known := r.name(way.space)
	if !known {
		return ""
	}
	isFolder := strings.HasSuffix(r.was.path, "/")
	if r.was.Entry != nil && way.space == byURL {
		url := entries.PlainURL(r.after.Snapshot, r.after.Entry(r.was.Entry.ID))
		if urlEnding(url) != urlEnding(entries.PlainURL(r.before.Snapshot, r.was.Entry)) {
			full, isFolder = strings.TrimSuffix(url, "/"), strings.HasSuffix(url, "/")
		}
	}
	spelled, reaches := r.pathTo(way, full)
	if !reaches {
		return ""
	}
	if isFolder || spelled == "" {
		spelled += "/"
	}
	return r.was.origin + escapedLike(r.link, spelled) + r.was.end
}

// pathTo returns the way to a whole name from where a reading starts.
func (r respelling) pathTo(way reading, full string) (spelled string, reaches bool) {
	base, known := r.after.base(way, r.from)
	if way.start == fromRoot {
		rest, isBelow := strings.CutPrefix(full+"/", base+"/")
		spelled = strings.TrimSuffix(strings.TrimSuffix(way.cut, "/")+"/"+rest, "/")
		if way.cut == "" && r.was.path[0] != '/' {
			spelled = strings.TrimPrefix(spelled, "/")
		}
		return spelled, isBelow
	}
	// By way of the folder above, since a page at /a/b is not reached from /a/b/c as ".".
	folder, name := path.Split(cmp.Or(full, "/"))
	if strings.HasSuffix(r.was.path, "/") || way.space != byURL {
		folder, name = cmp.Or(full, "/"), ""
	}
	steps, _ := filepath.Rel(cmp.Or(base, "/"), folder) // both are absolute
	spelled = path.Join(filepath.ToSlash(steps), name)
	needsDot := strings.HasPrefix(r.was.path, "./") || strings.Contains(spelled, ":") ||
		strings.HasPrefix(r.was.path, ".") && r.link.Form != markup.Wiki
	if needsDot && spelled != "." && spelled != ".." && !strings.HasPrefix(spelled, "../") {
		spelled = "./" + spelled
	}
	return spelled, known
}

// escapedLike escapes what would end a link, and all else if the old spelling was escaped.
func escapedLike(old Link, spelled string) string {
	switch oldPath, _ := markup.Cut(old.Form, old.Target); {
	case old.Form > markup.Guessed:
		return spelled
	case strings.Contains(oldPath, "%") || strings.ContainsAny(spelled, `%#?"<>\`):
		return strings.NewReplacer("(", "%28", ")", "%29").Replace(generator.Escaped(spelled))
	case old.Form == markup.Guessed && strings.HasPrefix(oldPath, "."), strings.Contains(oldPath, " "):
		return spelled
	}
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "'", "%27").Replace(spelled)
}

// unknownTarget keeps the URL that a link such as ../../tags/ makes, although no file shows what is there.
func (r respelling) unknownTarget(wasFrom *snapshot.Entry) string {
	way := reading{space: byURL, start: fromPage}
	isURL := r.link.Form == markup.Plain && strings.HasPrefix(r.was.path, "../") && !strings.Contains(path.Base(r.was.path), ".md")
	if !isURL || r.after.Resolve(r.from, r.link.Form, r.link.Target).Found {
		return r.link.Target
	}
	full, wasKnown := r.before.full(way, wasFrom, r.was.path)
	now, _ := r.after.full(way, r.from, r.was.path)
	spelled, known := r.pathTo(way, full)
	if !wasKnown || !known || now == full {
		return r.link.Target
	}
	if strings.HasSuffix(r.was.path, "/") {
		spelled += "/"
	}
	return escapedLike(r.link, spelled) + r.was.end
}

// Spell returns the target for a new Markdown link to an entry: its file where the
// generator turns that into a URL and checks it, else its URL. from is nil for a page that has no file yet.
func (s *Site) Spell(from, to *snapshot.Entry) string {
	escaped := func(target string) string { return escapedLike(Link{Form: markup.Plain}, target) }
	url, ways := entries.PlainURL(s.Snapshot, to), s.Generator.Links
	for alias, folder := range ways.Aliases {
		rest, isBelow := strings.CutPrefix(to.Path, folder+"/")
		if isBelow && !ways.ByFile && slices.Contains(s.Generator.Content, folder) {
			return escaped(alias + "/" + rest)
		}
	}
	switch {
	case from != nil && (ways.ByFile || url == ""):
		return escaped(media.PathFrom(from.Path, to.Path))
	case url == "":
		return escaped("/" + to.Path)
	}
	return escaped(s.Generator.BasePath + url)
}

// OmitsBase reports whether a target starts at the top of the site and leaves out the site's base path.
// Pages that do so rely on their theme to add it.
func (s *Site) OmitsBase(target string) bool {
	base := s.Generator.BasePath
	isRooted := strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//")
	return base != "" && isRooted && !strings.HasPrefix(target, base+"/")
}
