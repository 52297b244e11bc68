package repo_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/gittest"
)

func TestAnAddedFileOutlastsAPrune(t *testing.T) {
	t.Parallel()
	h := open(t, gittest.New(t, "a.md", "1"))
	added, err := h.repo.Add(strings.NewReader("moss"), 4)
	if err != nil {
		t.Fatal(err)
	}
	h.Git("prune", "--expire=now")
	if data, err := h.main().ReadBlob(added); string(data) != "moss" {
		t.Errorf("it reads %q (%v)", data, err)
	}
	h.close()
	h.Expect("moss", "cat-file", "blob", added.String())
}
