package main

import (
	"bytes"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/scale"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/sweep"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/console"
	"github.com/galley-cms/galley/server/sitetest"
)

func execute(t *testing.T, args ...string) ([]byte, error) {
	var out bytes.Buffer
	cmd := rootCommand()
	cmd.SetArgs(args)
	cmd.SetOut(&out)
	cmd.SetErr(io.Discard)
	err := cmd.ExecuteContext(t.Context())
	return out.Bytes(), err
}

func rowsOf[Row any](t *testing.T, args ...string) (rows []Row) {
	t.Helper()
	out, err := execute(t, append(args, "--json")...)
	if err == nil {
		err = json.Unmarshal(out, &rows)
	}
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func generate(t *testing.T, flags ...string) gittest.Dir {
	t.Helper()
	dir := gittest.Dir{T: t, Path: t.TempDir()}
	if _, err := execute(t, append([]string{"generate", dir.Path}, flags...)...); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestGenerate(t *testing.T) {
	t.Parallel()
	const setUp = 2 // commits
	for _, c := range []struct {
		flags   string
		commits int
	}{{"", 30}, {"--commits 4", 4}, {"--commits 75 --sharded", 75}} {
		site := generate(t, strings.Fields("--entries 30 --body 300 "+c.flags)...)
		count := func(args ...string) int { return len(strings.Fields(site.Git(args...))) }
		got := []int{count("ls-files", "content"), count("ls-files", ".galley/entries"), count("rev-list", "HEAD") - setUp, count("status", "--porcelain")}
		if want := []int{30, 30, c.commits, 0}; !slices.Equal(got, want) {
			t.Errorf("%q: entries, records, commits and changes are %v, want %v", c.flags, got, want)
		}
	}
	texts := func(seed string) string {
		return generate(t, "--entries", "5", "--seed", seed).Git("rev-parse", "HEAD:content")
	}
	if first := texts("1"); texts("1") != first || texts("2") == first {
		t.Error("the seed does not decide the texts")
	}
}

func TestMeasurements(t *testing.T) {
	t.Parallel()
	galley := filepath.Join(t.TempDir(), "galley")
	if out, err := exec.Command("go", "build", "-o", galley, "../galley").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Run("everything", func(t *testing.T) {
		t.Parallel()
		timed := map[string]bool{}
		for _, row := range rowsOf[sweep.Row](t, "--galley", galley, "--entries", "20", "--rounds", "1") {
			name, _, _ := strings.Cut(row.Name, " (")
			timed[row.Way+" "+name] = row.Median > 0
		}
		wanted := []string{"cli git clone", "cli galley change merge", "cli-alone galley init", "cli-alone galley export", "cli-alone galley site import"}
		for _, tool := range sitetest.New(t).App.Catalogue.Tools() {
			wanted = append(wanted, "mcp "+tool.Name, "rest "+tool.Name, "cli "+tool.Name, "cli-alone "+tool.Name)
		}
		for _, screen := range console.Screens() {
			wanted = append(wanted, "console "+screen)
		}
		if missing := slices.DeleteFunc(wanted, func(name string) bool { return timed[name] }); len(missing) > 0 {
			t.Errorf("not timed: %q", missing)
		}
	})
	t.Run("someone's site", func(t *testing.T) {
		t.Parallel()
		site := gittest.New(t, "hugo.toml", "title = 'Walks'\n", "content/walks/ridge.md", "---\ntitle: The ridge\n---\nStart at the gate.\n")
		head := site.Git("rev-parse", "HEAD")
		rows := rowsOf[sweep.Row](t, "--galley", galley, "--site", site.Path, "--only", "^rest content_(edit|duplicate)$")
		if len(rows) != 2 || rows[0].Samples != 3 || rows[0].Median < rows[1].Median {
			t.Errorf("rows: %+v", rows)
		}
		if site.Git("rev-parse", "HEAD") != head || site.Git("status", "--porcelain") != "" {
			t.Error("the site itself was changed")
		}
	})
	t.Run("scale", func(t *testing.T) {
		t.Parallel()
		large := generate(t, "--entries", "60", "--sharded")
		rows := rowsOf[scale.Row](t, append(strings.Fields("scale --small 20 --folder 30 --publishes 25 --pulled 10 --for 1ms"), "--galley", galley, "--site", large.Path)...)
		for _, part := range scale.Parts {
			if part != "memory" && !slices.ContainsFunc(rows, func(r scale.Row) bool { return r.Part == part && r.Limit > 0 }) { // only Linux tells memory
				t.Errorf("no figure with a target for %s", part)
			}
		}
	})
}
