package console

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
	"github.com/galley-cms/galley/server/web"
)

//go:embed templates
var templateFiles embed.FS

// templates are parsed at the first page, so that a command pays nothing for them.
var templates = sync.OnceValue(func() map[string]*web.Template {
	funcs := template.FuncMap{
		"args": arguments, "json": form.JSON, "link": link, "file": fileURL, "when": when, "bytes": byteSize, "count": count, "tone": tone,
		"input": form.New, "options": form.Options[string], "humanize": schema.Humanize,
	}
	all := map[string]*web.Template{}
	files, _ := fs.Glob(templateFiles, "templates/*.html") // the pattern is valid
	for _, file := range files {
		all[strings.TrimSuffix(path.Base(file), ".html")] = web.Parse(templateFiles, funcs, "templates/parts/*.html", file)
	}
	return all
})

// arguments returns keys and values as a JSON object, for a tool.
func arguments(pairs ...any) (string, error) { return form.JSON(objectOf(pairs)) }

func objectOf(pairs []any) (object value.Object) {
	for i := 0; i+1 < len(pairs); i += 2 {
		var v any
		switch given := pairs[i+1].(type) {
		case bool:
			v = given
		case int:
			v = value.Int(given)
		default:
			v = fmt.Sprint(given)
		}
		object = object.With(fmt.Sprint(pairs[i]), v)
	}
	return object
}

// link returns the address of a console page.
func link(segments ...string) string {
	address := base
	for _, segment := range segments {
		address += "/" + url.PathEscape(segment)
	}
	return address
}

// when takes a time.Time or a core.Time. The page's script rewrites it for the reader's zone.
func when(at any) template.HTML {
	var t time.Time
	switch at := at.(type) {
	case time.Time:
		t = at
	case core.Time:
		t, _ = time.Parse(time.RFC3339, string(at))
	case *core.Time:
		if at != nil {
			return when(*at)
		}
	}
	if t.IsZero() {
		return "never"
	}
	return template.HTML(t.UTC().Format(`<time datetime="` + time.RFC3339 + `">2 Jan 2006, 15:04 UTC</time>`))
}

func byteSize(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%d kB", n/1e3)
	}
	return count(int(n), "byte", "bytes")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// tone returns the class that colours a state.
func tone(state any) string {
	switch strings.ToLower(fmt.Sprint(state)) {
	case "published", "merged", "added", "restored", "passed", "approved":
		return "good"
	case "scheduled", "submitted", "pending", "changed", "moved", "unpublished":
		return "warn"
	case "trashed", "deleted", "removed", "denied", "failed":
		return "bad"
	}
	return ""
}

// text returns what a pointer holds, or "".
func text(p *string) string {
	if p == nil {
		return ""
	}
	return *p
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}
