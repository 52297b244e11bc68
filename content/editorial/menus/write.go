package menus

import (
	"cmp"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
)

// CreateInput are the arguments of Create.
type CreateInput struct {
	Name          string `json:"name" pattern:"^[a-z][a-z0-9_]*$"`
	Label         string `json:"label"`
	Locale        string `json:"locale,omitzero"`
	TranslationOf string `json:"translationOf,omitzero" doc:"Id of a menu whose items to copy; needs locale."`
}

const maxNameLength = 63

// Create makes an empty menu, or a translation that starts with the items of its source.
func Create(tx *core.Tx, in CreateInput) (core.Reply[Menu], error) {
	locale, err := entries.ListedLocale(tx.Config.Locales, in.Locale)
	if err != nil {
		return nil, err
	}
	made := menufile.Content{Label: in.Label}
	if in.TranslationOf != "" {
		made.Items, err = translatedItems(tx, in, locale)
		if err != nil {
			return nil, err
		}
	}
	if err := checkNew(tx, in.Name, locale); err != nil {
		return nil, err
	}
	tx.Describe(subject("Create", in.Name, locale))
	return described(Target{in.Name, locale}), core.PutYAML(tx, menufile.Path(tx.Snapshot, in.Name, locale), &made)
}

func checkNew(tx *core.Tx, name, locale string) error {
	if len(name) > maxNameLength || schema.CheckFolder(name) != nil {
		return fault.New(fault.Validation, "%.80q cannot be a file's name on every system. Choose another, of up to %d characters.", name, maxNameLength)
	}
	for _, f := range menufile.All(tx.Snapshot) {
		if schema.FoldName(f.Name) == schema.FoldName(name) && inLocale(f, locale) {
			return fault.New(fault.Conflict, "That menu exists in %s already, as %s. Edit it, or choose another name.", locale, f.Revision.Path)
		}
	}
	for _, extension := range codec.DataExtensions {
		if own := menufile.Folder(tx.Snapshot) + extension; tx.State.Latest(own).Exists() {
			return fault.New(fault.Conflict, "The site keeps its own menus in %s, which a folder of that name would hide from its templates. A person has to rename that file first.", own)
		}
	}
	return nil
}

func translatedItems(tx *core.Tx, in CreateInput, locale string) ([]menufile.Item, error) {
	if in.Locale == "" {
		return nil, fault.New(fault.Validation, "translationOf needs `locale`, the language of the new menu.")
	}
	source, err := withID(tx.Snapshot, in.TranslationOf)
	if err != nil {
		return nil, err
	}
	if source.Name != in.Name {
		return nil, fault.New(fault.Validation, "A translation has the name of its source. Pass the name %q.", source.Name)
	}
	return links{&tx.View, source}.translate(source.Items, locale), source.Problem.Fault()
}

// TranslateInput are the arguments of Translate.
type TranslateInput struct {
	Name   string `json:"name"`
	Locale string `json:"locale" min:"1"`
	Label  string `json:"label,omitzero"`
}

// Translate is Create for a translation of the menu with that name or id.
func Translate(tx *core.Tx, in TranslateInput) (core.Reply[Menu], error) {
	source, err := withID(tx.Snapshot, in.Name)
	if err != nil {
		return nil, err
	}
	return Create(tx, CreateInput{source.Name, cmp.Or(in.Label, source.Label), in.Locale, idOf(tx.Snapshot, source)})
}

func described(target Target) core.Reply[Menu] {
	return func(v *core.View) (Menu, error) {
		f, err := target.only(v)
		if err != nil {
			return Menu{}, err
		}
		menu := describe(v.Snapshot, f)
		menu.Notice = noticeIfUnread(v, f)
		return menu, nil
	}
}

func subject(verb, name, locale string) string { return verb + " menu " + name + " (" + locale + ")" }

// UpdateInput are the arguments of Update.
type UpdateInput struct {
	Target `json:",embed"`
	Label  string `json:"label"`
}

// Update changes a menu's label.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[Menu], error) {
	f, err := in.only(&tx.View)
	if err != nil {
		return nil, err
	}
	tx.Describe(subject("Relabel", f.Name, f.Locale))
	return described(Target{f.Name, f.Locale}), f.Write(tx, menufile.Content{Label: in.Label, Items: f.Items})
}

// Deleted is the result of Delete.
type Deleted struct {
	Deleted bool `json:"deleted"`
}

// Delete removes a menu in one locale.
func Delete(tx *core.Tx, in Target) (core.Reply[Deleted], error) {
	f, err := in.only(&tx.View)
	if err != nil {
		return nil, err
	}
	tx.Describe(subject("Delete", f.Name, f.Locale))
	return core.Returns(Deleted{true}), tx.Remove(f.Revision.Path)
}
