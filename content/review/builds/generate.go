package builds

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/review/builds/built"
	"github.com/galley-cms/galley/content/review/builds/sandbox"
	"github.com/galley-cms/galley/content/review/builds/workspace"
)

const (
	// outputLasts is how long an output stands for its files. What a generator builds also depends on the date.
	outputLasts = time.Hour
	maxLogBytes = 64 << 20
)

// output is what one run of the command gave. It never changes.
type output struct {
	built.Output `json:",embed"`
	BuiltAt      time.Time `json:"builtAt"`
	Log          string    `json:"log"`
	Lacks        []string  `json:"lacks,omitempty"`

	key string
	// failure says why there are no files. Such an output is not kept.
	failure *sandbox.Failure
}

func (b *builder) outputFile(key string) string {
	return filepath.Join(b.folder, "outputs", key+".json")
}

// output returns a kept output, or nil. It is safe on any goroutine.
func (b *builder) output(key string) *output {
	if known, found := b.outputs.Load(key); found {
		return known.(*output)
	}
	o := load[output](b.outputFile(key))
	if o == nil {
		return nil
	}
	o.key = key
	known, _ := b.outputs.LoadOrStore(key, o)
	return known.(*output)
}

// keep saves an output now that its base is known, and returns its key.
func (b *builder) keep(o *output, base built.Base) string {
	if b.output(o.key) != o {
		kept := *o
		kept.Base = base
		b.outputs.Store(o.key, &kept)
		save(b.outputFile(o.key), &kept)
	}
	return o.key
}

// generate runs the command on a plan, unless that has been done lately.
func (b *builder) generate(ctx context.Context, settings *Settings, p workspace.Plan, afresh bool) (*output, error) {
	key := digestOf(settings.digest(), b.space.Key(p))
	if o := b.output(key); o != nil && !afresh && b.site.Now().Sub(o.BuiltAt) < outputLasts {
		return o, nil
	}
	ready, err := b.space.Prepare(ctx, p)
	if err != nil {
		return nil, err
	}
	o := &output{key: key, BuiltAt: b.site.Now(), Lacks: ready.Lacks}
	if info, err := os.Stat(filepath.Join(b.space.Site(), settings.Dir)); err != nil || !info.IsDir() {
		o.failure = &sandbox.Failure{Reason: "has no folder " + settings.Dir + " to run in"}
		return o, nil
	}
	repo, started := b.site.Dir(), time.Now()
	log, err := sandbox.Run(ctx, sandbox.Command{
		Args: settings.Command, Dir: filepath.Join(b.space.Site(), settings.Dir), Env: b.environment(settings),
		Writable: []string{b.space.Site(), b.space.Home(), b.space.Temp()},
		Readable: slices.Concat(ready.Readable, settings.Read), Ports: settings.ports(),
		Hidden:  slices.Concat([]string{b.site.StateDir, repo.Common, repo.Own, filepath.Dir(b.folder)}, b.checkout(), b.secrets),
		Timeout: settings.Timeout(), MaxLogBytes: maxLogBytes, MaxDiskBytes: settings.diskBytes(),
	})
	b.site.Log.Debug("ran the build command", "took", time.Since(started), "error", err)
	o.Log = b.cleaned(log, settings)
	if failure, is := errors.AsType[*sandbox.Failure](err); is {
		o.failure = failure
		if failure.FilledDisk { // or the caches might stop every later build too
			return o, errors.Join(workspace.Remove(b.space.Site()), workspace.Remove(b.space.Home()), workspace.Remove(b.space.Temp()))
		}
		return o, nil
	} else if err != nil {
		return nil, err
	}
	o.Files, err = b.take(settings.Output)
	if err == nil && !slices.ContainsFunc(slices.Collect(maps.Keys(o.Files)), built.IsPage) {
		o.failure = &sandbox.Failure{Reason: "wrote no HTML to " + settings.Output + ", which is set as its output"}
	}
	return o, err
}

func (b *builder) checkout() []string {
	if work := b.site.Dir().Work; work != "" {
		return []string{work}
	}
	return nil
}

func (b *builder) take(folder string) (built.Files, error) {
	root, err := os.OpenRoot(b.space.Site())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := fs.Stat(root.FS(), folder); err != nil || !info.IsDir() {
		return nil, nil
	}
	return b.store.Take(root, folder)
}

// inherited are the variables that every build gets from the server: where programs are, and how the machine is set up.
var inherited = strings.Fields(`PATH LANG LC_ALL TZ SSL_CERT_FILE SSL_CERT_DIR GEM_HOME GEM_PATH SystemRoot PATHEXT ComSpec`)

// versionManagers find their programs through the home folder, unless one of these variables names it.
var versionManagers = map[string]string{
	"PYENV_ROOT": ".pyenv", "RBENV_ROOT": ".rbenv", "NODENV_ROOT": ".nodenv", "ASDF_DATA_DIR": ".asdf", "MISE_DATA_DIR": ".local/share/mise",
}

func (b *builder) environment(settings *Settings) []string {
	home, temp := b.space.Home(), b.space.Temp()
	env := []string{
		"HOME=" + home, "USERPROFILE=" + home, "TMPDIR=" + temp, "TEMP=" + temp, "TMP=" + temp, "LANG=C.UTF-8",
		"CI=true", "NO_COLOR=1", "GIT_CONFIG_NOSYSTEM=1", "DO_NOT_TRACK=1", "ASTRO_TELEMETRY_DISABLED=1", "npm_config_update_notifier=false",
	}
	if own, err := os.UserHomeDir(); err == nil {
		for name, folder := range versionManagers {
			if strings.Contains(os.Getenv("PATH"), filepath.Join(own, folder, "shims")) {
				env = append(env, name+"="+filepath.Join(own, folder))
			}
		}
	}
	for _, name := range slices.Concat(inherited, settings.Env) { // of two values, the last counts
		if value, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+value)
		}
	}
	return env
}
