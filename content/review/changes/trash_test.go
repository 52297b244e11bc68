package changes_test

import (
	"strings"
	"testing"
)

func TestAnEditInTheTrashIsShown(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Admin().Call("content_delete", M{"collection": "posts", "id": "hello"})
	file := s.Git("ls-files", "*.trash")
	s.Git("checkout", "-qb", "galley/bot/1")
	s.Commit("By hand", file, strings.Replace(s.Read(file), "Three.", "Unseen.", 1))
	s.Git("checkout", "-q", "main")
	s.Settle()

	expectContains(t, s.page(), "in the trash", "<ins>Unseen")
	expectContains(t, s.call("change_get", M{"change": "bot/1"}).String("diff"), "+Unseen.")
	expectContains(t, s.description(), "+Unseen.")
}
