package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/schema/value"
)

// transferring holds the flags that export and import share.
type transferring struct {
	*globals
	server, operation string
	asJSON            bool
}

func transferCommands(g *globals) []*cobra.Command {
	t := &transferring{globals: g}
	cmd := &cobra.Command{Use: "site", Short: "Export a whole site, or import one from Galley or EmDash"}
	flags := cmd.PersistentFlags()
	flags.StringVar(&t.server, "server", "", "the URL of a server that you have signed in to with galley login (default: the site here)")
	flags.BoolVar(&t.asJSON, "json", false, "print as JSON")
	cmd.AddCommand(t.exportCommand(), t.importCommand(), t.abandonCommand())
	return []*cobra.Command{cmd}
}

func (t *transferring) exportCommand() *cobra.Command {
	var comments bool
	cmd := &cobra.Command{
		Use: "export FILE", Short: "Write the live branch, with its history and media, to a package", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.withDesk(cmd, func(desk transferDesk) error {
				status, err := t.export(cmd, desk, comments)
				if err == nil {
					err = saveAs(args[0], func(staged string) error { return desk.download(cmd.Context(), status.Operation.ID, staged) })
				}
				if err != nil {
					return err
				}
				if t.asJSON {
					return printJSON(cmd.OutOrStdout(), status)
				}
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "Exported %s to %s.\n", listCounts(status.Totals.Records.ByKind), args[0])
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&comments, "comments", true, "take imported comments along, with the addresses in them")
	cmd.Flags().StringVar(&t.operation, "operation", "", "download an export that was started already")
	return cmd
}

func (t *transferring) export(cmd *cobra.Command, desk transferDesk, comments bool) (status transfer.ExportStatus, err error) {
	if t.operation == "" {
		var started transfer.Result
		if err := desk.call(cmd.Context(), "site_export_start", transfer.ExportInput{Comments: &comments}, &started); err != nil {
			return status, err
		}
		t.operation = started.Operation.ID
	}
	err = drive(cmd, "Exporting", func() (transfer.Step, error) {
		err := desk.call(cmd.Context(), "site_export_status", transfer.Target{OperationID: t.operation}, &status)
		return status.Step, err
	})
	return status, err
}

// drive repeats a step until its operation is over, which must be as complete.
func drive(cmd *cobra.Command, doing string, step func() (transfer.Step, error)) error {
	progress := newMeter(cmd.ErrOrStderr())
	defer progress.clear()
	for show := progress.counting(doing); ; {
		done, err := step()
		switch op := done.Operation; {
		case err != nil:
			return err
		case done.NextRequestInMs != nil:
			show(op.Progress.Done, op.Progress.Total)
		case op.Error != nil:
			return fmt.Errorf("the %s %s failed: %s", op.Kind, op.ID, op.Error.Message)
		case op.State != transfer.Complete:
			return fmt.Errorf("the %s %s is %s", op.Kind, op.ID, op.State)
		default:
			return nil
		}
	}
}

// saveAs has write fill an empty file, which only then replaces the one at path.
func saveAs(path string, write func(staged string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(path), ".galley-export")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	if err := errors.Join(write(staged.Name()), staged.Sync(), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), path)
}

// importing holds the flags of an import.
type importing struct {
	*transferring
	analyzeOnly, sure bool
	naming            transfer.Naming
	mappings          map[string]string
	approval          string
}

func (t *transferring) importCommand() *cobra.Command {
	im := &importing{transferring: t}
	cmd := &cobra.Command{
		Use: "import FILE|DIR|GIT-URL", Short: "Import a Galley or EmDash package, or a site's repository, into an empty site", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if (len(args) == 0) == (t.operation == "") {
				return errors.New("name what to import, or else go on with an earlier import by --operation ID")
			}
			return t.withDesk(cmd, func(desk transferDesk) (err error) {
				if len(args) > 0 {
					err = withPackage(cmd.Context(), args[0], func(file string) (err error) {
						t.operation, err = desk.upload(cmd.Context(), file)
						return err
					})
				}
				if err != nil {
					return err
				}
				return im.run(cmd, desk)
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&im.analyzeOnly, "analyze", false, "upload the package and show the plan, and write nothing")
	flags.BoolVar(&im.sure, "yes", false, "do not ask before importing")
	flags.StringVar(&t.operation, "operation", "", "go on with an import that was analyzed or interrupted")
	flags.StringVar(&im.approval, "approval", "", "the id of an admin's approval, where a server has asked for one")
	flags.StringVar(&im.naming.SiteTitle, "title", "", "whose title the site gets: package (the default) or target")
	flags.StringVar(&im.naming.SiteTagline, "tagline", "", "whose tagline the site gets: package (the default) or target")
	flags.StringToStringVar(&im.mappings, "map", nil, "PRINCIPAL=USER gives a principal's work to a user, and PRINCIPAL= to nobody")
	return cmd
}

func (im *importing) run(cmd *cobra.Command, desk transferDesk) error {
	ctx, target := cmd.Context(), transfer.Target{OperationID: im.operation}
	var status transfer.ImportStatus
	if err := desk.call(ctx, "site_import_status", target, &status); err != nil {
		return err
	}
	if state := status.Operation.State; state == transfer.Uploading || state == transfer.Planned || im.analyzeOnly {
		if started, err := im.start(cmd, desk); err != nil || !started {
			return err
		}
	}
	err := drive(cmd, "Importing", func() (step transfer.Step, err error) {
		err = desk.call(ctx, "site_import_resume", target, &step)
		return step, err
	})
	if err != nil {
		return fmt.Errorf("%v\nThe site takes no writes until you run `%s` or `%s`", err, im.again(), im.command("abandon "+im.operation)) //nolint:errorlint // a wrapped fault would be shown alone
	}
	var done transfer.Receipted
	if err := desk.call(ctx, "site_import_receipt", target, &done); err != nil {
		return err
	}
	if im.asJSON {
		return printJSON(cmd.OutOrStdout(), done)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Imported %s.\n", listCounts(done.Receipt.Counts))
	return err
}

// start shows the plan, and starts the import if that is wanted.
func (im *importing) start(cmd *cobra.Command, desk transferDesk) (started bool, err error) {
	target, decisions := transfer.Target{OperationID: im.operation}, transfer.Decisions{Naming: im.naming, PrincipalMappings: map[string]value.Opt[string]{}}
	for principal, user := range im.mappings {
		decisions.PrincipalMappings[principal] = value.Opt[string]{Set: true, Null: user == "", Value: user}
	}
	var analysis transfer.Analysis
	if err := desk.call(cmd.Context(), "site_import_analyze", transfer.AnalyzeInput{Target: target, Decisions: decisions}, &analysis); err != nil {
		return false, err
	}
	plan := analysis.Plan
	switch {
	case !im.asJSON:
		err = printPlan(cmd.OutOrStdout(), im.operation, plan)
	case im.analyzeOnly || !plan.Executable:
		err = printJSON(cmd.OutOrStdout(), analysis)
	default:
		err = printPlan(cmd.ErrOrStderr(), im.operation, plan)
	}
	switch {
	case err != nil:
		return false, err
	case !plan.Executable:
		return false, errors.New("the plan has blockers, so nothing was written")
	case im.analyzeOnly:
		return false, nil
	case !im.sure && !confirms(cmd, "Import it?"):
		return false, fmt.Errorf("nothing was written; to go on, run `%s --yes`", im.again())
	}
	err = desk.call(cmd.Context(), "site_import_start", transfer.StartInput{Target: target, PackageDigest: plan.PackageDigest, PlanDigest: plan.PlanDigest, ApprovalID: im.approval}, new(transfer.Result))
	if asked := approvalAskedIn(err); asked.ApprovalID != "" {
		return false, fmt.Errorf("your edits are reviewed, so an admin has to approve the import at %s/admin/settings/transfer by %s; then run `%s --yes --approval %s`",
			strings.TrimSuffix(im.server, "/"), asked.ExpiresAt, im.again(), asked.ApprovalID)
	}
	return err == nil, err
}

// command spells a subcommand of `galley site` for the same site as this one.
func (t *transferring) command(words string) string {
	if t.server != "" {
		words += " --server " + t.server
	}
	return "galley site " + words
}

// again spells the command that goes on with this import.
func (im *importing) again() string { return im.command("import --operation " + im.operation) }

func confirms(cmd *cobra.Command, question string) bool {
	cmd.PrintErr(question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-cmd.Context().Done():
		return false
	}
}

func (t *transferring) abandonCommand() *cobra.Command {
	return &cobra.Command{
		Use: "abandon OPERATION", Short: "Give up an import, and let the site take writes again", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.withDesk(cmd, func(desk transferDesk) error { return desk.abandon(cmd.Context(), args[0]) })
		},
	}
}

// transferDesk is the site here, or a server.
type transferDesk interface {
	// call runs a tool, and decodes its result into out.
	call(ctx context.Context, tool string, in, out any) error
	// upload and download take the absolute path of an archive.
	upload(ctx context.Context, file string) (operationID string, err error)
	download(ctx context.Context, operationID, file string) error
	abandon(ctx context.Context, operationID string) error
}
