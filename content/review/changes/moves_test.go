package changes_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

const (
	deepFolder, highFolder = "docs/setup/extensions/", "docs/extensions/"
	lostDeep               = "The old URL /setup/extensions/one/ is lost: the page moves to /extensions/one/"
	lostHigh               = "The old URL /extensions/one/ is lost: the page moves to /setup/extensions/one/"
)

// manual is a site whose pages have no records. Two of them are in deepFolder, and another links to both.
func manual(t *testing.T) site {
	return adopted(t, "mkdocs.yml", "site_name: Docs\n",
		"docs/index.md", "# Home\n\nRead [one](setup/extensions/one.md) and [two](setup/extensions/two.md).\n",
		"docs/about.md", "# About\n\nWho we are.\n",
		"docs/setup/colours.md", "# Colours\n\nThis page stays.\n",
		deepFolder+"one.md", "# One\n\n"+numbered("Line %d of the first page.\n", 5),
		deepFolder+"two.md", "# Two\n\n"+numbered("Line %d of the second page.\n", 5))
}

// expectMove checks that a change is told as the move of manual's two pages, and as nothing else.
func (s site) expectMove(id, from, to, warning string) {
	s.T.Helper()
	got := s.call("change_get", M{"change": id})
	got.Expect("groups", []M{{"kind": "move", "before": from, "after": to, "count": 2, "links": 2, "entries": 3}})
	if others := got.Text("others"); strings.Contains(others, ".md") {
		s.T.Errorf("these fit no group: %s", others)
	}
	expectContains(s.T, got.Text(""), warning)
}

func (s site) undo(id string) string {
	s.T.Helper()
	return s.call("change_revert", M{"change": id}).String("change.id")
}

func (s site) idAt(path string) string {
	s.T.Helper()
	return s.App.Site.Live().AtFile(path).ID
}

func moveFolder(agent *sitetest.Client) {
	agent.Call("content_move", M{"from": deepFolder, "to": highFolder})
}

func TestUndoingAMoveIsAMoveAndKeepsIDs(t *testing.T) {
	t.Parallel()
	s := manual(t)
	agent, id, tree := s.agent("bot"), s.idAt(deepFolder+"one.md"), s.Git("rev-parse", "HEAD^{tree}")
	expectID := func(folder string) {
		t.Helper()
		if got := s.idAt(folder + "one.md"); got != id {
			t.Errorf("in %s the page has the id %s, and it had %s", folder, got, id)
		}
	}
	moveFolder(agent)
	submit(agent)
	s.expectMove("bot/1", deepFolder, highFolder, lostDeep)
	s.merge("bot/1")

	undo := s.undo("bot/1")
	s.expectMove(undo, highFolder, deepFolder, lostHigh)
	s.merge(undo)
	s = s.restarted()
	expectID(deepFolder)
	if s.Git("rev-parse", "HEAD^{tree}") != tree {
		t.Errorf("the undo leaves:\n%s", s.Git("diff", tree, "HEAD"))
	}

	redo := s.undo(undo)
	s.expectMove(redo, deepFolder, highFolder, lostDeep)
	s.merge(redo)
	expectID(highFolder)
	s.merge(s.undo(redo))
	expectID(deepFolder)
}

func TestAPartOfAnUndoTakesAMoveWhole(t *testing.T) {
	t.Parallel()
	s := manual(t)
	agent, id := s.agent("bot"), s.idAt(deepFolder+"one.md")
	moveFolder(agent)
	agent.Call("content_replace", M{"pattern": "Who", "replacement": "What"})
	submit(agent)
	s.merge("bot/1")
	undo := s.undo("bot/1")
	s.call("change_merge", M{"change": undo, "only": []string{deepFolder + "one.md"}})
	expectContains(t, s.Read("docs/index.md"), "(setup/extensions/one.md)")
	expectContains(t, s.Read("docs/about.md"), "What")
	s.merge(undo)
	expectContains(t, s.Read("docs/about.md"), "Who")
	if got := s.idAt(deepFolder + "one.md"); got != id {
		t.Errorf("the page has the id %s, and it had %s", got, id)
	}
	s.call("content_check", nil).Expect("errors", 0, "warnings", 0)
}

func TestAMoveMadeWithGitIsAMove(t *testing.T) {
	t.Parallel()
	s := manual(t)
	agent := s.agent("bot")
	agent.Call("content_replace", M{"pattern": "Who", "replacement": "What"})
	about := s.Read("docs/about.md")
	s.Stop()
	s.Git("switch", "-q", "galley/bot/1")
	s.Git("mv", "docs/setup/extensions", "docs/extensions")
	s.Commit("Move by hand", "docs/about.md", about,
		"docs/index.md", strings.ReplaceAll(s.Read("docs/index.md"), "setup/", ""))
	s.Git("switch", "-q", "main")
	s = serve(s.Dir)
	submit(s.Connect(agent.Token))
	s.expectMove("bot/1", deepFolder, highFolder, lostDeep)
	if page := s.page(); strings.Count(page, `aria-label="Before"`) != strings.Count(page, `aria-label="After"`) {
		t.Error("the text of a page that only moved is shown as new")
	}
	s.merge("bot/1")

	s.commit(highFolder+"one.md", s.Read(highFolder+"one.md")+"A later line.\n")
	undo := s.undo("bot/1")
	s.expectMove(undo, highFolder, deepFolder, lostHigh)
	s.merge(undo)
	expectContains(t, s.Read(deepFolder+"one.md"), "A later line.")
}

func TestOneMovedFileIsNamedAndItsRedirectIsNoEdit(t *testing.T) {
	t.Parallel()
	const from, to = "content/about/faq.md", "content/help/faq.md"
	s := adopted(t, "hugo.toml", "title = 'Docs'\n", "content/about/team.md", "---\ntitle: Team\n---\nUs.\n",
		"content/help/start.md", "---\ntitle: Start\n---\nHere.\n", from, "---\ntitle: FAQ\n---\n"+numbered("Answer %d.\n", 9))
	expectOnlyMove := func(id, from, to string) {
		t.Helper()
		got := s.call("change_get", M{"change": id, "diff": false})
		got.Expect("groups", []M{{"kind": "move", "before": from, "after": to, "count": 1, "entries": 1}})
		if strings.Contains(got.Text("others"), ".md") {
			t.Errorf("%s has more than a move: %s", id, s.call("change_get", M{"change": id}).Text(""))
		}
	}
	agent := s.agent("bot")
	agent.Call("content_move", M{"from": from, "to": to})
	submit(agent)
	expectOnlyMove("bot/1", from, to)
	s.merge("bot/1")
	expectOnlyMove(s.undo("bot/1"), to, from)
}
