package localized

import "github.com/galley-cms/galley/content/core"

// Admit writes an item from another CMS, which keeps its id and group, and returns its path.
func (s *Set[T]) Admit(tx *core.Tx, item Item[T]) (string, error) {
	at, err := s.place(tx, item.Slug, item.Locale, nil)
	if err != nil {
		return "", err
	}
	f := file[T]{Fields: item.Fields, SortOrder: item.SortOrder}
	item.pin(&f)
	return at, core.PutYAML(tx, at, &f)
}
