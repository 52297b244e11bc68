package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/transfer"
)

func (t *transferring) exportCommand() *cobra.Command {
	var comments bool
	cmd := &cobra.Command{
		Use: "export FILE", Short: "Write the live branch, with its history and media, to a package", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.withService(cmd, func(service transferService) error {
				status, err := t.export(cmd, service, comments)
				if err == nil {
					err = saveAs(args[0], func(staged string) error { return service.download(cmd.Context(), status.Operation.ID, staged) })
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
