package settings

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // so that a zone is known on every machine

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// Input holds the settings to change. Null removes an image.
type Input = settings[value.Opt[ImageInput]]

func check(in Input) error {
	if in.URL != nil && *in.URL != "" && config.Origin(*in.URL) == "" {
		return fault.New(fault.Validation, "url must look like https://example.com, or be empty.")
	}
	if in.Timezone != nil {
		if _, err := time.LoadLocation(*in.Timezone); err != nil || strings.HasPrefix(strings.ToLower(*in.Timezone), "local") {
			return fault.New(fault.Validation, "%.80q is not a time zone. Use an IANA name, such as Europe/Rome.", *in.Timezone)
		}
	}
	return nil
}

// Update changes the settings that are given, also inside social and seo.
func Update(tx *core.Tx, in Input) (core.Reply[Settings], error) {
	return UpdateAndRemove(tx, in, nil)
}

// UpdateAndRemove is Update that also removes top-level settings, such as a number, which has no empty value.
func UpdateAndRemove(tx *core.Tx, in Input, remove []string) (core.Reply[Settings], error) {
	if err := check(in); err != nil {
		return nil, err
	}
	var given value.Object
	if text, err := json.Marshal(in); err != nil {
		return nil, err
	} else if err := json.Unmarshal(text, &given); err != nil {
		return nil, err
	}
	for _, key := range remove {
		given = given.With(key, nil)
	}
	doc, err := read(tx.Snapshot)
	if err != nil {
		return nil, err
	}
	merged, err := merge(tx.Snapshot, doc.Fields, given)
	if err != nil {
		return nil, err
	}
	edit, changed := editFor(doc.Fields, merged, given)
	reply, file := func(v *core.View) (Settings, error) { return Get(v, struct{}{}) }, Path(tx.Snapshot)
	tx.RelyOn(file)
	if len(changed) == 0 {
		return reply, nil
	}
	doc, err = doc.Apply(edit)
	if err != nil {
		return nil, core.Explain(file, err)
	}
	tx.Describe("Update settings: " + strings.Join(changed, ", "))
	return reply, tx.Put(file, doc.Source())
}

func merge(s *snapshot.Snapshot, stored, given value.Object) (value.Object, error) {
	for _, m := range given {
		had := stored.At(m.Key)
		if isSitesOwn(m.Key, had) {
			return nil, fault.New(fault.Conflict, "%s gives %s another shape, which the site's templates may rely on. A person has to change it in the file.", Path(s), m.Key)
		}
		var err error
		switch members, isObject := m.Value.(value.Object); {
		case slices.Contains(groups, m.Key):
			group, _ := had.(value.Object)
			group, err = merge(s, group, members)
			if len(group) == 0 {
				m.Value = nil
			} else {
				m.Value = group
			}
		case isObject:
			m.Value, err = storedImage(s, m.Key, members, had)
		}
		if err != nil {
			return nil, err
		}
		if m.Value == nil {
			stored = stored.Without(m.Key)
		} else {
			stored = stored.With(m.Key, m.Value)
		}
	}
	return stored, nil
}

// isSitesOwn reports whether writing a setting would destroy a structure that Galley did not make.
func isSitesOwn(key string, had any) bool {
	switch had := had.(type) {
	case nil:
		return false
	case []any:
		return true
	case value.Object:
		return !slices.Contains(groups, key) && (!slices.Contains(images, key) || had.String("src") == "")
	default:
		return slices.Contains(groups, key)
	}
}

// editFor returns the edit from before to after in the keys of given, and those that it changes.
func editFor(before, after, given value.Object) (edit codec.Edit, changed []string) {
	for _, m := range given {
		was := before.At(m.Key)
		now, kept := after.Get(m.Key)
		if value.Equal(was, now) {
			continue
		}
		changed = append(changed, m.Key)
		if kept {
			edit.Set = append(edit.Set, value.Member{Key: m.Key, Value: now})
		} else {
			edit.Remove = append(edit.Remove, m.Key)
		}
	}
	return edit, changed
}
