// Package tour calls every tool of a site in an order in which each succeeds,
// and checks the replies. It works on any site that has an entry with a body.
package tour

import (
	"maps"
	"slices"
	"strings"

	"github.com/galley-cms/galley/mcp"
)

// Chapter is the tour of one subject. It relies on no other chapter.
type Chapter struct {
	Name string
	// Steps leave things of the subject on the site, and Clearing removes them.
	Steps, Clearing []Step
	// Imports is set if the chapter needs an empty site, and a package to fill it with.
	Imports bool
}

// All returns the steps, then the clearing.
func (c Chapter) All() []Step { return slices.Concat(c.Steps, c.Clearing) }

// Chapters returns the tour of those tools. Any that has no step written for
// it is called at the end, with the fewest arguments that fit its schema.
func Chapters(tools []*mcp.Tool) []Chapter {
	chapters := slices.Concat(entryChapters, editorialChapters, pageChapters, siteChapters, []Chapter{{Name: "other"}})
	unvisited := map[string]*mcp.Tool{}
	for _, tool := range tools {
		unvisited[tool.Name] = tool
	}
	byName := maps.Clone(unvisited)
	for _, step := range allSteps(chapters) {
		delete(unvisited, step.name)
	}
	other := &chapters[len(chapters)-1]
	for _, name := range slices.Sorted(maps.Keys(unvisited)) {
		other.Steps = append(other.Steps, call(name, ""))
	}
	for i := range chapters {
		c := &chapters[i]
		c.Steps, c.Clearing = bind(c.Steps, c.Name, byName), bind(c.Clearing, c.Name, byName)
	}
	return chapters
}

func allSteps(chapters []Chapter) (steps []Step) {
	for _, c := range chapters {
		steps = append(steps, c.All()...)
	}
	return steps
}

func bind(steps []Step, chapter string, tools map[string]*mcp.Tool) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].chapter, steps[i].tool = chapter, tools[steps[i].name]
	}
	return steps
}

// Step is one use of a tool. In its texts, $name stands for a value that the visit knows.
type Step struct {
	name, variant, chapter string
	tool                   *mcp.Tool
	// arguments are the members of a JSON object. A required one that is left out is the known value of its name.
	arguments string
	// prepare does what no tool can.
	prepare func(*Visit, M) error
	// kept are name=path, and shown are a path and a text that must be in the value there.
	kept    []string
	shown   [][2]string
	repeats bool
}

// Name is the tool's, with what sets this use of it apart.
func (s Step) Name() string {
	if s.variant == "" {
		return s.name
	}
	return s.name + " (" + s.variant + ")"
}

func call(tool, arguments string) Step { return Step{name: tool, arguments: arguments} }

func (s Step) as(variant string) Step {
	s.variant = variant
	return s
}

func (s Step) after(prepare func(*Visit, M) error) Step {
	s.prepare = prepare
	return s
}

// keeps makes values of the reply known to the chapter's later steps, as _rev and version always are.
func (s Step) keeps(namesAndPaths string) Step {
	s.kept = strings.Fields(namesAndPaths)
	return s
}

// shows requires a value at path, with text in its JSON.
func (s Step) shows(path, text string) Step {
	s.shown = append(slices.Clone(s.shown), [2]string{path, text})
	return s
}

// untilDone repeats the call for as long as its reply asks for another.
func (s Step) untilDone() Step {
	s.repeats = true
	return s.shows("operation.state", `"complete"`)
}
