// Package jobs does an agent's usual jobs by script, through MCP with a reviewed token, and counts what they cost.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
)

// Row is one job on one site.
type Row struct {
	Site  string `json:"site"`
	Job   string `json:"job"`
	Calls int    `json:"calls"`
	// Bytes are those of the arguments and the replies.
	Bytes int `json:"bytes"`
	// Built is set if the generator has built the site with the job merged.
	Built bool `json:"built"`
}

// When says after which jobs a site is built.
type When string

// The choices.
const (
	AfterEach When = "each"
	AfterLast When = "last"
	Never     When = "never"
)

// Options say what to run.
type Options struct {
	// Only picks sites by their generator's name.
	Only  *regexp.Regexp
	Build When
	// NodeModules is the folder that has Docusaurus and VitePress.
	NodeModules string
}

// Run fails if a call is refused, a job is left undone, or a site does not build.
func Run(ctx context.Context, r *rig.Rig, options Options) (rows []Row, err error) {
	for _, recipe := range recipes {
		if !options.Only.MatchString(recipe.name) {
			continue
		}
		site, err := prepare(r, recipe)
		if err != nil {
			return nil, err
		}
		done, err := (&bench{site, recipe, options}).run(ctx)
		rows = append(rows, done...)
		if err := errors.Join(err, site.Discard()); err != nil {
			return nil, fmt.Errorf("%s: %w", recipe.name, err)
		}
	}
	return rows, nil
}

// prepare adopts a new site and serves it. Its token is an editor's, and reviewed.
func prepare(r *rig.Rig, recipe recipe) (*rig.Site, error) {
	plain, err := r.Blank()
	if err != nil {
		return nil, err
	}
	for name, text := range recipe.files() {
		if err := plain.Write(name, text); err != nil {
			return nil, err
		}
	}
	site, err := r.Copy(plain.Dir)
	if err != nil {
		return nil, err
	}
	token, err := site.Galley("token", "create", "writer", "--role", "editor")
	if err != nil {
		return nil, err
	}
	site.Token = strings.TrimSpace(string(token.Body))
	_, err = site.Start()
	return site, err
}

type bench struct {
	site   *rig.Site
	recipe recipe
	Options
}

func (b *bench) run(ctx context.Context) (rows []Row, err error) {
	unbuilt := 0
	for i, job := range all {
		b.site.Say("%s: %s", b.recipe.name, job.name)
		row, err := b.do(job)
		rows = append(rows, row)
		if err == nil && (b.Build == AfterEach || b.Build == AfterLast && i == len(all)-1) {
			err = b.build(ctx, all[unbuilt:i+1])
			for ; unbuilt <= i; unbuilt++ {
				rows[unbuilt].Built = true
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", job.name, err)
		}
	}
	return rows, nil
}

// do has the agent submit the job, and a person merge it.
func (b *bench) do(job job) (Row, error) {
	a := &agent{site: b.site, recipe: b.recipe}
	job.script(a)
	submitted := a.call("change_submit", object{"title": job.name})
	row := Row{Site: b.recipe.name, Job: job.name, Calls: a.calls, Bytes: a.bytes}
	if a.err != nil {
		return row, a.err
	}
	if len(submitted.Findings)+len(submitted.Held) > 0 {
		return row, fmt.Errorf("the change has findings or held code: %v %s", submitted.Findings, submitted.Held)
	}
	if _, err := b.site.Galley("change", "merge", submitted.Change.ID); err != nil {
		return row, err
	}
	return row, b.verify(job)
}

func (b *bench) verify(job job) error {
	search := func(pattern string) string {
		found, _ := b.site.Git("grep", "-nE", "-e", pattern, "HEAD", "--", ":!.galley") // it fails if nothing matches
		return string(found.Body)
	}
	if job.shows != "" && search(job.shows) == "" {
		return fmt.Errorf("no file has %q", job.shows)
	}
	if job.lacks != "" && search(job.lacks) != "" {
		return fmt.Errorf("this is left: %.500s", search(job.lacks))
	}
	return nil
}

// build runs the generator in a fresh clone, and looks for the jobs' work in what it makes.
func (b *bench) build(ctx context.Context, jobs []job) error {
	clone, err := b.site.Blank()
	if err != nil {
		return err
	}
	defer os.RemoveAll(clone.Dir) // the rig removes what is left
	if err := clone.Clone(b.site.Dir); err != nil {
		return err
	}
	program := b.recipe.build[0]
	if tool, isNode := strings.CutPrefix(program, "node_modules/"); isNode {
		program = filepath.Join(b.NodeModules, tool)
		if err := os.Symlink(b.NodeModules, filepath.Join(clone.Dir, "node_modules")); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, program, b.recipe.build[1:]...)
	cmd.Dir = clone.Dir
	if log, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("the build fails: %w: %s", err, log[max(0, len(log)-3000):])
	}
	for _, job := range jobs {
		if job.builds == "" {
			continue
		}
		if _, err := clone.Git("grep", "--no-index", "--no-exclude-standard", "-qF", job.builds, "--", b.recipe.output); err != nil {
			return fmt.Errorf("the built site lacks %q: %w", job.builds, err)
		}
	}
	return nil
}

type object = map[string]any

// agent makes the calls of one job. After the first that fails, it makes no more.
type agent struct {
	site *rig.Site
	recipe
	calls, bytes int
	err          error
}

// reply holds what the scripts read of any tool's result.
type reply struct {
	Findings []struct{ Path, Message string }
	Items    []struct {
		Path, Text string
		Data       struct{ Body string }
	}
	Files      files
	InFiles    []string
	Markdown   string
	Navigation struct{ Path, Near, Link string }
	Held       jsontext.Value
	Change     struct{ ID string }
}

// files are those of file_read. Other tools give only paths under that name, which no script reads.
type files []struct{ Path, Text string }

func (f *files) UnmarshalJSON(text []byte) error {
	if strings.HasPrefix(string(text), `["`) {
		return nil
	}
	return json.Unmarshal(text, (*[]struct{ Path, Text string })(f), json.MatchCaseInsensitiveNames(true))
}

func (a *agent) call(tool string, arguments object) (out reply) {
	if a.err != nil {
		return out
	}
	sent, err := json.Marshal(arguments)
	if err != nil {
		a.err = err
		return out
	}
	answer, err := a.site.MCP(tool, arguments)
	if err == nil {
		err = json.Unmarshal(answer.Body, &out, json.MatchCaseInsensitiveNames(true))
	}
	a.calls, a.bytes, a.err = a.calls+1, a.bytes+len(sent)+len(answer.Body), err
	return out
}
