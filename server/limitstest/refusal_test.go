package limitstest

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/shape"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// capped fails if work allocates more than a few copies of its input, or takes far longer than a busy machine could need.
func capped(t *testing.T, inputBytes, copies int, work func()) {
	t.Helper()
	const slack, patience = 16 << 20, 2 * time.Minute
	start := time.Now()
	got := allocated(work)
	if t.Logf("%d KB of input, %d KB allocated", inputBytes>>10, got>>10); got > slack+copies*inputBytes || time.Since(start) > patience {
		t.Errorf("%d bytes of input took %d of memory, and %v", inputBytes, got, time.Since(start))
	}
}

func nested(opening, closing string, depth int) string {
	return strings.Repeat(opening, depth) + "1" + strings.Repeat(closing, depth)
}

func creating(data string) string { return `{"collection":"notes","data":{` + data + `}}` }

func rpc(tool, arguments string) []byte {
	return []byte(`{"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `},"jsonrpc":"2.0","id":7}` + "\n")
}

func (s site) post(path string, body []byte) string {
	//nolint:bodyclose // Do has closed it
	_, reply := s.admin.Do(http.MethodPost, path, body, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	return string(reply)
}

// uploading returns the arguments for a PNG of one pixel that claims a size, and is padded to a length.
func uploading(t *testing.T, side uint32, length int) string {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	header := file.Bytes()[12:33] // the IHDR chunk, from its type to its checksum
	binary.BigEndian.PutUint32(header[4:], side)
	binary.BigEndian.PutUint32(header[8:], side)
	binary.BigEndian.PutUint32(header[17:], crc32.ChecksumIEEE(header[:17]))
	file.Write(make([]byte, length-file.Len()))
	return `{"filename":"a.png","base64":"` + base64.StdEncoding.EncodeToString(file.Bytes()) + `"}`
}

func TestACallPastALimitIsRefused(t *testing.T) {
	s := newSite(t)
	head := s.Head()
	zeros := "[" + strings.Repeat("0,", shape.MaxValues) + "0]"
	var chain []string
	for i := range 11 {
		chain = append(chain, strings.Replace(fmt.Sprintf(`{"label":"a","type":"custom","customUrl":"/","parentIndex":%d}`, i-1), ":-1", ":null", 1))
	}
	for _, c := range []struct{ name, tool, arguments, code, says string }{
		{"values", "content_create", creating(`"extra":` + zeros), "PAYLOAD_TOO_LARGE", "1000000 values"},
		{"values in a string", "content_create", `{"collection":"notes","data":"{\"extra\":` + zeros + `}"}`, "PAYLOAD_TOO_LARGE", "1000000 values"},
		{"JSON nesting", "content_create", creating(`"extra":` + nested("[", "]", 300)), "PAYLOAD_TOO_LARGE", "256 levels"},
		{"endless nesting", "content_create", creating(`"extra":` + nested("[", "]", 1<<20)), "PAYLOAD_TOO_LARGE", "256 levels"},
		{"Portable Text nesting", "content_create", creating(`"body":` + nested(`[{"_type":"a","b":`, "}]", 200)), "PAYLOAD_TOO_LARGE", "256 levels"},
		{"a field's nesting", "content_create", creating(`"extra":` + nested("[", "]", 210)), "VALIDATION_ERROR", "200 deep"},
		{"file", "content_create", creating(`"body":"` + strings.Repeat("a", core.MaxFileBytes+1) + `"`), "PAYLOAD_TOO_LARGE", "limit is 8388608"},
		{"upload", "media_upload", uploading(t, 1, media.DefaultMaxBytes+1), "PAYLOAD_TOO_LARGE", "limit of 52428800"},
		{"request", "content_create", creating(`"title":"` + strings.Repeat("a", mcp.MaxCallBytes) + `"`), "PAYLOAD_TOO_LARGE", "limit of 78643200"},
		{"batch", "batch", `{"calls":` + string(list(`{"tool":"content_create","arguments":{}}`, 501)) + `}`, "VALIDATION_ERROR", "at most 500"},
		{"edits", "content_edit", `{"collection":"posts","id":"hello","edits":` + string(list(`{"find":"a","replace":"b"}`, 1001)) + `}`, "VALIDATION_ERROR", "at most 1000"},
		{"query bytes", "search", `{"query":"` + strings.Repeat("(", 1<<20) + `"}`, "VALIDATION_ERROR", "2000 bytes"},
		{"query words", "search", `{"query":"` + numbered("w§ ", 32) + `NOT hello"}`, "VALIDATION_ERROR", "32 words"},
		{"pattern", "content_grep", `{"pattern":"` + strings.Repeat("a", 2001) + `"}`, "VALIDATION_ERROR", "2000 bytes"},
		{"menu items", "menu_set_items", `{"name":"main","items":` + string(list(`{"label":"a","type":"custom"}`, 1001)) + `}`, "VALIDATION_ERROR", "1000 items"},
		{"menu nesting", "menu_set_items", `{"name":"main","items":[` + strings.Join(chain, ",") + `]}`, "VALIDATION_ERROR", "10 deep"},
	} {
		body, message := []byte(c.arguments), rpc(c.tool, c.arguments)
		for transport, send := range map[string]func(*testing.T) string{
			"REST": func(*testing.T) string { return s.post("/api/tools/"+c.tool, body) },
			"MCP":  func(*testing.T) string { return s.post("/mcp", message) },
			"stdio": func(t *testing.T) string {
				var out bytes.Buffer
				tools := s.App.Catalogue.For(access.Owner("owner", true))
				if err := mcp.ServeStdio(t.Context(), tools, bytes.NewReader(message), &out, mcp.Options{}); err != nil {
					t.Fatal(err)
				}
				sitetest.Parse(t, out.Bytes()).Expect("id", 7)
				return out.String()
			},
		} {
			t.Run(c.name+"/"+transport, func(t *testing.T) {
				copies := 8
				if transport == "stdio" { // where mcp-go reads the whole message
					copies = 20
				}
				capped(t, len(body), copies, func() {
					if reply := send(t); !strings.Contains(reply, c.code) || !strings.Contains(reply, c.says) || len(reply) > 4<<10 {
						t.Errorf("want a short %s about %q, got %.600s", c.code, c.says, reply)
					}
				})
			})
		}
	}
	if s.Head() != head {
		t.Error("a refused call made a commit")
	}
}

func TestTheLargestUploadIsHeldThreeTimesAtMost(t *testing.T) {
	s := newSite(t)
	message := rpc("batch", `{"calls":[{"tool":"media_upload","arguments":`+uploading(t, 1, media.DefaultMaxBytes)+`}]}`)
	capped(t, len(message), 3, func() {
		if reply := s.post("/mcp", message); !strings.Contains(reply, "52428800") || strings.Contains(reply, "isError") {
			t.Errorf("got %.600s", reply)
		}
	})
}

func TestAnImageOfTooManyPixelsIsNotDecoded(t *testing.T) {
	s := newSite(t)
	capped(t, 0, 0, func() {
		reply := s.post("/api/tools/media_upload", []byte(uploading(t, 30_000, 1000)))
		sitetest.Parse(t, []byte(reply)).Expect("data.item.width", 30_000, "data.item.blurhash", nil)
	})
}

func TestAFilePastALimitIsReportedAndHidesNothing(t *testing.T) {
	laughs, tower := "a0: &a0 [moss, moss]\n", "a0: &a0 1\n"
	for i := 1; i < 60; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		tower += fmt.Sprintf("a%d: &a%[1]d %s\n", i, strings.Replace(nested("[", "]", 190), "1", fmt.Sprint("*a", i-1), 1))
	}
	const deep = 1 << 20
	s := newSite(t)
	s.Commit("Add a note", "content/notes/good.md", "---\ntitle: Good\n---\nliverwort\n")
	for i, c := range []struct{ name, text, says string }{
		{"size", strings.Repeat("liverwort\n", 3_400_000), "32 MiB"},
		{"fields", "---\ntitle: " + strings.Repeat("a", 8<<20) + "\n---\n", "8 MiB"},
		{"aliases", "---\n" + laughs + "---\n", "aliases expand to more than 8 MiB"},
		{"nesting through aliases", "---\n" + tower + "---\n", "200 deep"},
		{"YAML", "---\na: " + nested("[", "]", 201) + "\n---\n", "200 deep"},
		{"endless YAML", "---\na: " + nested("[", "]", deep) + "\n---\n", "200 deep"},
		{"endless YAML blocks", "---\na:\n" + strings.Repeat("- ", deep) + "1\n---\n", "200 deep"},
		{"TOML", "+++\na = " + nested("[", "]", deep) + "\n+++\n", "200 deep"},
		{"TOML tables", "+++\na = " + nested("{a=", "}", deep) + "\n+++\n", "200 deep"},
		{"JSON", `{"a":` + nested("[", "]", deep) + "}\n", "200 deep"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const file = "content/notes/bad.md"
			capped(t, len(c.text), 10, func() {
				if i%2 == 0 {
					s.Write(file, c.text)
				} else {
					elsewhere := s.Clone()
					elsewhere.Commit("Add a bad note", file, c.text)
					s.Git("pull", "--ff-only", elsewhere.Path, "HEAD")
				}
				s.awaitProblem(file, c.says)
			})
			listed := s.admin.Call("content_list", M{"collection": "notes"}).Expect("items.*.slug", []string{"good"}, "problems.*.path", []string{file})
			if !strings.Contains(listed.String("problems.0.message"), c.says) {
				t.Errorf("the problem does not say %q: %.300s", c.says, listed.Text("problems"))
			}
			s.admin.Refused("INVALID_FILE", "content_get", note("bad"))
			s.admin.Call("search", M{"query": "liverwort"}).Expect("items.*.slug", []string{"good"})
			if found := s.admin.Call("content_check", M{}).Get("findings.*.path").Value.([]any); !slices.Contains(found, any(file)) {
				t.Errorf("the check finds only %v", found)
			}
			s.Git("add", file)
			s.Git("rm", "-f", file)
			s.Git("commit", "--allow-empty", "-m", "Drop the bad note")
			s.awaitProblem(file, "")
		})
	}
}

// awaitProblem waits for one that says something or, for "", for none. A half-written file has another problem.
func (s site) awaitProblem(file, says string) {
	gittest.Eventually(s.T, "the site notices the file", func() bool {
		e := s.App.Site.Live().AtFile(file)
		if e == nil || e.Problem == nil {
			return says == ""
		}
		return says != "" && strings.Contains(e.Problem.Message, says)
	})
}

func TestOpenChanges(t *testing.T) {
	agent := newSite(t).Reviewed("agent", access.Editor)
	for range 100 {
		agent.Call("change_start", M{"title": "One more"})
	}
	if failure := agent.Refused("CONFLICT", "change_start", M{"title": "One more"}); !strings.Contains(failure.Text, "100 changes open, which is the limit") {
		t.Error(failure.Text)
	}
}
