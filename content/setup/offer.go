package setup

import (
	"context"
	"strings"

	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/generator"
)

// UnlistedFiles returns the globs that a site could add to the files in its settings. It changes
// nothing, since the owner may have left one out to keep it from agents.
func UnlistedFiles(ctx context.Context, dir string) ([]string, error) {
	site, err := offline.Open(ctx, dir, offline.Options{})
	if err != nil {
		return nil, err
	}
	defer site.Close()
	return site.Generator.Files.Unlisted(site.Config, func(folder string) (files generator.Paths) {
		for r := range site.State.Files(strings.TrimPrefix(folder+"/", "./")) {
			files = append(files, r.Path)
		}
		return files
	}), nil
}
