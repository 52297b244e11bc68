// Package richtext converts between Portable Text and the Markdown it is stored as.
//
// Markdown that the standard shapes cannot say is read into these additions:
//
//	title      on a link or an image
//	link       on an image: the address it links to
//	meta       on code: what follows the language on the fence
//	listStart  on the first item of a list that does not start at 1
//	checked    on a task
//	within     the quotes and list items around a block, outermost first
//	joinedBy   the space before a block that shares its paragraph with an image
//	{_type: "break"}               a thematic break
//	{_type: "htmlBlock", html}     raw HTML
//	{_type: "markdown", markdown}  source kept as it is, as a block or among spans
//
// Portable Text that Markdown cannot say is written as a <!--galley {…} -->
// comment under the visible block, or as <!--ec:block {…} --> in place of a
// block that has no visible form.
//
// Keys are not stored. An absent style, level, marks, markDefs or isHeader
// comes back with the default that its absence stands for.
package richtext

import (
	"fmt"
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

// ToPortableText returns the blocks of a Markdown text, each a [value.Object].
// A part that would be too costly to parse comes back as a "markdown" block.
// A block's key derives from its content, and from how many equal blocks precede it.
func ToPortableText(markdown string) []any {
	return assignKeys(readBlocks(markdown))
}

// ToMarkdown returns Markdown that reads back as blocks, keys aside. previous
// is the text stored now, or "": blocks that it already holds keep their bytes.
// The error names the first block that is not Portable Text.
func ToMarkdown(blocks []any, previous string) (string, error) {
	wanted := make([]value.Object, len(blocks))
	for i, v := range blocks {
		block, ok := v.(value.Object)
		if !ok {
			return "", fmt.Errorf("block %d: want an object with a _type, got %s", i, value.Kind(v))
		}
		if typeOf(block) == "" {
			return "", fmt.Errorf("block %d: want a _type that is a non-empty string", i)
		}
		wanted[i] = canonical(block)
	}
	old := read(previous, nil)
	if slices.EqualFunc(wanted, blocksOf(old), sameBlock) {
		return previous, nil
	}
	return write(wanted, previous, old)
}

// readBlocks returns the blocks of a text in canonical form.
func readBlocks(markdown string) []value.Object {
	if blocks, ok := readProse(markdown); ok {
		return blocks
	}
	return blocksOf(read(markdown, nil))
}
