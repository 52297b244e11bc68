package changes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// adopted is a site that had these files before Galley came to it.
func adopted(t *testing.T, files ...string) site {
	dir := gittest.New(t)
	dir.Commit("Add the site", files...)
	return serve(sitetest.Init(dir, nil))
}

func TestAReviewerIsToldOfALostURL(t *testing.T) {
	t.Parallel()
	const plain, listed = "site_name: Docs\n", "plugins:\n  - redirects:\n      redirect_maps:\n        gone.md: index.md\n"
	for name, c := range map[string]struct {
		folder string
		files  []string
		// unlisted keeps Galley from writing to the site's own files.
		unlisted, isLost bool
	}{
		"no place for redirects":      {"docs", []string{"mkdocs.yml", plain}, false, true},
		"the generator's list":        {"docs", []string{"mkdocs.yml", plain + listed}, false, false},
		"a list that is not Galley's": {"docs", []string{"mkdocs.yml", plain + listed}, true, true},
		"the host's list":             {"docs", []string{"mkdocs.yml", plain, "docs/_redirects", "/gone/ /\n"}, false, false},
		"a rule for the folder":       {"docs", []string{"mkdocs.yml", plain, "docs/_redirects", "/old/* /new/:splat\n"}, true, false},
		"a rule for everything":       {"docs", []string{"mkdocs.yml", plain, "docs/_redirects", "/* /404.html 404\n"}, true, true},
		"front matter":                {"content", []string{"hugo.toml", "title = 'Docs'\n"}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const page = "---\ntitle: A page\n---\nText.\n"
			s := adopted(t, slices.Concat(c.files, []string{c.folder + "/about.md", page, c.folder + "/old/a.md", page + "More.\n"})...)
			if c.unlisted {
				s.commit(".galley/config.yaml", strings.NewReplacer("mkdocs.yml", "a.yml", "_redirects", "b.yml").Replace(s.Read(".galley/config.yaml")))
			}
			agent := s.agent("bot")
			reply := agent.Call("content_move", M{"from": c.folder + "/old/a.md", "to": c.folder + "/old/b.md"})
			submit(agent)
			const warning = "The old URL /old/a/ is lost: the page moves to /old/b/"
			for place, text := range map[string]string{
				"change_get": agent.Call("change_get", M{"diff": false}).Text(""), "the page": s.page(), "the description": s.description(),
			} {
				if strings.Contains(text, warning) != c.isLost {
					t.Errorf("after %s, %s is:\n%s", reply.Text(""), place, text)
				}
			}
			s.merge("bot/1")
		})
	}
}

func TestLinksThatFollowAHeadingAreNoReplacement(t *testing.T) {
	t.Parallel()
	const long = "One two three four five six seven eight nine"
	for name, c := range map[string]struct {
		guide, find, replace, links string
		followed                    int
	}{
		"late in a long anchor":   {"## " + long + " ten\n", "nine ten", "nine more", "[a](guide.md#one-two-three-four-five-six-seven-eight-nine-ten)", 1},
		"on a page with includes": {"## Setup\n\nText.\n\n--8<-- \"part.txt\"\n", "Setup", "Start", "[a](guide.md#setup)", 1},
		"beside a longer anchor":  {"## Setup\n\nText.\n\n## Setup two\n", "Setup\n", "Start\n", "[a](guide.md#setup-two) [b](guide.md#setup)", 1},
		"to a name that another had": {
			"## Use\n\nFirst text.\n\n## Use\n\nOther words.\n", "Use\n\nFirst", "Try\n\nFirst", "[a](guide.md#use) [b](guide.md#use_1)", 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := adopted(t, "mkdocs.yml", "site_name: Docs\nmarkdown_extensions: [pymdownx.snippets]\n", "part.txt", "A part.\n",
				"docs/guide.md", "# Guide\n\n"+c.guide, "docs/a.md", "# A\n\n"+c.links+"\n", "docs/b.md", "# B\n\n"+c.links+"\n")
			agent := s.agent("bot")
			agent.Call("file_edit", M{"path": "docs/guide.md", "edits": []M{{"find": c.find, "replace": c.replace}}})
			submit(agent)
			agent.Call("change_get", M{"diff": false}).Expect("others", []string{"docs/guide.md"}, "groups", []M{
				{"kind": "anchors", "before": "", "after": "", "count": 2 * c.followed, "links": 2 * c.followed, "entries": 2},
			})
		})
	}
}

func TestALinkToAnotherHeadingHasNotFollowed(t *testing.T) {
	t.Parallel()
	s := adopted(t, "mkdocs.yml", "site_name: Docs\n", "docs/a.md", "# A\n\n[a](guide.md#safe)\n",
		"docs/guide.md", "# Guide\n\n## Safe\n\nKeep a copy.\n\n## Risky\n\nDelete it all.\n")
	agent := s.agent("bot")
	agent.Call("file_edit", M{"path": "docs/guide.md", "edits": []M{{"find": "Safe", "replace": "Safer"}, {"find": "Risky", "replace": "Quick"}}})
	submit(agent)
	agent.Call("file_edit", M{"path": "docs/a.md", "edits": []M{{"find": "#safer", "replace": "#quick"}}})
	submit(agent)
	agent.Call("change_get", M{"diff": false}).Expect("others", []string{"docs/a.md", "docs/guide.md"})
}

func TestAnEditOfNavigationIsToldInWords(t *testing.T) {
	t.Parallel()
	const settings = `site_name: Docs
plugins:
  - redirects:
      redirect_maps:
        old.md: a.md
nav:
  - Home: index.md
  - Setup:
    - a.md
    - Bees: b.md
`
	s := adopted(t, "mkdocs.yml", settings, "docs/index.md", "# Home\n", "docs/a.md", "# A\n", "docs/b.md", "# B\n", "docs/c.md", "# C\n")
	agent, reviewer := s.agent("bot"), s.SignedIn("ada", access.Editor)
	for _, c := range []struct{ edits, want []string }{
		{[]string{"b.md\n", "b.md\n    - Cats: c.md\n"}, []string{"Added “Cats” (c.md) to the nav menu › Setup"}},
		{[]string{"    - a.md\n", ""}, []string{"Removed a.md from the nav menu › Setup"}},
		{[]string{"b.md", "c.md"}, []string{"Pointed “Bees” in the nav menu › Setup at c.md instead of b.md"}},
		{[]string{"- a.md", "- c.md"}, []string{"Pointed an item in the nav menu › Setup at c.md instead of a.md"}},
		{[]string{"Setup", "Start"}, []string{"Renamed “Setup” in the nav menu to “Start”"}},
		{[]string{"    - Bees", "  - Bees"}, []string{"Moved “Bees” (b.md) from the nav menu › Setup to the nav menu"}},
		{[]string{"    - a.md\n", "", "b.md\n", "b.md\n    - a.md\n"}, []string{"Reordered the nav menu › Setup"}},
		{[]string{"old.md", "older.md"}, []string{"Added a redirect from older.md to a.md", "Removed the redirect from old.md to a.md"}},
		{[]string{"Docs", "Manual"}, nil},
		{[]string{"Docs", "Manual", "Home", "Top"}, []string{"Renamed “Home” in the nav menu to “Top”", "The file has other edits too, which are not to navigation"}},
	} {
		agent.Call("file_edit", M{"path": "mkdocs.yml", "text": strings.NewReplacer(c.edits...).Replace(settings)})
		if change := agent.Call("change_get", nil); c.want == nil {
			change.Expect("items.0.navigation", nil)
		} else {
			change.Expect("items.0.navigation", c.want)
		}
		expectContains(t, s.description(), c.want...)
		expectContains(t, reviewer.Get("/admin/review/bot/1").Body, c.want...)
	}
	mover := s.agent("mover")
	mover.Call("content_move", M{"from": "docs/a.md", "to": "docs/ants.md"})
	mover.Call("change_get", nil).Expect("items.0.navigation", []string{
		"Added a redirect from a.md to ants.md", "Pointed the redirect from old.md at ants.md instead of a.md",
		"1 link respelled to lead to the same page as before",
	})
}
