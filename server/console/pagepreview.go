package console

import (
	"crypto/rand"
	"html/template"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/web"
)

// framePolicy gives a component's code an origin of its own, so that it has no
// cookie and no way into the console, even if the frame's address is opened alone.
func framePolicy(nonce string) string {
	return "sandbox allow-scripts; default-src 'none'; script-src 'nonce-" + nonce + "' data:; style-src 'unsafe-inline'; img-src data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
}

// frame is what the preview's script renders.
type frame struct {
	Tree       value.Object              `json:"tree"`
	Components map[string]frameComponent `json:"components"`
}

type frameComponent struct {
	Code       string                `json:"code"`
	Attributes []components.Declared `json:"attributes"`
}

func showPagePreview(v *request) error {
	name, change := v.r.PathValue("name"), v.Query("change")
	// The tool decides whether the person may read the page.
	page, err := call[pages.Info](v.client, "get_page", struct {
		Name   string `json:"name"`
		Change string `json:"change,omitzero"`
	}{name, change})
	if err != nil {
		return err
	}
	view, err := v.Site.View(v.Person, change)
	if err != nil {
		return err
	}
	data := struct{ Nonce, Frame, Problem string }{Nonce: rand.Text()}
	data.Frame, err = v.frameOf(view, page)
	data.Problem = fault.MessageOf(err)
	if err != nil && data.Problem == "" {
		return err
	}
	web.Secure(v.w.Header(), framePolicy(data.Nonce))
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	return frameTemplate().Execute(v.w, data)
}

var frameTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(templateFiles, "templates/frame/frame.html"))
})

func (v *request) frameOf(view *core.View, page pages.Info) (string, error) {
	f := frame{Components: map[string]frameComponent{}}
	tree, err := v.pages.Render(view.Snapshot, page.Name)
	if err == nil {
		err = json.Unmarshal(tree, &f.Tree)
	}
	if err != nil {
		return "", err
	}
	for _, n := range page.Nodes {
		if _, known := f.Components[n.Component.UID]; known {
			continue
		}
		p, _ := components.Latest(view.Snapshot, n.Component.UID) // Render has reported any problem
		if p == nil {
			continue
		}
		var c frameComponent
		for _, uid := range p.AttributeOrder {
			c.Attributes = append(c.Attributes, p.Attributes[uid].Declared)
		}
		for _, executable := range p.Executables {
			c.Code = executable.ExecutableCode
		}
		f.Components[p.UID] = c
	}
	text, err := json.Marshal(f)
	return string(text), err
}
