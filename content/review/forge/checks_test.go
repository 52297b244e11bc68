package forge_test

import (
	"testing"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestTheLatestRunOfEachWorkflowCounts(t *testing.T) {
	t.Parallel()
	s := newSite(t, forgetest.New(t, forge.GitHub))
	s.propose("edit", "post.md", "one\n2\nthree\n")
	passed, failed := forge.Check{Name: "build", State: forge.Passed}, forge.Check{Name: "build", State: forge.Failed}
	s.host.AddRun(1, forgetest.Run{Workflow: 1, Name: "build", Conclusion: "cancelled"})
	s.host.AddRun(1, forgetest.Run{Workflow: 1, Name: "build", Conclusion: "success"})
	expect(t, s.feedback().Checks, []forge.Check{passed})

	s.host.AddRun(1, forgetest.Run{Workflow: 2, Name: "build", Conclusion: "failure"})
	s.host.AddRun(1, forgetest.Run{Workflow: 1, Name: "build", Conclusion: "success"})
	expect(t, s.feedback().Checks, []forge.Check{passed, failed})
}

func TestReadsThatFindNothingNewAreFreeOnGitHub(t *testing.T) {
	t.Parallel()
	s := newSite(t, forgetest.New(t, forge.GitHub))
	s.propose("edit", "post.md", "one\n2\nthree\n")
	for range forgetest.PageSize + 1 {
		s.host.Comment(1, "Again.")
	}
	s.feedback() // after which GitHub has looked for conflicts
	want, counted := s.feedback(), s.host.Counted()
	expect(t, s.feedback(), want)
	expect(t, s.host.Counted(), counted)
	s.host.Comment(1, "New.")
	expect(t, len(s.feedback().Comments), len(want.Comments)+1)
}

func TestUpdatesListTheLastToChangeFirst(t *testing.T) {
	each(t, func(t *testing.T, s site) {
		for _, name := range []string{"a", "b", "c", "d"} {
			s.propose(name, name+".md", "new\n")
		}
		gittest.Eventually(t, "the first comes first", func() bool {
			s.host.Approve(1) // A forge's times are whole seconds.
			var numbers []int
			for update, err := range s.Updates(t.Context()) {
				must(t, err)
				numbers = append(numbers, update.Number)
			}
			return len(numbers) == 4 && numbers[0] == 1
		})
	})
}

func TestFreePlans(t *testing.T) {
	t.Parallel()
	for _, kind := range []forge.Kind{forge.GitHub, forge.GitLab} {
		s := newSite(t, forgetest.New(t, kind))
		s.host.Restrict(forgetest.Terms{FreePlan: true})
		s.expectRepository(forge.Repository{})
		p := s.branch("edit", "post.md", "one\n2\nthree\n")
		s.Git("push", "-q", "origin", "edit")
		p.Draft = kind == forge.GitHub
		must(t, s.Merge(t.Context(), 1, s.open(p).HeadSHA))
	}
}
