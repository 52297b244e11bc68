package setup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/adopt"
)

// Preview reports what Init would adopt in dir. It writes nothing, not even in .git.
func (o Options) Preview(dir string) (*Report, error) {
	found, folder, err := existingRepository(dir)
	if err != nil {
		return nil, err
	}
	report := &Report{Root: dir, Branch: defaultBranch, DryRun: true}
	if found != nil {
		report.Root, report.Branch = found.Work, found.Head().Branch
		if found.Work == "" {
			return nil, errors.New("a bare repository has no files to look at; try this in a clone")
		}
	}
	if IsVacant(dir) {
		return report, nil
	}
	files, err := filesIn(report.Root)
	if err != nil || len(files) == 0 {
		return report, err
	}
	read := func(file string) (string, error) {
		data, err := os.ReadFile(filepath.Join(report.Root, file))
		return string(data), err
	}
	plan, err := adopt.Survey(o.counted(read), files, folder)
	if err != nil {
		return nil, err
	}
	report.describe(plan)
	return report, nil
}

// filesIn lists the files of a working tree, without those that
// .gitignore files name and those of other repositories.
func filesIn(root string) (files []string, err error) {
	tree := os.DirFS(root)
	var ignored []gitignore.Pattern // each knows the folder that it is for
	err = fs.WalkDir(tree, ".", func(at string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		var names []string
		if at != "." {
			names = strings.Split(at, "/")
		}
		isLeftOut := at != "." && (entry.Name() == ".git" || gitignore.NewMatcher(ignored).Match(names, entry.IsDir()))
		if !entry.IsDir() {
			if !isLeftOut && entry.Type().IsRegular() {
				files = append(files, at)
			}
			return nil
		}
		_, notNested := fs.Stat(tree, path.Join(at, ".git"))
		if at != "." && (isLeftOut || notNested == nil) {
			return fs.SkipDir
		}
		text, _ := fs.ReadFile(tree, path.Join(at, ".gitignore")) // most folders have none
		ignored = append(ignored, generator.IgnorePatterns(string(text), names)...)
		return nil
	})
	return files, err
}
