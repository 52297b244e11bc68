package gitdir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
)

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

func expectSetting(t *testing.T, when, dir, key, want string) {
	t.Helper()
	found, err := gitdir.Find(dir)
	if err != nil {
		t.Errorf("%q: %v", when, err)
	} else if got := found.Config[key]; got != want {
		t.Errorf("%q: %s is %q, want %q", when, key, got, want)
	}
}

// withAndWithoutGit runs a test twice, the second time on a machine that has no git command.
func withAndWithoutGit(t *testing.T, test func(t *testing.T, home, site gittest.Dir)) {
	for name, programs := range map[string]string{"with Git": os.Getenv("PATH"), "without Git": t.TempDir()} {
		t.Run(name, func(t *testing.T) {
			home, site := atHome(t)
			t.Setenv("PATH", programs)
			test(t, home, site)
		})
	}
}

func TestSettingsAreReadAsPeopleSaveThem(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, home, site gittest.Dir) {
		home.Write(".gitconfig", "[user]\n\tname = Usual\n[extensions]\n\tobjectFormat = sha256\n")
		const include = "[include]\n\tpath = ~/other\n"
		base := site.Read(".git/config")
		for _, c := range []struct{ text, key, want string }{
			{"", "user.name", "Usual"},
			{"", "extensions.objectformat", ""},
			{"[User]\r\n\tNAME = Ada  Lovelace \r\n", "user.name", "Ada  Lovelace"},
			{"[user]\nname=Ada ; and a comment", "user.name", "Ada"},
			{"[user]\nname = \"A # \\\"é\\\"\"\n", "user.name", `A # "é"`},
			{"[galley]\nshowEmail\n", "galley.showemail", "true"},
			{"[user]\nname =\n", "user.name", ""},
			{"[remote \"Up.Stream\"]\nURL = first\nurl = second\n", "remote.Up.Stream.url", "first"},
			{"[user]\nname = Before\n" + include, "user.name", "Included"},
			{include + "[user]\nname = After\n", "user.name", "After"},
			{"[include]\npath = missing\npath = ../../../other\n", "user.name", "Included"},
		} {
			site.Write(".git/config", "\ufeff"+base+c.text)
			expectSetting(t, c.text, site.Path, c.key, c.want)
		}
	})
}

func TestADamagedConfigurationIsNamed(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, _, site gittest.Dir) {
		base := site.Read(".git/config")
		for _, text := range []string{"[user]\nname = \"Ada\n", "[user\nname = Ada\n", "[user]\nname Ada\n"} {
			site.Write(".git/config", base+text)
			if _, err := gitdir.Find(site.Path); err == nil || !strings.Contains(filepath.ToSlash(err.Error()), ".git/config") {
				t.Errorf("%q gives %v", text, err)
			}
		}
	})
}

// Git leaves the repository's file out of its list then, as an old one does for a reftable.
func TestAFormatThatGitDoesNotKnowIsRefused(t *testing.T) {
	withAndWithoutGit(t, func(t *testing.T, _, site gittest.Dir) {
		site.Write(".git/config", "[core]\nrepositoryFormatVersion = 1\n[extensions]\nnovel = true\n")
		if _, err := gitdir.Find(site.Path); err == nil || !strings.Contains(err.Error(), "extension novel") {
			t.Errorf("got %v", err)
		}
	})
}

func TestConditionalIncludesHoldAsInGit(t *testing.T) {
	home, site := atHome(t)
	site.Git("remote", "add", "origin", "https://forge.example.test/team/site.git")
	for condition, want := range map[string]string{
		"gitdir:~/Work/": "Included", "gitdir:~/Play/": "Usual", "onbranch:topic/": "Included", "onbranch:topic": "Usual",
		"hasconfig:remote.*.url:https://forge.example.test/**": "Included",
	} {
		home.Write(".gitconfig", "[user]\nname = Usual\n[includeIf \""+condition+"\"]\npath = other\n")
		expectSetting(t, condition, site.Path, "user.name", want)
	}
	link := filepath.Join(home.Path, "link")
	if err := os.Symlink(site.Path, link); err != nil {
		t.Skip(err)
	}
	home.Write(".gitconfig", "[user]\nname = Usual\n[includeIf \"gitdir:~/link/\"]\npath = other\n")
	expectSetting(t, "by a link", link, "user.name", "Included")
	expectSetting(t, "not by the link", site.Path, "user.name", "Usual")
}

func TestTheEnvironmentOverridesTheFiles(t *testing.T) {
	_, site := atHome(t)
	site.Git("config", "user.name", "In a file")
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "User.Name")
	t.Setenv("GIT_CONFIG_VALUE_0", "Two\nlines")
	expectSetting(t, "environment", site.Path, "user.name", "Two\nlines")
}
