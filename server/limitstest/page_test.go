package limitstest

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sources gives, for each row of the page, where the code has its figures: a package, then constants or fields with a max tag.
var sources = map[string]string{
	"Requests a second, for each core":                      "server/quota ratePerCore",
	"Requests worked on at once":                            "server/quota DefaultAtOnce",
	"Part of a call's size that counts as one more request": "server/quota PlaceBytes",
	"Writes in the commit queue, from all tokens":           "repo queueLength",

	"Request":                "mcp MaxCallBytes",
	"Request to the console": "mcp MaxCallBytes",
	"JSON in a request, Portable Text included": "mcp/shape MaxValues MaxDepth",
	"`batch`": "mcp/tools Calls",
	"Data on a page of a list, or in the results of a `batch`":        "content/core maxPageBytes",
	"Text that one call writes and replaces again, while others wait": "content/core maxRewrittenBytes",
	"`content_set`":        "content/editorial/entries Entries",
	"Reply of `file_read`": "content/sitewide/files maxTextBytes maxFiles",
	"JavaScript or TypeScript file that a tool writes": "content/format/literal MaxScriptBytes",
	"`content_edit`, `file_edit`":                      "content/editorial/entries Edits",
	"`search` query":                                   "content/sitewide/search/internal/query MaxTerms MaxBytes",
	"Pattern of `content_grep` and `content_replace`":  "content/sitewide/grep maxPattern",
	"Time to match that pattern":                       "content/sitewide/grep maxDuration",
	"`where` of `content_list`":                        "content/editorial/entries maxConditions",
	"`where` of `list_documents`":                      "content/compose/documents Where",
	"`content_move`":                                   "content/sitewide/moves maxEntries",
	"Open changes of one principal":                    "content/core maxOpenChanges",

	"Text file that a tool writes":                        "content/core MaxFileBytes",
	"Text file that is read":                              "content/format/codec MaxFileBytes",
	"Front matter, or a whole YAML, TOML or JSON file":    "content/format/codec maxMatterBytes",
	"Nesting in YAML, TOML and JSON, through aliases too": "content/format/codec/internal/tree MaxDepth",
	"What the aliases of a YAML file expand to":           "content/format/codec/internal/yamlfile maxAliasWeight",
	"Uncommitted file that is looked at":                  "repo/checkout maxEditBytes",

	"Quotes and list items around a block":                                             "content/format/richtext maxDepth",
	"Runs of inline syntax, such as `*` and `[`, in a paragraph, heading or table row": "content/format/richtext maxOpeners",
	"Table": "content/format/richtext maxCells",
	"Link definitions with no blank line among them":               "content/format/richtext maxDefinitions",
	"Footnotes and references to them, in a text that is exported": "content/format/richtext maxFootnoteMarks",
	"Text that reference links repeat":                             "content/format/richtext minExpansion maxExpansion",

	"Media file, unless `media.maxBytes` is set":        "content/editorial/media DefaultMaxBytes",
	"Image that is decoded for a blurhash and a colour": "content/editorial/media/picture MaxPixels",
	"Pending uploads": "content/editorial/media maxPendingPerOwner maxPending maxPendingBytes",
	"`upload_object`": "content/compose/storage MaxUploadBytes",

	"Page":      "content/compose/pages maxDepth maxNodes",
	"Component": "content/compose/components/source MaxBodyBytes content/compose/components Attributes",
	"Menu":      "content/editorial/menus maxDepth maxItems",
	"Terms":     "content/editorial/taxonomies/vocabulary MaxDepth",
}

const root = "../.."

var (
	figure = regexp.MustCompile(`(\d[\d,]*)(?: ([KMG]iB))?`)
	units  = map[string]int64{"": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
)

func TestThePageHasTheFiguresOfTheCode(t *testing.T) {
	page, err := os.ReadFile(root + "/docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(line, " | ")
		name, isRow := strings.CutPrefix(cells[0], "| ")
		if !isRow || name == "Limit" {
			continue
		}
		var stated []int64
		for _, found := range figure.FindAllStringSubmatch(cells[1], -1) {
			n, _ := strconv.ParseInt(strings.ReplaceAll(found[1], ",", ""), 10, 64)
			stated = append(stated, n*units[found[2]])
		}
		if rows++; stated == nil || !slices.Equal(stated, figuresIn(t, sources[name])) {
			t.Errorf("%s: the page says %v, and the code %v", name, stated, figuresIn(t, sources[name]))
		}
	}
	if rows != len(sources) {
		t.Errorf("the page has %d rows, want %d", rows, len(sources))
	}
}

// figuresIn reads the source, since most limits are nobody's business outside their packages.
func figuresIn(t *testing.T, source string) (figures []int64) {
	var code []byte
	for word := range strings.FieldsSeq(source) {
		if files, _ := filepath.Glob(filepath.Join(root, word, "*.go")); files != nil {
			code = nil
			for _, file := range files {
				if text, _ := os.ReadFile(file); !strings.HasSuffix(file, "_test.go") { // one that cannot be read declares nothing
					code = append(code, text...)
				}
			}
			continue
		}
		declared := regexp.MustCompile(`(?m)^\s*(?:const )?` + word + `\s+(?:= |.*max:")(\d[\d_]*(?: << \d+)?)(?: \* time\.Second)?(?:"|\s*$|\s+//)`).FindSubmatch(code)
		if declared == nil {
			t.Fatalf("%s: %s is not declared with a plain figure", source, word)
		}
		result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, string(declared[1]))
		if err != nil {
			t.Fatal(err)
		}
		n, _ := constant.Int64Val(result.Value)
		figures = append(figures, n)
	}
	return figures
}
