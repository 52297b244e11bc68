// Package transfertest takes exports and imports through their steps, as a client does.
package transfertest

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const Imports = "/api/admin/transfer/imports"

// TryUpload sends an archive file by file, and returns the import's id or the first refusal.
func TryUpload(t testing.TB, c *sitetest.Client, archive []byte) (id string, _ error) {
	send := func(method, path string, body []byte) (sitetest.JSON, error) {
		reply, text := c.Do(method, path, body) //nolint:bodyclose // Do has closed it
		answer := sitetest.Parse(t, text)
		if reply.StatusCode >= http.StatusBadRequest {
			return answer, parcel.Refuse(parcel.IssueCode(answer.String("error.details.blockers.0.code")), "%s", text)
		}
		return answer, nil
	}
	err := parcel.ReadArchive(bytes.NewReader(archive), func(manifest []byte) error {
		created, err := send(http.MethodPost, Imports, manifest)
		id = created.String("data.operation.id")
		return err
	}, func(path string, body io.Reader) error {
		data, _ := io.ReadAll(body) // the server judges what there is
		_, err := send(http.MethodPut, Imports+"/"+id+"/files/"+path, data)
		return err
	})
	return id, err
}

// Analyze uploads an archive, and returns the analysis.
func Analyze(t testing.TB, c *sitetest.Client, archive []byte) sitetest.JSON {
	t.Helper()
	id, err := TryUpload(t, c, archive)
	if err != nil {
		t.Fatal(err)
	}
	return c.Call("site_import_analyze", M{"operationId": id})
}

func OperationOf(result sitetest.JSON) M { return M{"operationId": result.String("operation.id")} }

func StartOf(analysis sitetest.JSON) M {
	return M{"operationId": analysis.String("operation.id"), "packageDigest": analysis.String("plan.packageDigest"), "planDigest": analysis.String("plan.planDigest")}
}

// Finish repeats a step to the end of its operation, and returns the last result.
func Finish(c *sitetest.Client, tool string, operation M) sitetest.JSON {
	for {
		if step := c.Call(tool, operation); step.Get("nextRequestInMs").Value == nil {
			return step
		}
	}
}

// Execute runs a planned import, and returns its receipt.
func Execute(c *sitetest.Client, analysis sitetest.JSON) sitetest.JSON {
	c.Call("site_import_start", StartOf(analysis))
	Finish(c, "site_import_resume", OperationOf(analysis)).Expect("operation.error", nil, "operation.state", "complete")
	return c.Call("site_import_receipt", OperationOf(analysis)).Get("receipt")
}

func Download(c *sitetest.Client, started sitetest.JSON) []byte {
	Finish(c, "site_export_status", OperationOf(started)).Expect("operation.error", nil, "operation.state", "complete")
	_, archive := c.Do(http.MethodGet, "/api/admin/transfer/exports/"+started.String("operation.id")+"/archive", nil) //nolint:bodyclose // Do has closed it
	return archive
}

func Export(c *sitetest.Client) []byte { return Download(c, c.Call("site_export_start", M{})) }
