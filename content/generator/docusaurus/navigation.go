package docusaurus

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// builtSidebars are those that a build reads, and so the only ones that can fail it.
func (m *model) builtSidebars() generator.Navigation {
	files := []string{"sidebars*.*"}
	for _, s := range m.sources {
		if s.kind == docs && s.version != current && !s.isLeftOut {
			files = append(files, "versioned_sidebars/version-"+s.version+"-sidebars.json")
		}
	}
	built := versionedSidebars
	built.Files, built.Complete, built.Strict = "{"+strings.Join(files, ",")+"}", true, true
	return built
}

var sidebarLinks = map[string]generator.Naming{
	generator.ListItem: generator.ByDocumentID, "id": generator.ByDocumentID, "dirName": generator.ByFolder, "href": generator.ByRootedURL,
}

var versionedSidebars = generator.Navigation{
	Files: "versioned_sidebars/*.json", Keys: []string{""}, Links: sidebarLinks, Covers: inSameVersion, Named: true,
}

var navigation = []generator.Navigation{
	versionedSidebars,
	{Files: "**/_category_.{json,yml,yaml}", Keys: []string{"link"}, Links: sidebarLinks, Covers: inSameVersion},
	{
		Files: "docusaurus.config.*", Keys: []string{"themeConfig.navbar.items", "themeConfig.footer.links"}, Covers: inSameVersion,
		Links: map[string]generator.Naming{"to": generator.ByURL, "href": generator.ByRootedURL, "docId": generator.ByDocumentID},
	},
	{
		Files: "docusaurus.config.*", Keys: []string{"plugins.redirects"}, Redirects: true, PerLocale: true,
		Links: map[string]generator.Naming{"to": generator.ByRootedURL},
	},
}

// inSameVersion keeps the ids of one version of the docs apart from the same ids in another, and in translations.
func inSameVersion(file, page string) bool {
	return versionOf(file) == versionOf(page) && !generator.Within("i18n", page)
}

// versionOf returns "" for the current version.
func versionOf(file string) string {
	folder, rest, _ := strings.Cut(file, "/")
	switch version, _, _ := strings.Cut(rest, "/"); {
	case strings.HasSuffix(folder, "versioned_docs"):
		return version
	case strings.HasSuffix(folder, "versioned_sidebars"):
		return strings.TrimSuffix(version, "-sidebars"+path.Ext(version))
	}
	return ""
}
