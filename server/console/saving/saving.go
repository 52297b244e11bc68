// Package saving writes what a form of the console has changed. The form sends each value
// that was touched beside the one that it was typed over. At the moment of commit, the codec
// merges that with whatever others have saved since.
package saving

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
)

// Input is a form's unsaved part.
type Input struct {
	Subject string `json:"subject"`
	// Target names what is edited, as the subject's tool does.
	Target value.Object `json:"target"`
	// Version is the one that the form showed, if the subject has versions.
	Version string `json:"version,omitzero"`
	Edits   []Edit `json:"edits" max:"10000"`
	// Choices settle the clashes of an earlier try, by their ids: mine, theirs or both.
	Choices map[string]string `json:"choices,omitzero"`
	Publish bool              `json:"publish,omitzero"`
}

// Edit is one value that was touched.
type Edit struct {
	Path  []string  `json:"path" min:"1" max:"8"`
	Base  value.Any `json:"base,omitzero"`
	Value value.Any `json:"value,omitzero"`
	// Remove tells an emptied field from one that is set to null.
	Remove bool `json:"remove,omitzero"`
}

// Changes returns the edits as one object.
func (in Input) Changes() value.Object {
	changes := value.Object{}
	for _, e := range in.Edits {
		changes = with(changes, e.Path, e.Value.Value)
	}
	return changes
}

// Result says what happened.
type Result struct {
	// Clashes are why nothing was saved.
	Clashes []Clash `json:"clashes,omitzero"`
	// Changed is false if the site had all of it already.
	Changed bool `json:"changed"`
	// Overtaken says that someone else had saved since the form was shown. An entry is
	// then not published, since the person has not read all that would go live.
	Overtaken bool   `json:"overtaken"`
	Version   string `json:"version,omitzero"`
	// Withheld says why the site's generator will not build an entry that is published.
	Withheld   string          `json:"withheld,omitzero"`
	References core.References `json:"references,omitzero"`
	Change     *core.Change    `json:"change,omitzero"`
}

// Saver saves the forms of one site.
type Saver struct {
	Site *core.Site
	// Find returns a tool by name. A save needs the rights of its subject's tool, and passes that tool's checks.
	Find func(name string) (*mcp.Tool, error)
}

// Save makes at most one commit.
func (s Saver) Save(ctx context.Context, person *access.Caller, in Input) (Result, error) {
	subject, err := subjectNamed(in.Subject)
	if err != nil {
		return Result{}, err
	}
	tool, err := s.Find(subject.tool)
	if err != nil {
		return Result{}, err
	}
	admit := func(u update) (arguments []byte, err error) {
		arguments, err = json.Marshal(subject.arguments(u))
		if err == nil {
			_, err = tool.Prepare(person, arguments)
		}
		return arguments, err
	}
	// Before anything is read, since a clash shows values.
	if _, err := admit(updateOf(in, in.Version, in.Edits)); err != nil {
		return Result{}, err
	}
	request := core.Request{Caller: person, Tool: subject.tool}
	result, change, err := core.Write(ctx, s.Site, request, func(tx *core.Tx) (core.Reply[Result], error) {
		reply, err := subject.plan(tx, in, admit)
		return reply, tx.ShownError(err)
	})
	result.Change = change
	return result, err
}

func (s subject) plan(tx *core.Tx, in Input, admit func(update) ([]byte, error)) (core.Reply[Result], error) {
	before, err := s.read(&tx.View, in.Target)
	if err != nil {
		return nil, err
	}
	m := merging{view: &tx.View, choices: in.Choices, describe: before.describe, overtaken: before.Version != in.Version}
	edits := m.mergeAll(in.Edits, before.Values)
	if len(m.clashes) > 0 {
		return core.Returns(Result{Clashes: m.clashes, Overtaken: true}), nil
	}
	u := updateOf(in, before.Version, edits)
	u.publish = in.Publish && !m.overtaken
	arguments, err := admit(u)
	if err != nil {
		return nil, err
	}
	if err := s.write(tx, arguments, u); err != nil {
		return nil, err
	}
	return func(v *core.View) (Result, error) {
		after, err := s.read(v, in.Target) // which fails if the edit has renamed it
		changed := err != nil || after.Version != before.Version || !value.Equal(after.Values, before.Values)
		return Result{
			Changed: changed, Overtaken: m.overtaken, Version: after.Version, Withheld: after.withheld, References: tx.References(v),
		}, nil
	}, nil
}

// update is what a subject is to store.
type update struct {
	target  value.Object
	version string
	// changes has null for each path in removed.
	changes value.Object
	removed [][]string
	publish bool
}

func updateOf(in Input, version string, edits []Edit) update {
	u := update{target: in.Target, version: version, changes: Input{Edits: edits}.Changes()}
	for _, e := range edits {
		if e.Remove && e.Value.Value == nil {
			u.removed = append(u.removed, e.Path)
		}
	}
	return u
}

// withTarget returns arguments that name the target, whatever they said of it.
func (u update) withTarget(arguments value.Object) value.Object {
	for _, m := range u.target {
		arguments = arguments.With(m.Key, m.Value)
	}
	return arguments
}

// removedIn splits the changes below a path into those that set a key and the keys that go.
func (u update) removedIn(parent ...string) (set value.Object, removed []string) {
	set, _ = at(u.changes, parent).(value.Object)
	for _, path := range u.removed {
		if last := len(path) - 1; slices.Equal(path[:last], parent) {
			set, removed = set.Without(path[last]), append(removed, path[last])
		}
	}
	return append(value.Object{}, set...), removed
}

func at(v any, path []string) any {
	for _, key := range path {
		object, _ := v.(value.Object)
		v = object.At(key)
	}
	return v
}

func with(object value.Object, path []string, v any) value.Object {
	if len(path) > 1 {
		v = with(object.Object(path[0]), path[1:], v)
	}
	return object.With(path[0], v)
}

// recast turns one Go form of some JSON into another.
func recast[To any](from any) (to To, _ error) {
	text, err := json.Marshal(from, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return to, err
	}
	if err := json.Unmarshal(text, &to); err != nil {
		return to, fault.New(fault.Validation, "The form does not fit what it edits. Load the page again.")
	}
	return to, nil
}
