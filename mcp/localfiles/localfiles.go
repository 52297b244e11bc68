// Package localfiles lets media_upload take a path. The file is read in the
// command's own process and sent on as bytes, so no server ever takes a path,
// and no token can name one.
package localfiles

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

const (
	uploadTool = "media_upload"
	// maxBytes bounds what is held in memory. The site's own limit applies too.
	maxBytes = 256 << 20
)

type toolbox struct {
	mcp.Toolbox
	folders []string
}

// From returns tools whose media_upload reads files inside the folders.
func From(folders []string, tools mcp.Toolbox) mcp.Toolbox { return toolbox{tools, folders} }

// object is a JSON object whose members pass through as they are.
type object = map[string]jsontext.Value

func encoded(v any) jsontext.Value {
	text, _ := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // strings, and JSON that has been read
	return text
}

// List adds path to the schema, if there is a folder to read from.
func (t toolbox) List(ctx context.Context) (mcp.Listing, error) {
	listing, err := t.Toolbox.List(ctx)
	at := slices.IndexFunc(listing.Tools, func(d mcp.Descriptor) bool { return d.Name == uploadTool })
	if err != nil || at < 0 || len(t.folders) == 0 {
		return listing, err
	}
	var schema struct {
		Properties object `json:"properties"`
		Rest       object `json:",embed"`
	}
	if err := json.Unmarshal(listing.Tools[at].InputSchema, &schema); err != nil {
		return listing, err
	}
	schema.Properties["path"] = encoded(map[string]string{"type": "string", "description": "Instead of base64: a file in " + strings.Join(t.folders, ", ")})
	listing.Tools[at].InputSchema = encoded(schema)
	return listing, nil
}

func (t toolbox) Call(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	arguments, err := t.expand(name, arguments)
	if err != nil {
		return nil, err
	}
	return t.Toolbox.Call(ctx, name, arguments)
}

// expand leaves arguments that it cannot read for the tool to refuse.
func (t toolbox) expand(tool string, arguments []byte) ([]byte, error) {
	var members object
	var calls []object
	var file string
	switch {
	case tool != uploadTool && tool != "batch", json.Unmarshal(arguments, &members) != nil:
		return arguments, nil
	case tool == uploadTool && json.Unmarshal(members["path"], &file) == nil && members["base64"] == nil:
		data, err := t.read(file)
		if err != nil {
			return nil, err
		}
		delete(members, "path")
		members["base64"] = encoded(base64.StdEncoding.EncodeToString(data))
		if members["filename"] == nil {
			members["filename"] = encoded(filepath.Base(file))
		}
	case tool != uploadTool && json.Unmarshal(members["calls"], &calls) == nil:
		for _, call := range calls {
			if string(call["tool"]) == `"`+uploadTool+`"` && call["arguments"] != nil {
				var err error
				call["arguments"], err = t.expand(uploadTool, call["arguments"])
				if err != nil {
					return nil, err
				}
			}
		}
		members["calls"] = encoded(calls)
	default:
		return arguments, nil
	}
	return encoded(members), nil
}

// read takes a relative path from the working directory.
func (t toolbox) read(file string) ([]byte, error) {
	full, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	for _, folder := range t.folders {
		folder, err = filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		if inside, err := filepath.Rel(folder, full); err == nil && filepath.IsLocal(inside) {
			data, err := readInside(folder, inside)
			if err != nil {
				return nil, fault.New(fault.Validation, "Cannot upload %.300q: %v.", file, err)
			}
			return data, nil
		}
	}
	return nil, fault.New(fault.Validation, "%.300q is not inside a folder that was named with --upload-from. Ask your user to name its folder, or to put the file in one.", file)
}

// readInside follows no link out of the folder, and opens no pipe or device.
func readInside(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, fmt.Errorf("it is not an ordinary file of at most %d MiB", maxBytes>>20)
	}
	return root.ReadFile(name)
}
