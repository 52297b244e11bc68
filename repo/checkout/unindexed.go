package checkout

import (
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gitindex"
)

// Unindexed returns a working tree for scans only, which do without its index: they read each file that they come to.
func Unindexed(dir *gitdir.Dir) *Checkout {
	return &Checkout{dir: &gitdir.Writer{Dir: dir}, index: gitindex.Empty("")}
}
