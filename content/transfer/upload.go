package transfer

import (
	"context"
	"errors"
	"io"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

// AnyScope are the scopes of which one lets a caller read how transfers stand.
var AnyScope = []access.Scope{access.TransferExport, access.TransferAnalyze, access.TransferExecute}

// Blocked are the details of a fault about a package or a plan.
type Blocked struct {
	Blockers []parcel.Issue `json:"blockers"`
}

// asFault turns a package's blocker into a fault, and leaves any other error.
func asFault(err error) error {
	if issue, is := errors.AsType[*parcel.Issue](err); is {
		return fault.New(fault.PackageInvalid, "%s", issue.Message).With(Blocked{[]parcel.Issue{*issue}})
	}
	return err
}

// Missing are the first of the files that an import waits for.
type Missing struct {
	Items []parcel.File `json:"items"`
	Total int           `json:"total"`
}

func missingOf(p *parcel.Parcel) (Missing, error) {
	const maxItems = 1000
	_, missing, err := p.Declared()
	return Missing{missing[:min(len(missing), maxItems)], len(missing)}, asFault(err)
}

// Created is an import that waits for its files.
type Created struct {
	Operation Operation `json:"operation"`
	Created   bool      `json:"created"`
	Missing   Missing   `json:"missing"`
}

// CreateImport begins an import from a manifest. With a key that an earlier
// call gave for the same package it returns that import, unless it is over.
func (s *Service) CreateImport(caller *access.Caller, manifest []byte, key string) (created Created, _ error) {
	if err := Require(caller, access.TransferAnalyze); err != nil {
		return created, err
	}
	digest := parcel.Digest(manifest)
	if key != "" {
		key = access.DeriveID(caller.ID, key, digest)
		for _, op := range s.newestFirst(Import) {
			if r := s.recordOf(op); r.Import.Key == key && r.needsFiles() {
				missing, err := s.Missing(context.Background(), caller, Target{r.ID})
				return Created{Operation: r.Operation, Missing: missing}, err
			}
		}
	}
	op, r := s.begin(Import, Uploading, importLifetime)
	p, err := parcel.Create(op.work("package"), manifest)
	if err != nil {
		return created, asFault(err)
	}
	op.parcel, r.PackageDigest, r.Import.Key = p, &digest, key
	created.Missing, err = missingOf(p)
	if err == nil {
		err = s.save(op, &r)
	}
	s.Sweep()
	created.Operation, created.Created = r.Operation, true
	return created, err
}

// arriving returns the package of an import that is not over.
func (s *Service) arriving(caller *access.Caller, id string, scopes ...access.Scope) (*parcel.Parcel, error) {
	op, r, err := s.hold(caller, Import, id, scopes...)
	if err != nil {
		return nil, err
	}
	defer op.turn.Unlock()
	if !r.needsFiles() {
		return nil, r.wrongState("use its files; upload the package again")
	}
	return op.open()
}

// Missing lists the files that an import still needs.
func (s *Service) Missing(_ context.Context, caller *access.Caller, in Target) (Missing, error) {
	p, err := s.arriving(caller, in.OperationID, AnyScope...)
	if err != nil {
		return Missing{}, err
	}
	return missingOf(p)
}

// PutFile takes one file of an import's package.
func (s *Service) PutFile(caller *access.Caller, id, path string, body io.Reader) (parcel.Received, error) {
	if err := Require(caller, access.TransferAnalyze); err != nil {
		return parcel.Received{}, err
	}
	p, err := s.arriving(caller, id)
	if err != nil {
		return parcel.Received{}, err
	}
	received, err := p.Put(path, body)
	return received, asFault(err)
}

// Upload is CreateImport and PutFile for a whole archive. An import of the same package that is not over is taken up again.
func (s *Service) Upload(caller *access.Caller, archive io.ReadSeeker) (result Result, err error) {
	err = parcel.ReadArchive(archive, func(manifest []byte) error {
		created, err := s.CreateImport(caller, manifest, "archive")
		result.Operation = created.Operation
		return err
	}, func(path string, body io.Reader) error {
		_, err := s.PutFile(caller, result.Operation.ID, path, body)
		return err
	})
	return result, asFault(err)
}

// ImportStatus is an import, and how far its upload has come.
type ImportStatus struct {
	Operation Operation `json:"operation"`
	Files     struct {
		Declared int `json:"declared" doc:"Those still missing."`
		Verified int `json:"verified"`
	} `json:"files"`
}

// ImportStatus reports on an import, without waiting for a step that is under way.
func (s *Service) ImportStatus(_ context.Context, caller *access.Caller, in Target) (status ImportStatus, _ error) {
	op, err := s.find(caller, Import, in.OperationID, AnyScope...)
	if err != nil {
		return status, err
	}
	r := s.recordOf(op)
	status.Operation, status.Files.Verified = r.Operation, r.Import.Files
	if r.State != Uploading {
		return status, nil
	}
	p, err := parcel.Open(op.work("package"))
	if err != nil {
		return status, err
	}
	files, missing, _ := p.Declared() // a bad index is for the analysis to tell
	status.Files.Declared, status.Files.Verified = len(missing), len(p.Index)+len(files)-len(missing)
	return status, nil
}
