package gitdir_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
)

// asGitReads returns nil for a configuration that Git refuses.
func asGitReads(dir string) gitdir.Config {
	cmd := exec.Command("git", "config", "--list", "-z")
	cmd.Dir = dir
	out, err := cmd.Output()
	if err != nil {
		return nil
	}
	config := gitdir.Config{}
	for entry := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		config[key] = value
	}
	return config
}

func expectAsGit(t *testing.T, name, dir string) {
	t.Helper()
	found, err := gitdir.Find(dir)
	want := asGitReads(dir)
	if (err != nil) != (want == nil) {
		t.Errorf("%s: got the error %v, and Git reads %q", name, err, want)
	} else if err == nil && !maps.Equal(found.Config, want) {
		t.Errorf("%s:\ngot  %q\nwant %q", name, found.Config, want)
	}
}

// atHome gives a test a home with a repository in it, at Work/site.
func atHome(t *testing.T) (home, site gittest.Dir) {
	path, _ := filepath.EvalSymlinks(t.TempDir())
	home, site = gittest.Dir{T: t, Path: path}, gittest.Dir{T: t, Path: filepath.Join(path, "Work", "site")}
	home.Git("init", "-qb", "topic/one", "--template=", site.Path)
	home.Write("other", "[user]\n\tname = Included\n")
	t.Setenv("HOME", path)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(path, ".gitconfig"))
	return home, site
}

func TestSyntaxIsReadAsGitReadsIt(t *testing.T) {
	home, site := atHome(t)
	base := site.Read(".git/config")
	include := "[include]\n\tpath = " + filepath.ToSlash(home.Path) + "/other\n"
	for _, text := range []string{
		"[User]\r\n\tNAME = Ada  Lovelace \r\n", "[user] name = Ada ; and a comment\n", "[user]\nname=Ada", "[a]b\n[a]c =\n",
		"[user]\nname = \" A # \"d\\\"a\\\\ \\t\n", "[user]\nname = A \\\n  da\n", "[user]\nname = Ada \\\n\n", "[user]\nname = Ada\\",
		"[Old.Style]\nkey = 1\n", "[new \"Sub.\\\"x\\y\"]\nKey-1 = \"\"\n", "[a \"\"]\nb = é\xff\n", "# only\n; comments",
		"[user]\nname = Before\n" + include, include + "[user]\nname = After\n", "[user]\nemail = a\n" + include + "[user]\nname = After\n",
		"[include]\npath = missing\nother = ../../../other\n", "[include]\npath = ../../../other\n", "[include]\npath = ~/other\n",
		"[user]\nname = \"Ada\n", "[user]\nname = \\q\n", "[user\nname = Ada\n", "[user]\n1name = Ada\n", "[user]\nname Ada\n",
	} {
		site.Write(".git/config", base+text)
		expectAsGit(t, text, site.Path)
	}
	site.Write(".git/config", "\ufeff"+base)
	expectAsGit(t, "BOM", site.Path)
}

func TestConditionalIncludesAreReadAsGitReadsThem(t *testing.T) {
	home, site := atHome(t)
	site.Git("remote", "add", "origin", "https://forge.example.test/team/site.git")
	link := filepath.Join(home.Path, "link")
	_ = os.Symlink(site.Path, link) // where that fails, Git and Galley both find no repository
	included := 0
	for _, condition := range []string{
		"gitdir:~/Work/", "gitdir:~/Work", "gitdir:~/work/", "gitdir/i:~/work/", "gitdir:./Work/", "gitdir:site/", "gitdir:site/.git",
		"gitdir:site/.git/", "gitdir:~/*/.git", "gitdir:~/*/s?t[e]/", "gitdir:~/{Work,Play}/", "gitdir:~/link/", "gitdir:" + site.Path + "/",
		"onbranch:topic/", "onbranch:topic/one", "onbranch:topic", "onbranch:*", "onbranch:**",
		"hasconfig:remote.*.url:https://forge.example.test/**", "hasconfig:remote.*.url:https://forge.example.test/*", "unknown:x",
	} {
		home.Write(".gitconfig", "[user]\nname = Usual\n[includeIf \""+filepath.ToSlash(condition)+"\"]\npath = other\n")
		expectAsGit(t, condition, site.Path)
		expectAsGit(t, condition+", by a link", link)
		if asGitReads(site.Path)["user.name"] == "Included" {
			included++
		}
	}
	if included < 8 {
		t.Errorf("only %d conditions held", included)
	}
}

func TestTheEnvironmentOverridesTheFiles(t *testing.T) {
	_, site := atHome(t)
	site.Git("config", "user.name", "In a file")
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "Galley.Bot.SignOff")
	t.Setenv("GIT_CONFIG_VALUE_0", "Ada <ada@example.test>")
	t.Setenv("GIT_CONFIG_PARAMETERS", `'User.Name'='O'\''Neil' 'a.bare'= 'a.old=style' 'a.empty'=''`)
	expectAsGit(t, "environment", site.Path)
}

func TestARemoteIsFetchedFromItsFirstAddress(t *testing.T) {
	_, site := atHome(t)
	site.Git("remote", "add", "origin", "first")
	site.Git("remote", "set-url", "--add", "origin", "second")
	found, err := gitdir.Find(site.Path)
	if want := site.Git("remote", "get-url", "origin"); err != nil || found.Config["remote.origin.url"] != want {
		t.Errorf("got %v, %v; want %s", found, err, want)
	}
}
