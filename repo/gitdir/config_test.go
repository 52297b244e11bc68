package gitdir_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
)

func TestSystemConfigurationIsThatOfTheInstalledGit(t *testing.T) {
	for _, c := range []struct{ name, programs, noSystem, want string }{
		{"Homebrew", "bin", "", "installed"},
		{"Git for Windows", "cmd", "", "installed"},
		{"Git Bash", "mingw64/bin", "false", "installed"},
		{"turned off", "bin", "1", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			prefix, site := t.TempDir(), t.TempDir()
			for _, file := range []string{c.programs + "/git", c.programs + "/git.exe", "etc/gitconfig"} {
				file = filepath.Join(prefix, file)
				if err := disk.InFolder(disk.OS{}, file, func() error { return os.WriteFile(file, []byte("[test]\n\tfrom = installed\n"), 0o755) }); err != nil {
					t.Fatal(err)
				}
			}
			t.Setenv("PATH", filepath.Join(prefix, c.programs))
			t.Setenv("GIT_CONFIG_SYSTEM", "")
			t.Setenv("GIT_CONFIG_NOSYSTEM", c.noSystem)
			if err := gitdir.Create(disk.OS{}, site, "main"); err != nil {
				t.Fatal(err)
			}
			dir, err := gitdir.Find(site)
			if err != nil {
				t.Fatal(err)
			}
			if got := dir.Config["test.from"]; got != c.want {
				t.Errorf("the setting is %q, want %q", got, c.want)
			}
		})
	}
}
