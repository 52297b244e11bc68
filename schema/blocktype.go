package schema

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// BlockType is a kind of block. It keeps every version, because blocks stay
// at the version they were written in until they are migrated.
type BlockType struct {
	// Slug comes from the name of the file that holds the definition.
	Slug        string `json:"-"`
	Label       string `json:"label,omitzero"`
	Description string `json:"description,omitzero"`
	Icon        string `json:"icon,omitzero"`
	Category    string `json:"category,omitzero"`
	// CurrentVersion is the version of new blocks. Zero means 1.
	CurrentVersion int            `json:"currentVersion,omitzero"`
	Versions       []BlockVersion `json:"versions"`
}

// BlockVersion is one shape of a block type.
type BlockVersion struct {
	Version int     `json:"version"`
	Fields  []Field `json:"fields"`
}

// BlockTypes finds a block type by slug, or returns nil.
type BlockTypes func(slug string) *BlockType

// DisplayLabel returns the label, or one made from the slug.
func (b *BlockType) DisplayLabel() string { return cmp.Or(b.Label, Humanize(b.Slug)) }

// ActiveVersion returns CurrentVersion with its default applied.
func (b *BlockType) ActiveVersion() int { return cmp.Or(b.CurrentVersion, 1) }

// Active returns the version of new blocks. It is not nil if Check passes.
func (b *BlockType) Active() *BlockVersion { return b.Version(b.ActiveVersion()) }

// Version returns the version with that number, or nil.
func (b *BlockType) Version(number int) *BlockVersion {
	for i := range b.Versions {
		if b.Versions[i].Version == number {
			return &b.Versions[i]
		}
	}
	return nil
}

// WithFields returns a copy of b with new fields, and how they differ from the
// active version's. A compatible edit changes that version in place. A breaking
// one adds an inactive version if breaking is set, and is an error otherwise.
func (b *BlockType) WithFields(fields []Field, breaking bool) (*BlockType, []Difference, error) {
	next := *b
	next.Versions = slices.Clone(b.Versions)
	differences := CompareFields(b.Active().Fields, fields)
	switch at := slices.IndexFunc(differences, Difference.Breaks); {
	case at < 0:
		next.Active().Fields = fields
	case breaking:
		last := slices.MaxFunc(b.Versions, func(x, y BlockVersion) int { return x.Version - y.Version })
		next.Versions = append(next.Versions, BlockVersion{Version: last.Version + 1, Fields: fields})
	default:
		return nil, differences, refuse(CodeBreakingChange, "existing %s blocks may not fit (%s: %s): set breaking to add a new version",
			b.Slug, differences[at].Path, differences[at].Change)
	}
	return &next, differences, next.Check()
}

// Check returns the first fault in the definition, as a [*DefinitionError].
func (b *BlockType) Check() error {
	if err := CheckIdentifier(b.Slug); err != nil {
		return err
	}
	if b.Active() == nil {
		return invalid("block type %s has no version %d: add it, or set currentVersion to one that it has", b.Slug, b.ActiveVersion())
	}
	for i := range b.Versions {
		v := &b.Versions[i]
		if v.Version < 1 || b.Version(v.Version) != v {
			return invalid("block type %s cannot have the version number %d: count from 1 and use each number once", b.Slug, v.Version)
		}
		if err := v.check(); err != nil {
			return err
		}
	}
	return nil
}

func (v *BlockVersion) check() error {
	for _, f := range v.Fields {
		if err := CheckNewFieldSlug(f.Slug); err != nil {
			return err
		}
		if f.Type == TypeBlocks {
			return invalid("field %s cannot hold blocks inside a block: use a repeater", f.Slug)
		}
		if (f.Type == TypeSelect || f.Type == TypeMultiSelect) && len(f.Rules().Options) == 0 {
			return invalid("field %s has nothing to choose from: list the choices in validation.options", f.Slug)
		}
	}
	return checkFields(v.Fields)
}

// Fingerprint identifies the version's shape. Labels do not count.
func (v *BlockVersion) Fingerprint() string {
	fields := slices.Clone(v.Fields)
	for i := range fields {
		rules := fields[i].Rules()
		rules.SubFields = slices.Clone(rules.SubFields)
		for j := range rules.SubFields {
			rules.SubFields[j].Label = ""
		}
		fields[i].Label, fields[i].Validation = "", &rules
	}
	// Neither step can fail on fields that were themselves read as JSON or YAML.
	encoded, _ := json.Marshal(fields)
	_ = (*jsontext.Value)(&encoded).Canonicalize()
	return fmt.Sprintf("block-type:v1:sha256:%x", sha256.Sum256(encoded))
}
