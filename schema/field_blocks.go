package schema

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

const defaultMaxBlocks = 100

// The keys that say what a block is.
const (
	blockTypeKey    = "_type"
	blockVersionKey = "_version"
	blockKey        = "_key"
)

func (c *validator) blocks(path string, rules Validation, v, old any) any {
	items, ok := expect[[]any](c, path, v, "an array of blocks")
	if !ok {
		return v
	}
	checkBounds(c, path, itemCount, len(items), rules.MinItems, rules.MaxItems)
	oldBlocks := blocksByKey(old)
	if len(oldBlocks) > 0 && len(items) > 0 && len(blocksByKey(v)) == 0 && !c.ReplaceBlocks {
		c.report(path, IssueCustom, "has blocks, but none that was sent has a _key: send the keys of those to keep, or set replaceBlocks")
	}
	checked, existing := make([]any, len(items)), existingItems(old)
	seen := map[string]bool{}
	for i, item := range items {
		at := itemPath(path, i)
		block, _ := item.(value.Object)
		key := block.String(blockKey)
		if key != "" && seen[key] {
			c.report(keyPath(at, blockKey), IssueCustom, "repeats the key %q: leave it out to get a new one", key)
		}
		seen[key] = true
		if kept, ok := existing(item); ok {
			checked[i] = kept
		} else if _, ok := expect[value.Object](c, at, item, "a block"); ok {
			checked[i] = c.block(at, rules, block, oldBlocks[key])
		}
	}
	return checked
}

func blocksByKey(v any) map[string]value.Object {
	items, _ := v.([]any)
	blocks := map[string]value.Object{}
	for _, item := range items {
		if block, _ := item.(value.Object); block.String(blockKey) != "" {
			blocks[block.String(blockKey)] = block
		}
	}
	return blocks
}

// block checks one block. Old is the existing block with the same key, or nil.
func (c *validator) block(path string, rules Validation, block, old value.Object) value.Object {
	slug := cmp.Or(block.String(blockTypeKey), old.String(blockTypeKey))
	if slug == "" && len(rules.AllowedTypes) == 1 {
		slug = rules.AllowedTypes[0]
	}
	if slug != old.String(blockTypeKey) {
		old = nil
	}
	blockType := c.blockType(keyPath(path, blockTypeKey), rules, slug, old != nil || c.stored)
	if blockType == nil {
		return block
	}
	version := c.blockVersion(keyPath(path, blockVersionKey), blockType, block, old)
	if version == nil {
		return block
	}
	if versionOf(old, blockType.ActiveVersion()) != version.Version {
		old = nil // a migrated block must have the new shape through and through
	}
	key := block.String(blockKey)
	if key == "" && !c.stored {
		key = c.NewKey()
	}
	head := value.Object{
		{Key: blockTypeKey, Value: slug},
		{Key: blockVersionKey, Value: value.Int(version.Version)},
		{Key: blockKey, Value: key},
	}
	content := block.Without(blockTypeKey).Without(blockVersionKey).Without(blockKey)
	return append(head, c.object(path, version.Fields, content, old)...)
}

func (c *validator) blockType(path string, rules Validation, slug string, exists bool) *BlockType {
	if !slices.Contains(rules.AllowedTypes, slug) && (!exists || !slices.Contains(rules.RetiredTypes, slug)) {
		c.report(path, IssueInvalidValue, "must be one of [%s], not %q", Join(rules.AllowedTypes, ", "), slug)
		return nil
	}
	blockType := c.BlockTypes(slug)
	if blockType == nil {
		c.report(path, IssueInvalidValue, "is %q, but there is no such block type: create it first", slug)
	}
	return blockType
}

// blockVersion returns the version that a block must fit: the one that it
// already has, or the active one if it is new or is being migrated.
func (c *validator) blockVersion(path string, blockType *BlockType, block, old value.Object) *BlockVersion {
	active := blockType.ActiveVersion()
	had := versionOf(old, active)
	number := versionOf(block, had)
	version := blockType.Version(number)
	switch {
	case version == nil:
		c.report(path, IssueInvalidValue, "is not a version of %s: use %d", blockType.Slug, had)
	case number == had || c.stored:
		return version
	case number != active:
		c.report(path, IssueInvalidValue, "is %d, which is not the active version of %s: use %d", number, blockType.Slug, active)
	case !c.MigrateBlocks:
		c.report(path, IssueCustom, "would move the block from version %d to %d: set migrateBlocks and send it in the new shape", had, number)
	default:
		return version
	}
	return nil
}

// versionOf returns a block's _version: unset if it has none, and 0 if it is no number.
func versionOf(block value.Object, unset int) int {
	v := block.At(blockVersionKey)
	if v == nil {
		return unset
	}
	n, _ := v.(value.Number)
	return int(n.Float())
}
