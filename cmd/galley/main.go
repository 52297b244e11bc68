// Command galley is a CMS whose database is the site's own Git repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/base/fault"
)

func main() {
	paceCollections()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := newRoot().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if failure, is := errors.AsType[*fault.Error](err); is {
		err = failure
	}
	fmt.Fprintln(os.Stderr, "galley:", err)
	return 1
}

func newRoot() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use: "galley", Short: "A CMS whose database is the site's own Git repository", Version: version(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return g.setUpLog() },
	}
	flags := root.PersistentFlags()
	flags.StringVarP(&g.dir, "directory", "C", ".", "the site, as in Git")
	flags.StringVar(&g.state, "state", "", "the state directory, for accounts and tokens (default .git/galley)")
	flags.StringVar(&g.branch, "branch", "", "the live branch (default: the one that .galley/config.yaml names)")
	flags.StringVar(&g.logLevel, "log-level", "info", "debug, info, warn or error")
	flags.BoolVar(&g.logJSON, "log-json", false, "log as JSON")
	root.AddCommand(initCommand(g), serveCommand(g), callCommand(g), mcpCommand(g), doctorCommand(g), versionCommand(g))
	root.AddCommand(changeCommand(g), buildCommand(g), statusCommand(g), restoreCommand(g))
	root.AddCommand(keysCommand(g), checkCommand(g), exportCommand(g), schemaCommand(g), transferCommand(g))
	root.AddCommand(userCommand(g), tokenCommand(g), loginCommand(), logoutCommand(), webhookCommand(g))
	root.AddCommand(pluginCommand(g))
	explainMisuse(root)
	return root
}
