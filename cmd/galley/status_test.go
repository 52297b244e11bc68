package main

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestStatusFailsWhileTheLiveBranchIsGone(t *testing.T) {
	site := sitetest.Init(gittest.New(t), fixtures.Starter())
	startServer(t, site.Path)
	site.Git("branch", "-m", "main", "trunk")
	gittest.Eventually(t, "it fails, and says why", func() bool {
		out, err := inProcess(t, site, "status")
		return err != nil && strings.Contains(out, "refused; the live branch main has been renamed or deleted")
	})
	site.Git("branch", "-m", "trunk", "main")
	gittest.Eventually(t, "it passes", func() bool {
		_, err := inProcess(t, site, "status")
		return err == nil
	})
}
