package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var project = os.DirFS("../..")

func readManual(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(project, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// manualPage has the parts of a page that can be checked. code has each code span, and each line of a code block.
type manualPage struct{ anchors, links, code []string }

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func parsePage(markdown string) (page manualPage) {
	source, repeats := []byte(markdown), map[string]int{}
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading: // as GitHub names them
			words := notInAnchor.ReplaceAllString(strings.ToLower(textOf(node, source)), "")
			anchor := strings.ReplaceAll(words, " ", "-")
			repeats[anchor]++
			if repeats[anchor] > 1 {
				anchor = fmt.Sprint(anchor, "-", repeats[anchor]-1)
			}
			page.anchors = append(page.anchors, anchor)
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		case *ast.CodeSpan:
			page.code = append(page.code, textOf(node, source))
		case *ast.FencedCodeBlock:
			block := strings.ReplaceAll(string(node.Lines().Value(source)), "\\\n", " ")
			page.code = append(page.code, strings.Split(block, "\n")...)
		}
		return ast.WalkContinue, nil
	})
	return page
}

func textOf(node ast.Node, source []byte) string {
	if leaf, isText := node.(*ast.Text); isText {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(textOf(child, source))
	}
	return all.String()
}

func manualPages(t *testing.T) map[string]manualPage {
	names, err := fs.Glob(project, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatalf("the manual has no pages: %v", err)
	}
	pages := map[string]manualPage{}
	for _, name := range append(names, "README.md") {
		pages[name] = parsePage(readManual(t, name))
	}
	return pages
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for name, page := range pages {
		if path.Base(name) != "README.md" && !slices.Contains(pages["docs/README.md"].links, path.Base(name)) {
			t.Errorf("the index lacks %s", name)
		}
		for _, link := range page.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if address.IsAbs() {
				continue // tests stay off the network
			}
			target := name
			if address.Path != "" {
				target = path.Join(path.Dir(name), address.Path)
			}
			_, err = fs.Stat(project, target)
			if err != nil {
				t.Errorf("%s: %s leads to no file", name, link)
			} else if address.Fragment != "" && !slices.Contains(pages[target].anchors, address.Fragment) {
				t.Errorf("%s: %s leads to no heading", name, link)
			}
		}
	}
}

var (
	// invocation finds galley where a shell would take it for a command, and its arguments up to the end of that command.
	invocation = regexp.MustCompile(`(?:^|^\$ |[(|;&=] ?|run: |RUN |-u galley |=\S* |bin/|cmd/)galley ([^|;&)#>]*)`)
	quoted     = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	flagName   = regexp.MustCompile(`^--?[A-Za-z][\w-]*`)
	plainWord  = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

func fullRoot() *cobra.Command {
	root := newRoot()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
}

// flagOf says whether a command has a flag, such as --sync or -C, and whether a value follows it.
func flagOf(cmd *cobra.Command, name string) (exists, takesValue bool) {
	cmd.InitDefaultHelpFlag() // this also brings in the flags of its parents
	flag := cmd.Flags().Lookup(strings.TrimPrefix(name, "--"))
	if len(name) == len("-C") {
		flag = cmd.Flags().ShorthandLookup(name[1:])
	}
	return flag != nil, flag != nil && flag.NoOptDefVal == ""
}

func anyHasFlag(cmd *cobra.Command, name string) bool {
	exists, _ := flagOf(cmd, name)
	return exists || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return anyHasFlag(sub, name) })
}

// misuse returns the first command or flag among the arguments that galley does not have.
func misuse(root *cobra.Command, arguments string) error {
	cmd, words := root, strings.Fields(quoted.ReplaceAllString(arguments, "TEXT"))
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		word := strings.Trim(words[i], "[]")
		if name := flagName.FindString(word); name != "" {
			exists, takesValue := flagOf(cmd, name)
			if !exists {
				return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), name)
			}
			if takesValue && word == name {
				i++
			}
		} else if cmd.HasSubCommands() && plainWord.MatchString(word) {
			sub, _, err := cmd.Find([]string{word})
			if err != nil || sub == cmd {
				return fmt.Errorf("%s has no command %s", cmd.CommandPath(), word)
			}
			cmd = sub
		}
	}
	return nil
}

// foreignFlags belong to other programs, and stand alone in the manual's sentences.
var foreignFlags = []string{
	"--bare", "--filter", // git clone
	"--invert-paths", // git filter-repo
	"--armor",        // gpg
	"--skip",         // goreleaser
	"--buildFuture",  // hugo
	"--site",         // galley-bench
}

// faultsIn checks the galley commands in a line of code, or the flag that it begins with.
func faultsIn(root *cobra.Command, code string) (faults []string) {
	for _, match := range invocation.FindAllStringSubmatch(code, -1) {
		if err := misuse(root, match[1]); err != nil {
			faults = append(faults, err.Error())
		}
	}
	name := flagName.FindString(code)
	if strings.HasPrefix(name, "--") && !anyHasFlag(root, name) && !slices.Contains(foreignFlags, name) {
		faults = append(faults, "no command has the flag "+name)
	}
	return faults
}

func TestManualCommandsAndFlagsExist(t *testing.T) {
	root := fullRoot()
	for name, page := range manualPages(t) {
		for _, code := range page.code {
			for _, fault := range faultsIn(root, code) {
				t.Errorf("%s: %s: %s", name, code, fault)
			}
		}
	}
}

func TestWrongCommandsAndFlagsAreNoticed(t *testing.T) {
	root := fullRoot()
	for code, want := range map[string]string{
		"galley -C site change merge agent/1 --only a.md": "",
		"galley build set --output out -- hugo --minify":  "",
		"$ galley serf":                                 "galley has no command serf",
		"galley -C site change squash agent/1":          "galley change has no command squash",
		"TOKEN=$(galley token create a --sync)":         "galley token create has no flag --sync",
		"sudo -u galley galley user add NAME [--quick]": "galley user add has no flag --quick",
		"--no-such-flag 5":                              "no command has the flag --no-such-flag",
	} {
		if got := strings.Join(faultsIn(root, code), "; "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

var (
	exampleCall = regexp.MustCompile(`^(?:.*galley call |.*/api/tools/)?([a-z]+(?:_[a-z]+)+) +(?:-H.*--json )?'?(\{.*\})`)
	goPackage   = regexp.MustCompile(`go (?:test|run|install|build) (?:\S+ )*?\./([\w/-]*\w)`)
)

func TestManualCallsToolsAsTheyAreDeclared(t *testing.T) {
	calls := 0
	for name, page := range manualPages(t) {
		for _, code := range page.code {
			call := exampleCall.FindStringSubmatch(code)
			if call == nil {
				continue
			}
			calls++
			var tool struct {
				InputSchema struct{ Properties map[string]any }
			}
			err := json.Unmarshal([]byte(readManual(t, "server/app/testdata/tools/"+call[1]+".json")), &tool)
			if err != nil {
				t.Fatal(err)
			}
			var arguments map[string]any
			_ = json.Unmarshal([]byte(call[2]), &arguments) // an example with parts left out is not JSON
			for argument := range arguments {
				isLocal := call[1] == "media_upload" && argument == "path" // the command line adds it
				if tool.InputSchema.Properties[argument] == nil && !isLocal {
					t.Errorf("%s: %s: the tool has no argument %s", name, code, argument)
				}
			}
		}
	}
	if calls == 0 {
		t.Error("no example of a call was found")
	}
}

func TestManualNamesPackagesThatExist(t *testing.T) {
	for name, page := range manualPages(t) {
		for _, code := range page.code {
			dir := goPackage.FindStringSubmatch(code)
			if dir == nil {
				continue
			}
			_, err := fs.Stat(project, dir[1])
			if err != nil {
				t.Errorf("%s: %s: %v", name, code, err)
			}
		}
	}
}
