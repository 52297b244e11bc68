package localfiles_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/localfiles"
)

// echo answers each call with the arguments that reach it.
type echo struct{}

func (echo) Call(_ context.Context, _ string, arguments []byte) ([]byte, error) {
	return arguments, nil
}

func (echo) List(context.Context) (mcp.Listing, error) {
	schema := []byte(`{"type":"object","properties":{"alt":{"type":"string"}}}`)
	return mcp.Listing{Tools: []mcp.Descriptor{{Name: "media_upload", InputSchema: schema}}}, nil
}

func TestAPathBecomesTheBytesOfItsFile(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "note.txt")
	if err := os.WriteFile(file, []byte("hi"), 0o600); err != nil {
		t.Fatal(err)
	}
	tools, byPath := localfiles.From([]string{folder}, echo{}), fmt.Sprintf(`{"path":%q}`, file)
	const byBytes, batch = `{"base64":"aGk=","filename":"note.txt"}`, `{"calls":[{"arguments":%s,"tool":%q}]}`
	for _, call := range []struct{ tool, sent, want string }{
		{"media_upload", byPath, byBytes},
		{"batch", fmt.Sprintf(batch, byPath, "media_upload"), fmt.Sprintf(batch, byBytes, "media_upload")},
		{"batch", fmt.Sprintf(batch, byPath, "file_edit"), fmt.Sprintf(batch, byPath, "file_edit")},
		{"file_edit", byPath, byPath},
	} {
		if got, err := tools.Call(t.Context(), call.tool, []byte(call.sent)); err != nil || string(got) != call.want {
			t.Errorf("%s %s: got %s, %v", call.tool, call.sent, got, err)
		}
	}
}

func TestOnlyFilesOfTheNamedFoldersAreRead(t *testing.T) {
	top := t.TempDir()
	folder, outside := filepath.Join(top, "uploads"), filepath.Join(top, "other.txt")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(outside, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{outside, folder + "/../other.txt", folder, folder + "/missing.txt"} {
		sent := fmt.Appendf(nil, `{"path":%q}`, file)
		_, err := localfiles.From([]string{folder}, echo{}).Call(t.Context(), "media_upload", sent)
		if !fault.Is(err, fault.Validation) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestPathIsOfferedOnlyWithAFolder(t *testing.T) {
	for _, folders := range [][]string{nil, {"uploads"}} {
		listing, err := localfiles.From(folders, echo{}).List(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		schema := string(listing.Tools[0].InputSchema)
		if strings.Contains(schema, `"path"`) != (folders != nil) || !strings.Contains(schema, `"alt"`) {
			t.Errorf("with %q, the schema is %s", folders, schema)
		}
	}
}
