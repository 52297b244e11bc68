package collections

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
)

// BlockTypeInfo is a block type as tools return it.
type BlockTypeInfo struct {
	ID             string        `json:"id"`
	Slug           string        `json:"slug"`
	Label          string        `json:"label"`
	Description    string        `json:"description,omitzero"`
	Icon           string        `json:"icon,omitzero"`
	Category       string        `json:"category,omitzero"`
	CurrentVersion int           `json:"currentVersion"`
	Source         string        `json:"source"`
	Versions       []VersionInfo `json:"versions"`
	CreatedAt      core.Time     `json:"createdAt"`
	UpdatedAt      core.Time     `json:"updatedAt"`
}

// VersionInfo is a version of a block type as tools return it.
type VersionInfo struct {
	ID          string         `json:"id"`
	BlockTypeID string         `json:"blockTypeId"`
	Version     int            `json:"version"`
	Fields      []schema.Field `json:"fields"`
	Fingerprint string         `json:"fingerprint"`
	Active      bool           `json:"active"`
	CreatedAt   core.Time      `json:"createdAt" doc:"That of its block type."`
	UpdatedAt   core.Time      `json:"updatedAt" doc:"That of its block type."`
}

func blockTypePath(slug string) string { return snapshot.BlockTypesDir + "/" + slug + ".yaml" }

func blockTypeInfo(v *core.View, b *schema.BlockType) BlockTypeInfo {
	last := v.State.Latest(blockTypePath(b.Slug))
	info := BlockTypeInfo{
		ID: access.DeriveID("block type", b.Slug), Slug: b.Slug, Label: b.DisplayLabel(), Description: b.Description, Icon: b.Icon, Category: b.Category,
		CurrentVersion: b.ActiveVersion(), Source: "user", CreatedAt: core.TimeOf(snapshot.Born(last)), UpdatedAt: core.TimeOf(last.Commit.Time),
	}
	for _, version := range b.Versions {
		info.Versions = append(info.Versions, VersionInfo{
			ID: access.DeriveID("block type", b.Slug, strconv.Itoa(version.Version)), BlockTypeID: info.ID, Version: version.Version, Fields: version.Fields,
			Fingerprint: version.Fingerprint(), Active: version.Version == info.CurrentVersion, CreatedAt: info.CreatedAt, UpdatedAt: info.UpdatedAt,
		})
	}
	return info
}

func needBlockType(v *core.View, slug string) (*schema.BlockType, error) {
	if b := v.BlockType(slug); b != nil {
		return b, nil
	}
	if problem := v.Broken[blockTypePath(slug)]; problem != nil {
		return nil, problem.Fault()
	}
	return nil, fault.New(fault.BlockTypeNotFound, "No block type %q. schema_list_block_types shows what is there.", slug)
}

// BlockTypeListing is all block types.
type BlockTypeListing struct {
	Items []BlockTypeInfo `json:"items"`
}

// ListBlockTypes returns the block types by slug.
func ListBlockTypes(v *core.View, _ struct{}) (all BlockTypeListing, _ error) {
	for _, b := range v.BlockTypes {
		all.Items = append(all.Items, blockTypeInfo(v, b))
	}
	return all, nil
}

// BlockTypeResult is one block type.
type BlockTypeResult struct {
	Item BlockTypeInfo `json:"item"`
}

// GetBlockType returns a block type with all its versions.
func GetBlockType(v *core.View, in Name) (BlockTypeResult, error) {
	b, err := needBlockType(v, in.Slug)
	if err != nil {
		return BlockTypeResult{}, err
	}
	return BlockTypeResult{blockTypeInfo(v, b)}, nil
}

// describeBlocks adds all that a caller needs to fill in a blocks field.
func (info *FieldInfo) describeBlocks(v *core.View, rules schema.Validation) {
	info.Validation, info.BlockTypes = &rules, []BlockTypeInfo{}
	shape := sha256.New()
	for _, slug := range slices.Concat(rules.AllowedTypes, rules.RetiredTypes) {
		if b := v.BlockType(slug); b != nil {
			info.BlockTypes = append(info.BlockTypes, blockTypeInfo(v, b))
			shape.Write(fmt.Appendln(nil, slug, slices.Contains(rules.AllowedTypes, slug), b.ActiveVersion(), b.Active().Fingerprint()))
		}
	}
	info.BlockTypeFingerprint = fmt.Sprintf("blocks-field:v1:sha256:%x", shape.Sum(nil))
}
