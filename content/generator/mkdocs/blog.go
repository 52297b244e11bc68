package mkdocs

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

// blog is one instance of Material's blog plugin. Its folders start at the docs folder.
type blog struct {
	options    generator.Table
	dir, posts string
	// The sluggers are nil if the site has rules of its own.
	slugify, slugifyCategory slugger
}

// readBlog takes the plugin, and the text of the settings.
func readBlog(plugin value.Member, text string) blog {
	options := generator.TableOf(plugin.Value)
	b := blog{options: options, dir: path.Clean(cmp.Or(options.Text("blog_dir"), "blog"))}
	b.posts = path.Clean(strings.ReplaceAll(cmp.Or(options.Text("post_dir"), "{blog}/posts"), "{blog}", b.dir))
	read := func(key string) slugger {
		separator := cmp.Or(options.Text(key+"_separator"), "-")
		function := pythonFunction(text, plugin, key)
		if function == "" {
			return sluggerOf(pymdownSlugger, generator.Table{{Key: "case", Value: "lower"}}, separator)
		}
		return sluggerOf(function, options.Table(key, "kwds"), separator)
	}
	b.slugify, b.slugifyCategory = read("post_slugify"), read("categories_slugify")
	return b
}

// blogOf returns the blog that has a file as a post, or nil.
func (m *model) blogOf(file string) *blog {
	for i, b := range m.blogs {
		if generator.Within(path.Join(m.docs, b.posts), file) {
			return &m.blogs[i]
		}
	}
	return nil
}

func dateOf(meta generator.Table) (time.Time, bool) {
	return generator.ParseTime(cmp.Or(meta.Text("date"), meta.Table("date").Text("created")), time.UTC)
}

func (b *blog) standing(meta generator.Table) (s generator.Standing) {
	if buildsDrafts, _ := generator.Truth(b.options.Get("draft")); buildsDrafts {
		return s
	}
	isDraft, isSet := generator.Truth(meta.Get("draft"))
	s.Draft, s.Switch = isDraft, generator.Switch{Name: "draft", ForDraft: true}
	if waits, _ := generator.Truth(b.options.Get("draft_if_future_date")); waits && !isSet {
		s.From, _ = dateOf(meta)
	}
	return s
}

var (
	datePattern = strings.NewReplacer("yyyy", "2006", "yy", "06", "MM", "01", "M", "1", "dd", "02", "d", "2")
	// numericDate is a date pattern that has no names of months or days.
	numericDate = regexp.MustCompile(`^((yyyy|yy|MM?|dd?)([-/.]|$))+$|^yyyyMM(dd)?$`)
)

// pathOf returns the path, without an extension, at which a post is built; or why that is not known.
func (b *blog) pathOf(p generator.Page, meta generator.Table) (stem, why string) {
	dateFormat := cmp.Or(b.options.Text("post_url_date_format"), "yyyy/MM/dd")
	date, hasDate := dateOf(meta)
	switch {
	case b.slugify == nil || b.slugifyCategory == nil || !numericDate.MatchString(dateFormat):
		return "", "the blog's settings have a slugify or a date format that Galley does not know"
	case !hasDate:
		return "", "a post has no date"
	}
	most, err := strconv.Atoi(b.options.Text("post_url_max_categories"))
	if err != nil {
		most = 1
	}
	var categories []string
	for _, category := range value.AsList(meta.Get("categories")) {
		if len(categories) < most {
			categories = append(categories, b.slugifyCategory(generator.TextOf(category)))
		}
	}
	name, slug := generator.Stem(path.Base(p.Path)), meta.Text("slug")
	if slug == "" {
		slug = b.slugify(cmp.Or(meta.Text("title"), firstHeading(p), strings.NewReplacer("-", " ", "_", " ").Replace(name)))
	}
	tokens := strings.NewReplacer(
		"{categories}", strings.Join(categories, "/"), "{date}", date.Format(datePattern.Replace(dateFormat)), "{file}", name, "{slug}", slug,
	)
	return path.Join(b.dir, tokens.Replace(cmp.Or(b.options.Text("post_url_format"), "{date}/{slug}"))), ""
}

// firstHeading returns the title that the first line of a page's body gives, or "".
func firstHeading(p generator.Page) string {
	if p.Document == nil {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimSpace(p.Document.Body()), "\n")
	if !strings.HasPrefix(line, "# ") {
		return ""
	}
	return strings.TrimLeft(line, "# ")
}
