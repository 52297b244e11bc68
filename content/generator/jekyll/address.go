package jekyll

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/galley-cms/galley/content/generator"
)

var styles = map[string]string{
	"none":     "/:categories/:title:output_ext",
	"date":     "/:categories/:year/:month/:day/:title:output_ext",
	"ordinal":  "/:categories/:year/:y_day/:title:output_ext",
	"pretty":   "/:categories/:year/:month/:day/:title/",
	"weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
}

func (m *model) Address(_ *generator.Repository, from generator.Page) generator.Address {
	p := m.place(from)
	switch {
	case p == nil:
		return generator.Unknown("Jekyll does not read its files as pages")
	case m.rewriter != "":
		return generator.Unknown("the plugin %s decides them", m.rewriter)
	case p.Bare && p.collection != "posts" && !m.buildsBare(p):
		return generator.Address{Unknown: "Jekyll copies a file without front matter as it is, unless the host adds a plugin", Own: true}
	case p.collection == "pages":
		return generator.Address{URL: cleaned(m.pageURL(p))}
	}
	collection := m.settings.Table("collections", p.collection)
	usual := "/:collection/:path" + m.ending()
	if p.collection == "posts" || p.collection == "drafts" {
		usual = cmp.Or(styles[m.style()], m.style())
	} else if isOutput, _ := generator.Truth(collection.Get("output")); !isOutput {
		return generator.Address{}
	}
	template := cmp.Or(p.text("permalink"), collection.Text("permalink"), usual)
	address, isKnown := m.documentURL(p, template)
	if !isKnown {
		return generator.Address{Unknown: "the permalink " + template + " needs what only the build knows", Own: p.text("permalink") != ""}
	}
	return generator.Address{URL: cleaned(address)}
}

// buildsBare reports whether a plugin makes a page of Markdown without front matter.
func (m *model) buildsBare(p *page) bool {
	hasPlugin := m.hasPlugin("jekyll-optional-front-matter") || m.hasPlugin("github-pages")
	return hasPlugin && p.collection == "pages" && !generator.ProjectFile.MatchString(p.inSource)
}

func (m *model) style() string { return cmp.Or(m.settings.Text("permalink"), "date") }

// ending is what the style of permalinks puts after the name of a page that is no post.
func (m *model) ending() string {
	switch style := m.style(); {
	case style == "pretty" || strings.HasSuffix(style, "/"):
		return "/"
	case style == "date" || style == "ordinal" || style == "none" || strings.HasSuffix(style, ":output_ext"):
		return ":output_ext"
	}
	return ""
}

func (m *model) pageURL(p *page) string {
	dir, name := path.Split(p.inSource)
	name = strings.TrimRight(generator.Stem(name), ".")
	usual := "/:path/:basename" + m.ending()
	if name == "index" {
		usual = "/:path/"
	}
	tokens := strings.NewReplacer(":path", dir, ":basename", name, ":output_ext", ".html")
	return tokens.Replace(generator.Unescaped(cmp.Or(p.text("permalink"), usual)))
}

var slashes = regexp.MustCompile(`//+`)

func cleaned(address string) string {
	address = strings.ReplaceAll(strings.ReplaceAll("/"+address, "..", "/"), "./", "")
	return slashes.ReplaceAllString(address, "/")
}

var token = regexp.MustCompile(`:[a-z_]+`)

func (m *model) documentURL(p *page, template string) (address string, isKnown bool) {
	isKnown = true
	address = token.ReplaceAllStringFunc(generator.Unescaped(template), func(found string) string {
		name, isFollowed := strings.CutSuffix(found[1:], "_")
		text, knows := m.tokenValue(p, name)
		isKnown = isKnown && knows
		if isFollowed {
			text += "_"
		}
		return text
	})
	return address, isKnown
}

func (m *model) tokenValue(p *page, token string) (text string, isKnown bool) {
	_, name := p.name()
	switch token {
	case "output_ext":
		return ".html", true
	case "collection":
		return p.collection, true
	case "path":
		return strings.TrimRight(strings.Replace(generator.Stem(p.relative), "_"+p.collection, "", 1), "."), true
	case "name":
		return strings.ToLower(slugify(generator.Stem(path.Base(p.Path)), "")), true
	case "title":
		return slugify(cmp.Or(p.text("slug"), name), "._~!$&'()+,;=@"), true
	case "slug":
		return strings.ToLower(slugify(cmp.Or(p.text("slug"), name), "")), true
	case "categories", "slugified_categories":
		return p.categories(token != "categories"), true
	}
	date, hasDate := m.dateOf(p)
	text = formatDate(date, token)
	return text, hasDate && text != ""
}

// slugify puts a hyphen for each run of other characters than letters, digits and the given marks.
func slugify(text, marks string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !strings.ContainsRune(marks, r)
	}), "-")
}

// categories joins the folders above _posts with those of the defaults and of front matter.
func (p *page) categories(slugified bool) string {
	above, _, _ := strings.Cut("/"+p.relative, "/_"+p.collection)
	names := strings.Split(above, "/")
	inherited, _ := p.defaults.Get("categories")
	own, _ := p.Fields.Get("categories")
	for _, v := range []any{inherited, own} {
		if text, isText := v.(string); isText {
			names = append(names, strings.Fields(text)...)
		} else {
			names = append(names, generator.TextsOf(v)...)
		}
	}
	var distinct []string
	for _, name := range append(names, generator.TextsOf(p.get("category"))...) {
		if slugified {
			name = slugify(name, "")
		}
		name = strings.ToLower(name)
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return strings.Join(distinct, "/")
}

var dateLayouts = map[string]string{
	"year": "2006", "month": "01", "day": "02", "hour": "15", "minute": "04", "second": "05", "i_day": "2", "i_month": "1",
	"short_month": "Jan", "long_month": "January", "short_year": "06", "short_day": "Mon", "long_day": "Monday", "y_day": "002",
}

// formatDate returns "" for a token that is not one of Jekyll's.
func formatDate(date time.Time, token string) string {
	year, week := date.ISOWeek()
	switch token {
	case "w_year":
		return strconv.Itoa(year)
	case "week":
		return fmt.Sprintf("%02d", week)
	case "w_day":
		return strconv.Itoa(cmp.Or(int(date.Weekday()), 7))
	}
	return date.Format(dateLayouts[token])
}
