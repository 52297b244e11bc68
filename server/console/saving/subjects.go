package saving

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/documents"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/menus"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/schema/value"
)

// State is what a form edits, as it is in one view.
type State struct {
	Values value.Object
	// Version is "" for a subject that has none.
	Version string

	withheld string
	describe func(key, text string) string
}

// subject is one kind of thing that a form edits.
type subject struct {
	// tool is the one that an agent would call.
	tool string
	read func(v *core.View, target value.Object) (State, error)
	// arguments are those of tool, and write gets them as JSON.
	arguments func(update) value.Object
	write     func(tx *core.Tx, arguments []byte, u update) error
}

var subjects = map[string]subject{
	"entry":     {"content_update", readEntry, entryArguments, writing(entries.Update)},
	"document":  {"update_document", reading(documents.Get), documentArguments, writeDocument},
	"settings":  {"settings_update", readSettings, settingsArguments, writeSettings},
	"media":     {"media_update", reading(media.Get, "item"), asGiven, writing(media.Update)},
	"term":      {"taxonomy_update_term", reading(taxonomies.GetTerm, "term"), asGiven, writing(taxonomies.UpdateTerm)},
	"menu":      {"menu_set_items", readMenu, menuArguments, writeMenu},
	"menuLabel": {"menu_update", reading(menus.Get), asGiven, writing(menus.Update)},
	"node":      {"set_values", readNode, nodeArguments, writing(new(pages.Pages).SetValues)},
}

func subjectNamed(name string) (subject, error) {
	s, isKnown := subjects[name]
	if !isKnown {
		return s, fault.New(fault.Validation, "No form edits %.80q. Load the page again.", name)
	}
	return s, nil
}

// Read returns the values that a form of a subject starts from. The caller has checked the right to read them.
func Read(v *core.View, subject string, target value.Object) (State, error) {
	s, err := subjectNamed(subject)
	if err != nil {
		return State{}, err
	}
	return s.read(v, target)
}

// reading takes the values from a read's result, or from one member of it.
func reading[In, Out any](read func(*core.View, In) (Out, error), member ...string) func(*core.View, value.Object) (State, error) {
	return func(v *core.View, target value.Object) (State, error) {
		in, err := recast[In](target)
		if err != nil {
			return State{}, err
		}
		out, err := read(v, in)
		if err != nil {
			return State{}, err
		}
		all, err := recast[value.Object](out)
		values, _ := at(all, member).(value.Object)
		return State{Values: values}, err
	}
}

func writing[In, Out any](write func(*core.Tx, In) (core.Reply[Out], error)) func(*core.Tx, []byte, update) error {
	return func(tx *core.Tx, arguments []byte, _ update) error {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return err
		}
		_, err := write(tx, in)
		return err
	}
}

func asGiven(u update) value.Object { return u.withTarget(u.changes) }

func documentArguments(u update) value.Object {
	set, _ := u.removedIn("data")
	return u.withTarget(value.Object{{Key: "data", Value: set}})
}

func writeDocument(tx *core.Tx, arguments []byte, u update) error {
	in, err := recast[documents.UpdateInput](jsontext.Value(arguments))
	if err != nil {
		return err
	}
	_, removed := u.removedIn("data")
	_, err = documents.UpdateAndRemove(tx, in, removed)
	return err
}

func readNode(v *core.View, target value.Object) (State, error) {
	page, err := new(pages.Pages).Get(v, pages.GetInput{Name: target.String("page")})
	if err != nil {
		return State{}, err
	}
	i := slices.IndexFunc(page.Nodes, func(n pages.Node) bool { return n.UID == target.String("node") })
	if i < 0 {
		return State{}, fault.New(fault.NotFound, "Someone has removed this part of the page, so nothing was saved.")
	}
	values := value.Object{}
	for _, held := range page.Nodes[i].Values {
		values = append(values, value.Member{Key: held.UID, Value: held.Value.Value})
	}
	return State{Values: value.Object{{Key: "values", Value: values}}, Version: page.Version}, nil
}

func nodeArguments(u update) value.Object { return asGiven(u).With("version", u.version) }
