package console_test

import (
	"fmt"
	"testing"
)

func TestReviewingInABrowser(t *testing.T) {
	t.Parallel()
	s := bare(t)
	var files []string
	for i := range 40 {
		text := fmt.Sprintf("---\ntitle: Page %d\n---\nHugo is fast. It is safe to delete the cache.\n\nUse Hugo.\n", i)
		files = append(files, fmt.Sprintf("content/posts/page-%d.md", i), text)
	}
	s.Commit("Add pages", files...)
	s.Settle()
	s.drive("console-reviewing.mjs")
}
