package components

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema/constraint"
	"github.com/galley-cms/galley/schema/value"
)

// The types of attribute that need more than a check of their JSON type.
const (
	Markdown        = "markdown"
	RichText        = "richText"
	Link            = "link"
	StorageResource = "storageResource"
	Slot            = "components"
)

// kind is what a type of attribute holds and allows.
type kind struct {
	jsonType, typeScript string
	zero                 any
	keywords             []string
}

var (
	textKind = kind{"string", "string", "", []string{"default", "minLength", "maxLength", "pattern", "format"}}
	listKind = kind{"array", "readonly string[]", []any{}, []string{"default", "minItems", "maxItems", "items"}}
	kinds    = map[string]kind{
		"boolean": {"boolean", "boolean", false, []string{"default"}},
		"number":  {"number", "number", value.Int(0), []string{"default", "minimum", "maximum", "multipleOf", "decimalPlaces"}},
		"string":  textKind, "text": textKind, Markdown: textKind, RichText: textKind,
		Link: listKind, StorageResource: listKind,
		Slot: {"array", "readonly Node[]", []any{}, []string{"minItems", "maxItems", "items"}},
	}
	commonKeywords = []string{"type", "title", "description", "required"}
	// enforced are the keywords that JSON Schema's own validator applies.
	enforced = []string{"minimum", "maximum", "multipleOf", "minLength", "maxLength", "pattern", "minItems", "maxItems"}
)

// Declared is an attribute as files and tools give it.
type Declared struct {
	UID    string       `json:"uid,omitzero"`
	Type   string       `json:"type" enum:"boolean,number,string,text,markdown,richText,link,storageResource,components"`
	Schema value.Object `json:"schema"`
}

// Attribute is one that has been checked. Its Schema has every keyword that GenoaCMS insists on.
type Attribute struct {
	Declared
	Title    string
	Required bool
	// Default is the value of a node that has none.
	Default any
	// Accepts holds the names or uids of what a slot takes; none takes all.
	Accepts []string

	// rules is nil if the type is the only rule.
	rules *constraint.Schema
}

var attributeUID = regexp.MustCompile(`^[\w-]{1,64}$`)

// checkAttributes checks a component's attributes, each of which has a uid.
func checkAttributes(declared []Declared) ([]*Attribute, error) {
	attributes := make([]*Attribute, len(declared))
	titles, uids := map[string]bool{}, map[string]bool{}
	for i, d := range declared {
		a, err := checkAttribute(d)
		if err != nil {
			return nil, fault.New(fault.InvalidHeader, "attribute %d: %v.", i+1, err)
		}
		switch title := strings.TrimSpace(a.Title); {
		case title == "passthrough":
			return nil, fault.New(fault.ReservedAttributeName, "passthrough. Every component has a parameter of that name; choose another title.")
		case titles[title]:
			return nil, fault.New(fault.DuplicateAttributeName, "%s. Give each attribute a title of its own.", title)
		case uids[a.UID]:
			return nil, fault.New(fault.UnknownAttribute, "%s. It is given twice; leave uid out for a new attribute.", a.UID)
		default:
			attributes[i], titles[title], uids[a.UID] = a, true, true
		}
	}
	return attributes, nil
}

func checkAttribute(d Declared) (*Attribute, error) {
	k, known := kinds[d.Type]
	if !known || !attributeUID.MatchString(d.UID) {
		return nil, fmt.Errorf("type %.40q or uid %.70q is not valid", d.Type, d.UID)
	}
	if at, found := constraint.Unportable("schema", d.Schema); found {
		return nil, fmt.Errorf("%s: %s", at, strings.TrimSuffix(constraint.Portable, "."))
	}
	allowed := slices.Concat(commonKeywords, k.keywords)
	for _, m := range d.Schema {
		if !slices.Contains(allowed, m.Key) {
			return nil, fmt.Errorf("a %s attribute has no keyword %.40q; use %s", d.Type, m.Key, strings.Join(allowed, ", "))
		}
	}
	a := &Attribute{Declared: d, Title: d.Schema.String("title"), Default: k.zero}
	a.Schema = completed(d)
	if err := a.readKeywords(k); err != nil {
		return nil, err
	}
	if err := a.readLimits(); err != nil {
		return nil, err
	}
	if initial, has := a.Schema.Get("default"); has {
		a.Default = initial
		if a.Check(initial) != nil {
			return nil, fmt.Errorf("the default does not fit: %w", a.Check(initial))
		}
	}
	return a, nil
}

// completed fills in what a schema may leave out.
func completed(d Declared) value.Object {
	full := value.Object{{Key: "type", Value: kinds[d.Type].jsonType}, {Key: "title", Value: ""}, {Key: "description", Value: ""}, {Key: "required", Value: false}}
	if d.Type == Slot {
		full = full.With("items", value.Object{{Key: "type", Value: "string"}})
	}
	for _, m := range d.Schema {
		if items, is := m.Value.(value.Object); is && m.Key == "items" && d.Type == Slot && items.String("type") == "" {
			m.Value = items.With("type", "string")
		}
		full = full.With(m.Key, m.Value)
	}
	return full
}

func (a *Attribute) readKeywords(k kind) error {
	for _, m := range a.Schema {
		fits := true
		switch m.Key {
		case "type":
			if m.Value != k.jsonType {
				return fmt.Errorf("the schema of a %s attribute has the type %s", a.Type, k.jsonType)
			}
		case "title":
			if strings.TrimSpace(a.Title) == "" {
				return errors.New("its schema needs a title, which names the attribute")
			}
		case "description", "format":
			_, fits = m.Value.(string)
		case "required":
			a.Required, fits = m.Value.(bool)
		case "decimalPlaces":
			places, err := strconv.Atoi(fmt.Sprint(m.Value))
			_, isNumber := m.Value.(value.Number)
			fits = isNumber && err == nil && places >= 0 && places <= 100
		case "items":
			items, isObject := m.Value.(value.Object)
			fits = isObject && (a.Type != Slot || a.readAccepted(items))
		}
		if !fits {
			return fmt.Errorf(`%s cannot be this %s; description and format are strings, required is a boolean, decimalPlaces is 0 to 100, and a slot's items is {"enum": [names]}`, m.Key, value.Kind(m.Value))
		}
	}
	return nil
}

func (a *Attribute) readAccepted(items value.Object) bool {
	listed, has := items.Get("enum")
	names, isList := listed.([]any)
	for _, name := range names {
		if text, isText := name.(string); isText {
			a.Accepts = append(a.Accepts, text)
		}
	}
	return has == isList && len(a.Accepts) == len(names) && items.String("type") == "string" && len(items.Without("enum")) == 1
}

func (a *Attribute) readLimits() (err error) {
	limits := slices.DeleteFunc(slices.Clone(a.Schema), func(m value.Member) bool { return !slices.Contains(enforced, m.Key) })
	if places, has := a.Schema.Get("decimalPlaces"); has {
		step := value.Object{{Key: "multipleOf", Value: "1e-" + places.(value.Number)}}
		limits = limits.With("allOf", []any{step})
	}
	if len(limits) == 0 {
		return nil
	}
	a.rules, err = constraint.Compile(limits)
	if err != nil {
		return err
	}
	for _, pair := range [][2]string{{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}} {
		low, hasLow := a.Limit(pair[0])
		if high, hasHigh := a.Limit(pair[1]); hasLow && hasHigh && low > high {
			return fmt.Errorf("%s is above %s", pair[0], pair[1])
		}
	}
	return nil
}

// Limit returns a numeric keyword, and whether the schema has it.
func (a *Attribute) Limit(keyword string) (float64, bool) {
	n, has := a.Schema.At(keyword).(value.Number)
	return n.Float(), has
}
