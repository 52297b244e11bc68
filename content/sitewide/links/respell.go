package links

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator/address"
)

// Move is a site before and after some of its pages and files have moved.
type Move struct {
	Before, After *Site
	// Files gives the new path of a file that is not an entry.
	Files func(path string) string
}

// Respell returns now, a text of an entry after the move, with the links of
// was, the same text before it, leading where they did. It counts those that changed.
func (m Move) Respell(entry *snapshot.Entry, was, now *codec.Document) (next *codec.Document, count int, err error) {
	texts := map[string][]string{}
	markup.EachText(was, func(key, text string) { texts[key] = append(texts[key], text) })
	next, err = markup.MapTexts(now, func(key, moved string) string {
		if len(texts[key]) == 0 {
			return moved
		}
		text := texts[key][0]
		links := m.Before.outline(entry, key, text).Links
		texts[key] = texts[key][1:]
		if key != "" && len(links) == 0 {
			return moved
		}
		var out strings.Builder
		done := 0
		for _, link := range links {
			if target := m.target(entry, link.Form, link.In(text)); target != link.In(text) {
				out.WriteString(text[done:link.Start] + target)
				done, count = link.End, count+1
			}
		}
		return out.String() + text[done:]
	})
	return next, count, err
}

// Changes reports whether the move calls for another spelling of a link.
func (m Move) Changes(from *snapshot.Entry, link Link) bool {
	return m.target(from, link.Form, link.Target) != link.Target
}

func (m Move) target(from *snapshot.Entry, form markup.Form, target string) string {
	was, page := m.Before.Resolve(from, form, target), m.After.Entry(from.ID)
	if !was.Found || was.path == "" || m.stillLeads(was, m.After.Resolve(page, form, target)) {
		return target
	}
	full, known := m.nameAfter(was)
	if !known {
		return target
	}
	spelled := was.cut + strings.TrimPrefix(full, was.root)
	if was.relative {
		base, _ := m.After.base(was.space, page)
		way, _ := filepath.Rel(cmp.Or(base, "/"), cmp.Or(full, "/")) // both are absolute
		spelled = filepath.ToSlash(way)
		if spelled[0] != '.' && (strings.HasPrefix(was.path, ".") || strings.Contains(spelled, ":")) {
			spelled = "./" + spelled
		}
	} else if was.cut == "" && was.path[0] != '/' {
		spelled = strings.TrimPrefix(spelled, "/")
	}
	if strings.HasSuffix(was.path, "/") || spelled == "" {
		spelled += "/"
	}
	return was.origin + escapedLike(target, form, spelled) + was.end
}

func (m Move) stillLeads(was, now Target) bool {
	switch {
	case !now.Found || now.space == byFormerURL && was.space != byFormerURL:
		return false
	case was.rest != "" && was.Entry == nil: // a folder, which is there while anything is in it
		return now.full == was.full
	case was.holder != nil:
		return now.holder != nil && now.holder.ID == was.holder.ID && now.space == was.space
	}
	return now.File == m.Files(was.File)
}

// nameAfter returns the whole name of a link's target after the move, in the space of the link.
func (m Move) nameAfter(t Target) (full string, known bool) {
	if t.space == byFormerURL {
		return t.full, true
	}
	full, known = "/"+m.Files(t.File), true
	if t.holder != nil {
		full, known = m.After.nameIn(t.space, m.After.Entry(t.holder.ID))
	}
	if !known || len(full) < len(t.rest) || !strings.EqualFold(full[len(full)-len(t.rest):], t.rest) {
		return "", false
	}
	full = full[:len(full)-len(t.rest)] + t.full[t.named:]
	return full, strings.HasPrefix(full+"/", path.Join("/", t.root))
}

// escapedLike escapes what would end a link, and all else if the old spelling was escaped.
func escapedLike(old string, form markup.Form, spelled string) string {
	switch {
	case strings.Contains(old, "%"):
		return address.Escaped(spelled)
	case form > markup.Embedded || strings.Contains(old, " "):
		return spelled
	}
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(spelled)
}
