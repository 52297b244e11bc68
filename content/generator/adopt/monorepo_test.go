package adopt_test

import (
	"strings"
	"testing"
)

func TestASiteInAFolderOfALargerRepository(t *testing.T) {
	const others = "README.md packages/core/CHANGELOG.md "
	for _, c := range []struct {
		folder string
		site   site
		want   string
	}{
		{
			"website", site{"website/docusaurus.config.js": "module.exports = {presets: [['classic', {docs: {path: '../docs'}}]]}"}.with(others + "docs/a.md"),
			"docusaurus[en]\ndocs docs/{slug}.md 1\n/docs/a static/media",
		},
		{
			"packages/docs", site{"packages/docs/.vitepress/config.ts": "export default {locales: {root: {lang: 'en-US'}, zh: {}}}"}.
				with(others + "packages/docs/a.md packages/docs/zh/b.md"),
			"vitepress[en zh]\npages packages/docs/{locale?}/{slug}.md 2\n/zh/b.html public/media",
		},
		{"docs", site{"mkdocs.yml": "site_name: A"}.with(others + "docs/a.md"), "mkdocs[en]\npages docs/{slug}.md 1\n/a/ docs/assets/media"},
	} {
		plan := surveyIn(t, c.site, c.folder)
		media := strings.TrimPrefix(plan.Config.Folders.Media, plan.Site.Root+"/")
		if got := outline(plan) + "\n" + plan.Summaries[plan.Collections[0].Slug].Example + " " + media; got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestAdoptionSaysWhatItCannotKnow(t *testing.T) {
	for want, s := range map[string]site{
		"knows no generator":                       site{}.with("a.md"),
		"1 of pages have no URL":                   site{".vitepress/config.js": "export default {rewrites: (id) => id}"}.with("a.md"),
		"1 of pages are withheld, each because it": {"hugo.toml": "", "content/a.md": "---\nheadless: true\n---\n"},
	} {
		if notes := strings.Join(survey(t, s).Notes, "\n"); !strings.Contains(notes, want) {
			t.Errorf("got %q, want %q", notes, want)
		}
	}
}

func TestAFolderOfLikeDataFilesIsACollection(t *testing.T) {
	s := site{"hugo.toml": "", "data/authors/a.yaml": "name: A", "data/authors/b.yaml": "name: B", "data/mixed/a.yaml": "a: 1", "data/mixed/b.yaml": "b: 1"}
	if got := outline(survey(t, s)); got != "hugo[en]\nauthors data/authors/{slug}.yaml 2" {
		t.Errorf("got %s", got)
	}
}
