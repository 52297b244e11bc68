package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/schema/value"
)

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
			return t.withService(cmd, func(service transferService) (err error) {
				if len(args) > 0 {
					err = withPackage(cmd.Context(), args[0], func(file string) (err error) {
						t.operation, err = service.upload(cmd.Context(), file)
						return err
					})
				}
				if err != nil {
					return err
				}
				return im.run(cmd, service)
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

func (im *importing) run(cmd *cobra.Command, service transferService) error {
	ctx, target := cmd.Context(), transfer.Target{OperationID: im.operation}
	var status transfer.ImportStatus
	if err := service.call(ctx, "site_import_status", target, &status); err != nil {
		return err
	}
	if state := status.Operation.State; state == transfer.Uploading || state == transfer.Planned || im.analyzeOnly {
		if started, err := im.start(cmd, service); err != nil || !started {
			return err
		}
	}
	err := drive(cmd, "Importing", func() (step transfer.Step, err error) {
		err = service.call(ctx, "site_import_resume", target, &step)
		return step, err
	})
	if err != nil {
		return fmt.Errorf("%v\nThe site takes no writes until you run `%s` or `%s`", err, im.again(), im.command("abandon "+im.operation)) //nolint:errorlint // a wrapped fault would be shown alone
	}
	var done transfer.Receipted
	if err := service.call(ctx, "site_import_receipt", target, &done); err != nil {
		return err
	}
	if im.asJSON {
		return printJSON(cmd.OutOrStdout(), done)
	}
	return printf(cmd.OutOrStdout(), "Imported %s.\n", listCounts(done.Receipt.Counts))
}

// start shows the plan, and starts the import if that is wanted.
func (im *importing) start(cmd *cobra.Command, service transferService) (started bool, err error) {
	target, decisions := transfer.Target{OperationID: im.operation}, transfer.Decisions{Naming: im.naming, PrincipalMappings: map[string]value.Opt[string]{}}
	for principal, user := range im.mappings {
		decisions.PrincipalMappings[principal] = value.Opt[string]{Set: true, Null: user == "", Value: user}
	}
	var analysis transfer.Analysis
	if err := service.call(cmd.Context(), "site_import_analyze", transfer.AnalyzeInput{Target: target, Decisions: decisions}, &analysis); err != nil {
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
	err = service.call(cmd.Context(), "site_import_start", transfer.StartInput{Target: target, PackageDigest: plan.PackageDigest, PlanDigest: plan.PlanDigest, ApprovalID: im.approval}, new(transfer.Result))
	if asked := approvalAskedIn(err); asked.ApprovalID != "" {
		return false, fmt.Errorf("your edits are reviewed, so an admin has to approve the import at %s/admin/settings/transfer by %s; then run `%s --yes --approval %s`",
			strings.TrimSuffix(im.server, "/"), asked.ExpiresAt, im.again(), asked.ApprovalID)
	}
	return err == nil, err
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
