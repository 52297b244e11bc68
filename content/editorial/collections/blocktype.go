package collections

import (
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// BlockField is one field of a block type.
type BlockField struct {
	Slug         string             `json:"slug"`
	Label        string             `json:"label,omitzero"`
	Type         schema.FieldType   `json:"type" enum:"string,text,url,number,integer,boolean,datetime,select,multiSelect,markdown,portableText,image,file,repeater"`
	Required     bool               `json:"required,omitzero"`
	DefaultValue value.Any          `json:"defaultValue,omitzero"`
	Validation   *schema.Validation `json:"validation,omitzero"`
	Options      value.Object       `json:"options,omitzero"`
}

func fieldsOf(sent []BlockField) []schema.Field {
	fields := make([]schema.Field, len(sent))
	for i, f := range sent {
		fields[i] = schema.Field{Slug: f.Slug, Label: f.Label, Type: f.Type, Required: f.Required, DefaultValue: f.DefaultValue, Validation: f.Validation, Options: f.Options}
	}
	return fields
}

// BlockTypeSettings say how editors see a block type.
type BlockTypeSettings struct {
	Description value.Opt[string] `json:"description,omitzero"`
	Icon        value.Opt[string] `json:"icon,omitzero"`
	Category    value.Opt[string] `json:"category,omitzero"`
}

func (s BlockTypeSettings) applyTo(b *schema.BlockType) {
	s.Description.Apply(&b.Description)
	s.Icon.Apply(&b.Icon)
	s.Category.Apply(&b.Category)
}

// CreateBlockTypeInput is a new block type.
type CreateBlockTypeInput struct {
	Slug              string       `json:"slug" pattern:"^[a-z][a-z0-9_]*$"`
	Label             string       `json:"label" min:"1" max:"200"`
	Fields            []BlockField `json:"fields"`
	BlockTypeSettings `json:",embed"`
}

// CreateBlockType defines a block type, at version 1.
func CreateBlockType(tx *core.Tx, in CreateBlockTypeInput) (core.Reply[BlockTypeResult], error) {
	if tx.State.Latest(blockTypePath(in.Slug)).Exists() {
		return nil, fault.New(fault.BlockTypeExists, "The block type %s exists already. Change it with schema_update_block_type.", in.Slug)
	}
	b := &schema.BlockType{Slug: in.Slug, Label: in.Label, Versions: []schema.BlockVersion{{Version: 1, Fields: fieldsOf(in.Fields)}}}
	in.applyTo(b)
	tx.Describe("Create the block type " + b.Slug)
	return saveBlockType(tx, b)
}

func saveBlockType(tx *core.Tx, b *schema.BlockType) (core.Reply[BlockTypeResult], error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	return func(v *core.View) (BlockTypeResult, error) { return GetBlockType(v, Name{b.Slug}) }, core.PutYAML(tx, blockTypePath(b.Slug), b)
}

// BlockTypeGuard names a block type, and shows that the caller has seen its active version.
type BlockTypeGuard struct {
	Slug                string `json:"slug"`
	ExpectedFingerprint string `json:"expectedFingerprint" min:"1" doc:"That of the active version."`
}

// FingerprintDetails are the details of a fault about an outdated fingerprint.
type FingerprintDetails struct {
	Expected string `json:"expectedFingerprint"`
	Actual   string `json:"actualFingerprint"`
}

// edit returns a copy of the block type to change.
func (g BlockTypeGuard) edit(tx *core.Tx) (*schema.BlockType, error) {
	b, err := needBlockType(&tx.View, g.Slug)
	if err != nil {
		return nil, err
	}
	tx.RelyOn(blockTypePath(g.Slug))
	if actual := b.Active().Fingerprint(); actual != g.ExpectedFingerprint {
		return nil, fault.New(fault.Conflict, "The block type %s has changed since you read it. Read it again with schema_get_block_type.", b.Slug).
			With(FingerprintDetails{g.ExpectedFingerprint, actual})
	}
	return new(*b), tx.Broken[blockTypePath(g.Slug)].Fault()
}

// UpdateBlockTypeInput is a change to a block type. What it leaves out stays as it is.
type UpdateBlockTypeInput struct {
	BlockTypeGuard    `json:",embed"`
	Label             *string      `json:"label,omitzero" min:"1" max:"200"`
	Fields            []BlockField `json:"fields,omitzero" doc:"All of them."`
	Breaking          bool         `json:"breaking,omitzero" doc:"Let an edit that old blocks may not fit add an inactive version."`
	BlockTypeSettings `json:",embed"`
}

// BreakingDetails are the details of a fault about an edit that old blocks may not fit.
type BreakingDetails struct {
	Differences []schema.Difference `json:"differences"`
}

// UpdateBlockType changes the active version in place if its blocks still fit, and adds a version otherwise.
func UpdateBlockType(tx *core.Tx, in UpdateBlockTypeInput) (core.Reply[BlockTypeResult], error) {
	b, err := in.edit(tx)
	if err != nil {
		return nil, err
	}
	set(&b.Label, in.Label)
	in.applyTo(b)
	if in.Fields != nil {
		var differences []schema.Difference
		b, differences, err = b.WithFields(fieldsOf(in.Fields), in.Breaking)
		if err != nil {
			if !in.Breaking && slices.ContainsFunc(differences, schema.Difference.Breaks) {
				err = fault.New(fault.BlockTypeBreakingChange, "%v", err).With(BreakingDetails{differences})
			}
			return nil, err
		}
	}
	tx.Describe("Update the block type " + b.Slug)
	return saveBlockType(tx, b)
}

// ActivateInput names the version that new blocks get.
type ActivateInput struct {
	BlockTypeGuard `json:",embed"`
	Version        int `json:"version" min:"1"`
}

// ActivateBlockType makes a version the active one. It changes no entry.
func ActivateBlockType(tx *core.Tx, in ActivateInput) (core.Reply[BlockTypeResult], error) {
	b, err := in.edit(tx)
	if err != nil {
		return nil, err
	}
	if b.Version(in.Version) == nil {
		return nil, fault.New(fault.BlockTypeVersionConflict, "%s has no version %d. schema_get_block_type lists its versions.", b.Slug, in.Version)
	}
	if in.Version != b.ActiveVersion() {
		b.CurrentVersion = in.Version
	}
	tx.Describe("Activate another version of the block type " + b.Slug)
	return saveBlockType(tx, b)
}

// settleBlockTypes checks the types that a blocks field allows, and retires
// those that it allowed before, since entries may still hold such blocks.
func settleBlockTypes(v *core.View, was, f *schema.Field) error {
	if f.Type != schema.TypeBlocks {
		return nil
	}
	var rules schema.Validation
	set(&rules, f.Validation)
	for _, slug := range rules.AllowedTypes {
		if _, err := needBlockType(v, slug); err != nil {
			return err
		}
	}
	known := slices.Concat(was.Rules().RetiredTypes, was.Rules().AllowedTypes)
	rules.RetiredTypes = nil
	for _, slug := range known {
		if !slices.Contains(rules.AllowedTypes, slug) && !slices.Contains(rules.RetiredTypes, slug) {
			rules.RetiredTypes = append(rules.RetiredTypes, slug)
		}
	}
	if f.Validation != nil || rules.RetiredTypes != nil {
		f.Validation = &rules
	}
	return nil
}
