package schema

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

// Check returns the first fault in the definition, as a [*DefinitionError].
func (f *Field) Check() error {
	switch {
	case f.Slug == "":
		return refuse(CodeInvalidSlug, "a field has no slug: give it the key that its values are stored under")
	case !slices.Contains(FieldTypes(), f.Type):
		return invalid("field %s has the unknown type %q: use one of %s", f.Slug, f.Type, Join(FieldTypes(), ", "))
	case f.Indexed && !f.Type.Indexable():
		return refuse(CodeNotIndexable, "field %s is of type %s, which cannot be indexed: remove indexed", f.Slug, f.Type)
	case f.Required && f.Type == TypeBlocks:
		return invalid("field %s holds blocks and cannot be required: set validation.minItems instead", f.Slug)
	}
	if err := f.checkRules(); err != nil {
		return err
	}
	return f.checkDefault()
}

func (f *Field) checkRules() error {
	rules := f.Rules()
	if _, err := regexp.Compile(rules.Pattern); err != nil {
		return invalid("field %s has a bad pattern (%v): use RE2 syntax, which has no lookaround or backreferences", f.Slug, err)
	}
	if min(orDefault(rules.MinLength, 0), orDefault(rules.MaxLength, 0)) < 0 || min(orDefault(rules.MinItems, 0), orDefault(rules.MaxItems, 0)) < 0 {
		return invalid("field %s has a negative length or item count: use 0 or more", f.Slug)
	}
	return cmp.Or(
		checkRange(f, "min", rules.Min, "max", rules.Max),
		checkRange(f, "minLength", rules.MinLength, "maxLength", rules.MaxLength),
		checkRange(f, "minItems", rules.MinItems, "maxItems", rules.MaxItems),
		f.checkSubFields(),
	)
}

func checkRange[T cmp.Ordered](f *Field, lowName string, low *T, highName string, high *T) error {
	if low != nil && high != nil && *low > *high {
		return invalid("no value fits field %s, as %s (%v) is above %s (%v): change one of them", f.Slug, lowName, *low, highName, *high)
	}
	return nil
}

func (f *Field) checkDefault() error {
	v := f.DefaultValue.Value
	if v == nil {
		return nil
	}
	if f.Type == TypeBlocks {
		if value.Equal(v, []any{}) {
			return nil
		}
		return invalid("field %s holds blocks, whose keys must be unique: remove defaultValue", f.Slug)
	}
	var check validator
	check.field(f.Slug, f, v, nil)
	if len(check.issues) > 0 {
		return invalid("the default does not fit its field (%s): change or remove defaultValue", check.issues[0].Message)
	}
	return nil
}

func checkFields(fields []Field) error {
	seen := make(map[string]bool, len(fields))
	for i := range fields {
		f := &fields[i]
		if err := f.Check(); err != nil {
			return err
		}
		if seen[f.Slug] {
			return refuse(CodeFieldExists, "there is already a field %s: change that one, or choose another slug", f.Slug)
		}
		seen[f.Slug] = true
	}
	return nil
}
