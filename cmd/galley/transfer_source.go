package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley-cms/galley/content/transfer/native"
	"github.com/galley-cms/galley/repo/transport"
)

// withPackage lends use the absolute path of an archive: source itself, or one
// made of the repository that source is a folder or an address of.
func withPackage(ctx context.Context, source string, use func(file string) error) error {
	info, err := os.Stat(source)
	isAddress := err != nil && strings.Contains(source, ":")
	if err != nil && !isAddress {
		return err
	}
	if !isAddress {
		source, err = filepath.Abs(source)
		if err != nil {
			return err
		}
		if !info.IsDir() {
			return use(source)
		}
	}
	scratch, err := os.MkdirTemp("", "galley-import")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if isAddress {
		address := source
		source = filepath.Join(scratch, "clone")
		if err := (&transport.Remote{Address: address}).Clone(ctx, source); err != nil {
			return err
		}
	}
	archive, err := os.Create(filepath.Join(scratch, "site.galley"))
	if err != nil {
		return err
	}
	if err := errors.Join(native.PackRepository(ctx, source, filepath.Join(scratch, "package"), archive), archive.Close()); err != nil {
		return fmt.Errorf("pack the repository: %w", err)
	}
	return use(archive.Name())
}
