package schema

import "slices"

func (c *validator) choice(path string, rules Validation, v any) {
	s, ok := expect[string](c, path, v, "a string")
	if ok && len(rules.Options) > 0 && !slices.Contains(rules.Options, s) {
		c.report(path, IssueInvalidValue, "must be one of [%s], not %q", Join(rules.Options, ", "), s)
	}
}

func (c *validator) choices(path string, rules Validation, v, old any) {
	items, ok := expect[[]any](c, path, v, "an array of strings")
	if !ok {
		return
	}
	checkBounds(c, path, itemCount, len(items), rules.MinItems, rules.MaxItems)
	existing := existingItems(old)
	for i, item := range items {
		if _, kept := existing(item); !kept {
			c.choice(itemPath(path, i), rules, item)
		}
	}
}
