package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestGroups(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	for name, c := range map[string]struct {
		// pages are before and after.
		pages  [][2]string
		groups []string
		others int
	}{
		"a word for another": {[][2]string{{"A colour.", "A color."}, {"No colour", "No color"}}, []string{"colour>color 2"}, 0},
		"a word before":      {[][2]string{{"Use Go.", "Use the Go."}, {"See Go", "See the Go"}}, []string{"Go>the Go 2"}, 0},
		"a word removed":     {[][2]string{{"It is very good.", "It is good."}, {"This is very bad.", "This is bad."}}, []string{"is very>is 2"}, 0},
		"two words":          {[][2]string{{"a Big Cat b", "a small dog b"}, {"Big Cat", "small dog"}}, []string{"Big Cat>small dog 2"}, 0},
		"within a word": {
			[][2]string{{"Go on", "Go lang on"}, {"Go, Go", "Go lang, Go lang"}, {"At GoConf", "At Go langConf"}}, []string{"Go>Go lang 4"}, 0,
		},
		"the same word put in elsewhere": {
			[][2]string{{"Do run", "Do not run"}, {"Do walk", "Do not walk"}, {"It is safe", "It is not safe"}}, []string{"Do>Do not 2"}, 1,
		},
		"a line added":        {[][2]string{{"One.", "One.\n\nAll rights kept."}, {"Two!", "Two!\n\nAll rights kept."}}, []string{">All rights kept. 2"}, 0},
		"twice in one page":   {[][2]string{{"cat and cat", "dog and dog"}, {"a", "b"}}, nil, 2},
		"beside a group edit": {[][2]string{{"cat is", "dog is"}, {"cat is", "dog is"}, {"cat is", "dog was"}}, []string{"cat>dog 2"}, 1},
	} {
		write := func(side int) {
			var files []string
			for i, page := range c.pages {
				files = append(files, fmt.Sprintf("content/posts/p%d.md", i), "---\ntitle: Page\n---\n"+page[side]+"\n")
			}
			s.Commit(name, files...)
			s.Settle()
		}
		write(0)
		before := s.App.Site.Live()
		write(1)
		comparison, err := compare.Between(before, s.App.Site.Live())
		if err != nil {
			t.Fatal(err)
		}
		overview := comparison.Overview(func(*compare.Item) bool { return true })
		var groups []string
		for _, g := range overview.Groups {
			groups = append(groups, fmt.Sprintf("%s>%s %d", g.Before, g.After, g.Count))
		}
		others := slices.DeleteFunc(overview.Places, func(p compare.Place) bool { return !p.IsOther })
		if !slices.Equal(groups, c.groups) || len(others) != c.others {
			t.Errorf("%s: got %q and the others %+v", name, groups, others)
		}
	}
}

func TestNeeds(t *testing.T) {
	needs := compare.Needs{{1}, {2}, {}, {2}}
	if with, needing := needs.With([]int{0}), needs.Inverse().With([]int{1}); !slices.Equal(with, []int{0, 1, 2}) || !slices.Equal(needing, []int{0, 1}) {
		t.Errorf("got %v and %v", with, needing)
	}
}
