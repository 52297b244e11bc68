package review

import (
	"iter"

	"github.com/galley-cms/galley/content/review/forge"
)

// Updates converts an SDK's list of pull requests.
func Updates[T any](pulls iter.Seq2[T, error], convert func(T) forge.Update) iter.Seq2[forge.Update, error] {
	return func(yield func(forge.Update, error) bool) {
		for pull, err := range pulls {
			if err != nil {
				yield(forge.Update{}, err)
				return
			}
			if !yield(convert(pull), nil) {
				return
			}
		}
	}
}
