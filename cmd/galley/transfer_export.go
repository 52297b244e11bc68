package main

import (
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/repo/disk"
)

func (t *transferring) exportCommand() *cobra.Command {
	var comments bool
	cmd := &cobra.Command{
		Use: "export FILE", Short: "Write the live branch, with its history and media, to a package", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.withService(cmd, func(service transferService) error {
				status, err := t.export(cmd, service, comments)
				if err == nil {
					err = disk.Replace(args[0], func(staged string) error { return service.download(cmd.Context(), status.Operation.ID, staged) })
				}
				if err != nil {
					return err
				}
				if t.asJSON {
					return printJSON(cmd.OutOrStdout(), status)
				}
				return printf(cmd.OutOrStdout(), "Exported %s to %s.\n", listCounts(status.Totals.Records.ByKind), args[0])
			})
		},
	}
	cmd.Flags().BoolVar(&comments, "comments", true, "take imported comments along, with the addresses in them")
	cmd.Flags().StringVar(&t.operation, "operation", "", "download an export that was started already")
	return cmd
}

func (t *transferring) export(cmd *cobra.Command, service transferService, comments bool) (status transfer.ExportStatus, err error) {
	if t.operation == "" {
		var started transfer.Result
		if err := service.call(cmd.Context(), "site_export_start", transfer.ExportInput{Comments: &comments}, &started); err != nil {
			return status, err
		}
		t.operation = started.Operation.ID
	}
	err = drive(cmd, "Exporting", func() (transfer.Step, error) {
		err := service.call(cmd.Context(), "site_export_status", transfer.Target{OperationID: t.operation}, &status)
		return status.Step, err
	})
	return status, err
}
