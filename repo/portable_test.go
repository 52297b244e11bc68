package repo_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

// takeIn moves main, as a sync would, to a commit that adds one entry to the top of the tree.
func (h *harness) takeIn(entry string) error {
	commit := h.Git("commit-tree", "-p", "main", "-m", "From elsewhere", h.treeOf(h.Git("ls-tree", "main")+"\n"+entry))
	return h.repo.Write(h.T.Context(), func(tx *repo.Tx) error {
		next, err := tx.Load(plumbing.NewHash(commit))
		if err != nil {
			return err
		}
		return tx.Update("main", next)
	})
}

func (h *harness) treeOf(entries string) string {
	cmd := exec.Command("git", "-C", h.Path, "mktree")
	cmd.Stdin = strings.NewReader(entries + "\n")
	tree, err := cmd.Output()
	if err != nil {
		h.T.Fatal(err)
	}
	return strings.TrimSpace(string(tree))
}

func TestAFetchedPathStaysInTheWorkingTree(t *testing.T) {
	for _, folder := range []string{"..", ".git", ".GIT"} {
		h := open(t, gittest.New(t, "a.md", "A"))
		err := h.takeIn("040000 tree " + h.treeOf("100644 blob "+h.Git("rev-parse", "main:a.md")+"\tstray") + "\t" + folder)
		if _, refused := errors.AsType[*odb.PathError](err); !refused {
			t.Errorf("%s/stray gives %v", folder, err)
		}
		if _, err := os.Stat(filepath.Join(h.Path, folder, "stray")); err == nil {
			t.Errorf("%s/stray was written", folder)
		}
	}
}

func TestALinkIsAFileWhereGitMakesNoLinks(t *testing.T) {
	dir := gittest.New(t, "a.md", "target")
	dir.Git("config", "core.symlinks", "false")
	h := open(t, dir)
	if err := h.takeIn("120000 blob " + h.Git("rev-parse", "main:a.md") + "\tlink"); err != nil {
		t.Fatal(err)
	}
	if text := h.Read("link"); text != "target" {
		t.Errorf("the link holds %q", text)
	}
	h.ExpectClean()
}
