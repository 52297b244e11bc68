package tour

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/server/sitetest"
)

// M is a JSON object.
type M = sitetest.M

// Site is a site as one admin reaches it, whose writes are direct. Both
// methods return the result without its envelope, and fail on any refusal.
type Site interface {
	// Call makes the calls that the tour is about.
	Call(tool *mcp.Tool, arguments M) ([]byte, error)
	// Send makes a request below /api, to prepare for a call.
	Send(method, path string, body io.Reader) ([]byte, error)
}

// Visit is one tour of one site.
type Visit struct {
	site Site
	// common is known to all chapters.
	common M
	known  map[string]M
	// archive is the package to import.
	archive string
}

// Begin starts a visit of a site that has the files of [Furnishings]. Each visit of one site needs its own serial number.
func Begin(site Site, serial int) (*Visit, error) {
	v := &Visit{site: site, known: map[string]M{}, common: M{"n": strconv.Itoa(serial), "mark": fmt.Sprintf("waymark%dx", serial)}}
	return v, v.survey(serial)
}

// BeginImport starts a visit of an empty site, for the chapter that imports the package in the file archive.
func BeginImport(site Site, archive string) *Visit {
	return &Visit{site: site, known: map[string]M{}, common: M{}, archive: archive}
}

// Known returns what a chapter's steps so far have made known under a name, or "".
func (v *Visit) Known(chapter, name string) string {
	text, _ := v.knownIn(chapter)[name].(string)
	return text
}

func (v *Visit) knownIn(chapter string) M {
	if v.known[chapter] == nil {
		v.known[chapter] = maps.Clone(v.common)
	}
	return v.known[chapter]
}

// Take makes a step's call and checks the reply.
func (v *Visit) Take(s Step) error {
	if err := v.take(s, v.knownIn(s.chapter)); err != nil {
		return fmt.Errorf("%s, in the tour's chapter %q: %w", s.Name(), s.chapter, err)
	}
	return nil
}

func (v *Visit) take(s Step, known M) error {
	if s.tool == nil {
		return errors.New("the catalogue has no such tool")
	}
	if s.prepare != nil {
		if err := s.prepare(v, known); err != nil {
			return err
		}
	}
	arguments := mcptest.Sample(s.tool.Input.FullSchema()).(M)
	for name := range arguments {
		if value, isKnown := known[name]; isKnown {
			arguments[name] = value
		}
	}
	var written M
	if err := json.Unmarshal([]byte("{"+expand(s.arguments, known)+"}"), &written); err != nil {
		return err
	}
	maps.Copy(arguments, written)
	for {
		reply, err := parse(v.site.Call(s.tool, arguments))
		if err != nil {
			return err
		}
		if !s.repeats || reply.Get("nextRequestInMs").Value == nil {
			return s.check(reply, known)
		}
	}
}

func (s Step) check(reply sitetest.JSON, known M) error {
	for _, name := range []string{"_rev", "version"} {
		if token := reply.String(name); token != "" {
			known[name] = token
		}
	}
	for _, pair := range s.kept {
		name, path, _ := strings.Cut(pair, "=")
		known[name] = reply.Get(path).Value
		if known[name] == nil {
			return fmt.Errorf("the reply lacks %s: %.300s", path, reply.Text(""))
		}
	}
	for _, shown := range s.shown {
		if path, text := shown[0], expand(shown[1], known); reply.Get(path).Value == nil || !strings.Contains(reply.Text(path), text) {
			return fmt.Errorf("the reply lacks %q at %q: %.300s", text, path, reply.Text(""))
		}
	}
	return nil
}

// expand writes known values into JSON: a string as it stands between quotes, and any other whole.
func expand(text string, known M) string {
	return os.Expand(text, func(name string) string {
		value, _ := json.Marshal(known[name]) // it was decoded from JSON
		if _, isText := known[name].(string); isText {
			value = value[1 : len(value)-1]
		}
		return string(value)
	})
}

func parse(text []byte, err error) (reply sitetest.JSON, _ error) {
	if err == nil {
		err = json.Unmarshal(text, &reply.Value, jsontext.AllowDuplicateNames(true))
	}
	return reply, err
}

// ask calls a route with JSON, or with nothing.
func (v *Visit) ask(method, path string, body M) (sitetest.JSON, error) {
	return parse(v.site.Send(method, path, Body(body)))
}
