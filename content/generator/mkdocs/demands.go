package mkdocs

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Demands are those of Material's blog plugin, which ends the build at the first post that it cannot take.
func (m *model) Demands(r *generator.Repository, p generator.Page) generator.Demands {
	b := m.blogOf(p.Path)
	if b == nil || !m.reads(p.Path) {
		return generator.Demands{}
	}
	standing := m.Standing(r, p)
	if standing.Never != "" || standing.DraftBy != "" { // MkDocs keeps these from the plugin
		return generator.Demands{}
	}
	meta, d := m.metaOf(r, p), generator.Demands{DateKey: "date"}
	demand := func(key, what string) {
		if what != "" {
			message := fmt.Sprintf("%s must %s, or MkDocs cannot build the site.", key, what)
			d.Unmet = append(d.Unmet, schema.Issue{Path: key, Code: schema.IssueCustom, Message: message})
		}
	}
	demand("date", ofDate(p, meta))
	for _, member := range meta {
		demand(member.Key, ofType(member))
	}
	if standing.Draft { // it is read, and then left out
		return d
	}
	if b.has("authors") {
		file, ids := b.authors(r, m.docs)
		demand("authors", ofChoice(meta.Get("authors"), ids, file))
	}
	if allowed := b.options.Names("categories_allowed"); b.has("categories") && len(allowed) > 0 {
		demand("categories", ofChoice(meta.Get("categories"), allowed, "categories_allowed"))
	}
	mark := cmp.Or(b.options.Text("post_excerpt_separator"), "<!-- more -->")
	if b.options.Text("post_excerpt") == "required" && p.Document != nil && !strings.Contains(p.Document.Body(), mark) {
		demand(cmp.Or(p.Collection.Body, "body"), "have "+mark+" where its excerpt ends")
	}
	return d
}

// timestamp is what PyYAML reads as a date.
var timestamp = regexp.MustCompile(
	`^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$`)

func isNoDate(m value.Member) bool {
	text := generator.TextOf(m.Value)
	day, _, _ := strings.Cut(strings.NewReplacer("T", " ", "t", " ", "\t", " ").Replace(text), " ")
	_, err := time.Parse("2006-1-2", day)
	return err != nil || !timestamp.MatchString(text)
}

// ofDate returns what a post's date must do and does not, or "".
func ofDate(p generator.Page, meta generator.Table) string {
	dates := meta.Table("date")
	if len(dates) == 0 {
		dates = generator.Table{{Key: "created", Value: meta.Get("date")}}
	}
	switch {
	case dates.Get("created") == nil:
		return "say when the post was created"
	case slices.ContainsFunc(dates, isNoDate):
		return "be such as 2026-03-02 or 2026-03-02T09:30:00Z"
	case p.Document != nil && p.Document.WithBareDates("date") != p.Document:
		return "be written without quotes"
	}
	return ""
}

// ofType is ofDate for the other keys whose type the plugin checks.
func ofType(m value.Member) string {
	isNoText := func(v any) bool { return value.Kind(v) != "string" }
	switch m.Key {
	case "authors", "categories":
		if names, isList := m.Value.([]any); !isList || slices.ContainsFunc(names, isNoText) {
			return "be a list of texts"
		}
	case "readtime":
		if n, isNumber := m.Value.(value.Number); m.Value != nil && (!isNumber || strings.ContainsAny(string(n), ".eE")) {
			return "be a whole number"
		}
	case "draft", "pin":
		if _, isFlag := generator.Truth(m.Value); m.Value != nil && !isFlag {
			return "be true or false"
		}
	case "slug":
		if m.Value != nil && isNoText(m.Value) {
			return "be a text"
		}
	}
	return ""
}

// ofChoice is ofDate for names that must be among those that a source allows.
func ofChoice(v any, allowed []string, source string) string {
	for _, name := range generator.TextsOf(v) {
		if !slices.Contains(allowed, name) {
			return fmt.Sprintf("be among those in %s (%s), which %q is not",
				source, cmp.Or(strings.Join(allowed, ", "), "none so far"), name)
		}
	}
	return ""
}

// has reports whether a feature that is on by default is on.
func (b *blog) has(feature string) bool {
	isOn, isSet := generator.Truth(b.options.Get(feature))
	return isOn || !isSet
}

// authors returns the blog's file of authors, and the ids in it.
func (b *blog) authors(r *generator.Repository, docs string) (file string, ids []string) {
	file = cmp.Or(b.options.Text("authors_file"), "{blog}/.authors.yml")
	file = path.Join(docs, strings.ReplaceAll(file, "{blog}", b.dir))
	for _, author := range r.Table(file).Table("authors") {
		ids = append(ids, author.Key)
	}
	return file, ids
}
