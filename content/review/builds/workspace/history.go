package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/galley-cms/galley/repo/odb"
)

// Generators ask Git when and by whom a page was last changed. The repository's own objects would give a build every
// draft, so it gets a copy of the history without the unrecorded folders, which only Galley writes.

func (w *Workspace) history() string { return filepath.Join(w.dir, "history.git") }

// addHistory makes the checkout a repository whose head has the plan's files.
func (w *Workspace) addHistory(ctx context.Context, root *os.Root, p Plan, files []odb.Difference) error {
	head, err := w.record(ctx, p, files)
	if err != nil && ctx.Err() == nil { // the live branch was rewritten and pruned, or a crash has damaged the copy
		w.copied.original = ""
		if err := Remove(w.history()); err != nil {
			return err
		}
		head, err = w.record(ctx, p, files)
	}
	if err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(w.history(), "index"))
	for name, text := range map[string]string{
		"HEAD":                    "ref: refs/heads/" + p.Branch + "\n",
		"refs/heads/" + p.Branch:  head + "\n",
		"config":                  "[core]\n\trepositoryformatversion = 0\n",
		"objects/info/alternates": filepath.Join(w.history(), "objects") + "\n",
		"index":                   string(index),
	} {
		name = ".git/" + name
		err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o755), create(root, name, 0o644, strings.NewReader(text)))
	}
	return err
}

// record brings the copy up to date, adds one commit for what the plan has beyond the live branch, and returns that.
func (w *Workspace) record(ctx context.Context, p Plan, files []odb.Difference) (head string, err error) {
	if err := w.copyHistory(ctx, p); err != nil {
		return "", err
	}
	var stream bytes.Buffer
	who := fmt.Sprintf("%s <%s> %d +0000", p.Author.Name, p.Author.Email, p.Files.Time().Unix())
	fmt.Fprintf(&stream, "commit refs/heads/build\nmark :1\ncommitter %s\ndata 6\nBuild\nfrom %s\n", who, w.copied.copy)
	for _, d := range odb.Diff(p.Live.Tree(), p.Files.Tree()) {
		if d.New.Hash.IsZero() {
			fmt.Fprintf(&stream, "D %s\n", quoted(d.Path))
		}
	}
	for _, d := range files {
		if d.New == p.Live.Tree().File(d.Path) && !isIn(p.Unrecorded, d.Path) {
			continue
		}
		if d.New.Mode == filemode.Submodule {
			fmt.Fprintf(&stream, "M 160000 %s %s\n", d.New.Hash, quoted(d.Path))
			continue
		}
		data, err := p.Files.ReadBlob(d.New.Hash)
		if err != nil { // it was merged or published in memory alone
			data, err = p.Files.Read(p.Files.Latest(d.Path))
		}
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&stream, "M %o inline %s\ndata %d\n%s\n", uint32(d.New.Mode), quoted(d.Path), len(data), data)
	}
	stream.WriteString("\nget-mark :1\n")
	head, err = git(ctx, w.history(), &stream, "fast-import", "--quiet", "--force")
	if err == nil {
		_, err = git(ctx, w.history(), nil, "read-tree", head)
	}
	return head, err
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quoted(name string) string { return `"` + pathEscapes.Replace(name) + `"` }

func isIn(folders []string, name string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
}

// copyHistory copies the commits of the live branch that the copy lacks. Git's marks pair each with its original.
func (w *Workspace) copyHistory(ctx context.Context, p Plan) error {
	original := p.Live.Head().String()
	if err := w.openHistory(ctx, p.Unrecorded); err != nil || w.copied.original == original {
		return err
	}
	originals, copies := filepath.Join(w.history(), "original.marks"), filepath.Join(w.history(), "copy.marks")
	exported, err := git(ctx, w.repo.Common, nil, "fast-export", "--no-data", "--reencode=yes",
		"--import-marks-if-exists="+originals, "--export-marks="+originals+".new", original)
	if err != nil {
		return err
	}
	stream, blobs := withoutFolders(exported+"\n", p.Unrecorded)
	if len(blobs) > 0 {
		pack := filepath.Join(w.history(), "objects", "pack", "pack")
		cmd := gitCommand(ctx, w.history(), "pack-objects", "--quiet", "--window=0", pack)
		// Borrowing the objects, and not running in their repository, keeps even temporary files out of that.
		cmd.Env = append(cmd.Env, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+quoted(filepath.Join(w.repo.Common, "objects")))
		cmd.Stdin = strings.NewReader(strings.Join(slices.Collect(maps.Keys(blobs)), "\n") + "\n")
		if _, err := output(cmd); err != nil {
			return err
		}
	}
	if exported != "" {
		_, err = git(ctx, w.history(), strings.NewReader(stream), "fast-import", "--quiet", "--force", "--date-format=raw-permissive",
			"--import-marks-if-exists="+copies, "--export-marks="+copies)
		if err != nil {
			return err
		}
		if err := os.Rename(originals+".new", originals); err != nil {
			return err
		}
		_, _ = git(ctx, w.history(), nil, "gc", "--auto", "--quiet") // only tidying
	}
	mark, _ := markOf(originals, " "+original+"\n")
	_, copied := markOf(copies, "\n"+mark+" ")
	if mark == "" || copied == "" {
		return errors.New("the copy lacks the live commit")
	}
	w.copied.original, w.copied.copy = original, copied
	return nil
}

// openHistory starts the copy, unless there is one that leaves out the same folders.
func (w *Workspace) openHistory(ctx context.Context, unrecorded []string) error {
	file, folders := filepath.Join(w.history(), "unrecorded"), strings.Join(unrecorded, "\n")
	if noted, err := os.ReadFile(file); err == nil && string(noted) == folders {
		return nil
	}
	w.copied.original = ""
	if err := Remove(w.history()); err != nil {
		return err
	}
	if _, err := git(ctx, w.history(), nil, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(folders), 0o600)
}

// markOf returns the line of a file of marks that has some text, which may include the line ends around it.
func markOf(file, text string) (mark, commit string) {
	data, _ := os.ReadFile(file)
	marks := "\n" + string(data)
	at := strings.Index(marks, text)
	if at < 0 {
		return "", ""
	}
	line, _, _ := strings.Cut(marks[strings.LastIndexByte(marks[:at+1], '\n')+1:], "\n")
	mark, commit, _ = strings.Cut(line, " ")
	return mark, commit
}

// withoutFolders filters what `git fast-export --no-data` has written, and returns the blobs that the rest names.
// A commit that touches the folders loses its message too, which may speak of what is in them.
func withoutFolders(exported string, folders []string) (stream string, blobs map[string]bool) {
	var out strings.Builder
	var message string
	var body []string // the lines after the message
	inBody, blobs := false, map[string]bool{}
	endCommit := func() {
		if inBody {
			fmt.Fprintf(&out, "data %d\n%s\n%s", len(message), message, strings.Join(body, ""))
		}
		inBody, body = false, body[:0]
	}
	for exported != "" {
		var line string
		line, exported, _ = strings.Cut(exported, "\n")
		command, argument, _ := strings.Cut(line, " ")
		switch command {
		case "commit", "reset":
			endCommit()
			out.WriteString(command + " refs/heads/live\n")
		case "data":
			size, _ := strconv.Atoi(argument)
			size = min(size, len(exported))
			message, exported, inBody = exported[:size], exported[size:], true
		case "M", "D":
			mode, blob, name := fileOf(command, argument)
			if isIn(folders, name) {
				message = ""
				continue
			}
			if command == "M" && mode != "160000" {
				blobs[blob] = true
			}
			body = append(body, line+"\n")
		case "":
		default:
			if inBody {
				body = append(body, line+"\n")
			} else {
				out.WriteString(line + "\n")
			}
		}
	}
	endCommit()
	return out.String(), blobs
}

func fileOf(command, argument string) (mode, blob, name string) {
	name = argument
	if command == "M" {
		mode, name, _ = strings.Cut(name, " ")
		blob, name, _ = strings.Cut(name, " ")
	}
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = plain
	}
	return mode, blob, name
}
