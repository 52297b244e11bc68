package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/content/transfer/approval"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/control"
	"github.com/galley-cms/galley/server/login"
)

// transferService is the site here, or a server.
type transferService interface {
	// call runs a tool, and decodes its result into out.
	call(ctx context.Context, tool string, in, out any) error
	// upload and download take the absolute path of an archive.
	upload(ctx context.Context, file string) (operationID string, err error)
	download(ctx context.Context, operationID, file string) error
	abandon(ctx context.Context, operationID string) error
}

func (t *transferring) withService(cmd *cobra.Command, use func(transferService) error) error {
	if t.server == "" {
		return t.withSite(connection{}, func(client *control.Client) error { return use(localService{client}) })
	}
	advice := fmt.Sprintf("run `galley login %s --scopes transfer:export,transfer:analyze,transfer:execute`", t.server)
	client, err := login.Client(cmd.Context(), t.server)
	if errors.Is(err, login.ErrSignedOut) {
		return fmt.Errorf("%w; %s", err, advice)
	} else if err != nil {
		return err
	}
	service := remoteService{client, strings.TrimSuffix(t.server, "/") + "/api", newMeter(cmd.ErrOrStderr())}
	err = service.call(cmd.Context(), "site_transfer_capabilities", struct{}{}, new(jsontext.Value))
	if fault.Is(err, fault.InsufficientScope) {
		return errors.New("you are signed in without the right to transfer; " + advice)
	} else if err != nil {
		return err
	}
	return use(service)
}

type localService struct{ client *control.Client }

func (s localService) call(ctx context.Context, tool string, in, out any) error {
	text, err := control.Call[jsontext.Value](ctx, s.client, tool, in)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, out)
}

func (s localService) upload(ctx context.Context, file string) (string, error) {
	result, err := control.CallLocal[transfer.Result](ctx, s.client, app.UploadTool, app.PackageFile{Path: file})
	return result.Operation.ID, err
}

func (s localService) download(ctx context.Context, operationID, file string) error {
	_, err := control.CallLocal[struct{}](ctx, s.client, app.DownloadTool, app.PackageFile{Path: file, OperationID: operationID})
	return err
}

func (s localService) abandon(ctx context.Context, operationID string) error {
	_, err := control.CallLocal[transfer.Result](ctx, s.client, tools.AbandonImport, transfer.Target{OperationID: operationID})
	return err
}

type remoteService struct {
	client   *http.Client
	api      string
	progress *meter
}

// send returns the body of a success, which the caller must close.
func (s remoteService) send(ctx context.Context, method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.api+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Idempotency-Key", "archive") // so that a second try takes up the first
	reply, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode < http.StatusMultipleChoices {
		return reply.Body, nil
	}
	defer reply.Body.Close()
	var refusal struct {
		Error *mcp.Failure `json:"error"`
	}
	if json.UnmarshalRead(reply.Body, &refusal) != nil || refusal.Error == nil {
		return nil, fmt.Errorf("the server answered %s", reply.Status)
	}
	return nil, refusal.Error.Fault()
}

func (s remoteService) ask(ctx context.Context, method, path string, body io.Reader, out any) error {
	reply, err := s.send(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer reply.Close()
	return json.UnmarshalRead(reply, &struct {
		Data any `json:"data"`
	}{out})
}

func (s remoteService) call(ctx context.Context, tool string, in, out any) error {
	text, err := json.Marshal(in)
	if err != nil {
		return err
	}
	return s.ask(ctx, http.MethodPost, "/tools/"+tool, bytes.NewReader(text), out)
}

func (s remoteService) upload(ctx context.Context, file string) (string, error) {
	archive, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer archive.Close()
	defer s.progress.clear()
	var created transfer.Created
	var declared *parcel.Manifest
	sent, show := 0, s.progress.counting("Uploading")
	err = parcel.ReadArchive(archive, func(manifest []byte) (err error) {
		declared, err = parcel.ParseManifest(manifest)
		if err != nil {
			return err
		}
		return s.ask(ctx, http.MethodPost, tools.ImportsRoute, bytes.NewReader(manifest), &created)
	}, func(path string, body io.Reader) error {
		sent++
		show(sent, max(sent, len(declared.Index)+declared.Files.Count))
		return s.ask(ctx, http.MethodPut, tools.ImportsRoute+"/"+created.Operation.ID+"/files/"+url.PathEscape(path), body, new(parcel.Received))
	})
	return created.Operation.ID, err
}

func (s remoteService) download(ctx context.Context, operationID, file string) error {
	archive, err := s.send(ctx, http.MethodGet, tools.ExportsRoute+"/"+url.PathEscape(operationID)+"/archive", nil)
	if err != nil {
		return err
	}
	defer archive.Close()
	to, err := os.OpenFile(file, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, archive)
	return errors.Join(err, to.Close())
}

func (s remoteService) abandon(ctx context.Context, operationID string) error {
	return s.ask(ctx, http.MethodPost, tools.ImportsRoute+"/"+url.PathEscape(operationID)+"/abandon", nil, new(transfer.Result))
}

// approvalAskedIn returns the request that a server has opened in refusing a call, if any.
func approvalAskedIn(err error) (asked approval.Details) {
	if refusal, is := errors.AsType[*fault.Error](err); is && refusal.Code == fault.ApprovalRequired {
		details, _ := refusal.Details.(jsontext.Value)
		_ = json.Unmarshal(details, &asked) // without them, the server's own message is shown
	}
	return asked
}
