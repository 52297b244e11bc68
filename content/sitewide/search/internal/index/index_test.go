package index

import (
	"flag"
	"fmt"
	"html"
	"maps"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/sitewide/search/internal/query"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, parsed later, overrides it
	os.Exit(m.Run())
}

var (
	vocabulary = strings.Fields("run runs Running runway wall walls moss café cafe north north-wall 東京 京都 a <b> & study studies")
	syntax     = strings.Fields(`OR OR AND NOT ( ) " " ru wa 京`)
)

func prose(from []string, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(from), 0, most), func(all []string) string { return strings.Join(all, " ") })
}

func indexOf(notes ...note) []Index {
	var documents []Document
	for _, n := range notes {
		documents = append(documents, n.document())
	}
	return []Index{Index{Locale: "en"}.Update(nil, documents)}
}

// version is an index with what it should hold.
type version struct {
	Index
	notes map[string]note
}

func (v version) edited(t *rapid.T) version {
	notes, ids := maps.Clone(v.notes), rapid.SliceOfNDistinct(rapid.IntRange(0, 40), 1, 20, rapid.ID).Draw(t, "ids")
	var remove []string
	var add []Document
	for _, number := range ids {
		id := fmt.Sprint(number)
		remove = append(remove, id)
		if delete(notes, id); rapid.IntRange(0, 4).Draw(t, "fate") > 0 {
			notes[id] = note{id, fmt.Sprint(number % 3), prose(vocabulary, 3).Draw(t, "title"), strings.Repeat(prose(vocabulary, 30).Draw(t, "body")+". ", number%4)}
			add = append(add, notes[id].document())
		}
	}
	next := version{v.Update(remove, add), notes}
	if rapid.Bool().Draw(t, "waits") { // the next update of any version before this finds those merges done
		next.Index = next.Settled()
	}
	return next
}

func (v version) check(t *rapid.T) {
	request := Request{
		Query: query.Parse(prose(slices.Concat(vocabulary, syntax), 5).Draw(t, "query")), Limit: rapid.IntRange(1, 8).Draw(t, "limit"),
		TitlesOnly: rapid.IntRange(0, 4).Draw(t, "titles") == 4, Collections: rapid.SampledFrom([][]string{nil, nil, {"0", "2"}}).Draw(t, "collections"),
	}
	_, fresh := Search(indexOf(slices.Collect(maps.Values(v.notes))...), request)
	var got []Rank
	for more := true; more; {
		hits, statistics := Search([]Index{v.Index}, request)
		if !reflect.DeepEqual(statistics, fresh) {
			t.Fatalf("statistics are %v, and %v in a new index", statistics, fresh)
		}
		for _, hit := range hits {
			got, request.After, request.Statistics = append(got, hit.Rank), &hit.Rank, statistics
			checkSnippet(t, v.notes[hit.ID], hit.Snippet())
		}
		more = len(hits) == request.Limit
	}
	if want := scan(v.notes, request, fresh); !slices.Equal(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func checkSnippet(t *rapid.T, n note, snippet string) {
	bare := strings.NewReplacer("<mark>", "", "</mark>", "", "…", "").Replace(snippet)
	marks, text := strings.Count(snippet, "<mark>"), html.UnescapeString(bare)
	if marks == 0 || marks != strings.Count(snippet, "</mark>") || strings.ContainsAny(bare, "<>") ||
		!strings.Contains(n.title, text) && !strings.Contains(n.body, text) {
		t.Fatalf("%q is no snippet of %+v", snippet, n)
	}
}

// Each update starts from any earlier version, as those of branches do.
func TestAgreesWithAScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions := []version{{Index{Locale: "en"}, map[string]note{}}}
		for range rapid.IntRange(1, 12).Draw(t, "updates") {
			back := rapid.IntRange(1, len(versions)).Draw(t, "back")
			versions = append(versions, versions[len(versions)-back].edited(t))
		}
		for _, v := range versions {
			v.check(t)
		}
	})
}

func TestScoreIsBM25(t *testing.T) {
	hits, _ := Search(indexOf(note{id: "a", body: "moss moss wall"}, note{id: "b", body: "wall"}), Request{Query: query.Parse("moss"), Limit: 5})
	want := math.Ln2 * 2 * 2.2 / (2 + 1.2*(0.25+0.75*4/3)) // the break after a title counts as a word
	if len(hits) != 1 || math.Abs(hits[0].Score.Float()-want) > 1e-6 {
		t.Errorf("got %v, want one score of %v", hits, want)
	}
}

func TestSnippets(t *testing.T) {
	filler := func(n int) string { return strings.Repeat("x ", n) }
	for _, c := range []struct{ query, title, body, want string }{
		{"run", "Running", "He *runs*,\n\"fast\" & <far>.", "He *<mark>runs</mark>*, &#34;fast&#34; &amp; &lt;far&gt;."},
		{"moss", "(Moss!)", "Nothing.", "(<mark>Moss</mark>!)"},
		{"moss wall", "Moss wall", "A wall.", "<mark>Moss</mark> <mark>wall</mark>"},
		{`"north wall" wall NOT "a b"`, "", "A north  wall, a wall", "A <mark>north  wall</mark>, a <mark>wall</mark>"},
		{"京都", "", "東京と京都へ。", "東京と<mark>京都</mark>へ。"},
		{"moss wall", "", "moss " + filler(50) + "wall moss " + filler(50), "…" + filler(6) + "<mark>wall</mark> <mark>moss</mark> " + filler(23) + "x…"},
		{"moss", "", "moss " + strings.Repeat("é", 500), "<mark>moss</mark> " + strings.Repeat("é", 40) + "…"},
	} {
		hits, _ := Search(indexOf(note{title: c.title, body: c.body}), Request{Query: query.Parse(c.query), Limit: 1})
		if got := hits[0].Snippet(); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.query, got, c.want)
		}
	}
}

func TestPackedTextReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, source := prose(vocabulary, 60).Draw(t, "text"), prose(vocabulary, 60).Draw(t, "source")
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		to := rapid.IntRange(from, len(text)).Draw(t, "to")
		if got := pack(text, heldFile(source)).slice(from, to); got != text[from:to] {
			t.Fatalf("got %q, want %q", got, text[from:to])
		}
	})
}

func TestSegmentsStayFewAndBounded(t *testing.T) {
	notes := make([]note, 2*maxBulk+1)
	for i := range notes {
		notes[i] = note{id: fmt.Sprint(i), body: "moss"}
	}
	x := indexOf(notes...)[0]
	for _, n := range notes[:500] {
		x = x.Update([]string{n.id}, []Document{n.document()})
	}
	x = x.Settled()
	_, statistics := Search([]Index{x}, Request{Query: query.Parse("moss OR wall"), Limit: 1})
	if len(x.parts) > 3*fanIn || statistics.Holders[0] != len(notes) {
		t.Errorf("%d segments hold %d of %d documents", len(x.parts), statistics.Holders[0], len(notes))
	}
}

func TestAMergeLosesWhatWasRemovedMeanwhile(t *testing.T) {
	x := Index{Locale: "en"}
	for i := range fanIn {
		x = x.Update(nil, []Document{note{id: fmt.Sprint(i), body: "moss"}.document()})
	}
	for i, p := range x.parts { // as an update leaves them that comes before the merge is done
		x.parts[i] = p.without([]string{"0", "1"})
	}
	x.parts = append(x.parts, indexOf(note{id: "1", body: "wall"})[0].parts...)
	x = x.Settled()
	for word, want := range map[string]int{"moss": fanIn - 2, "wall": 1} {
		hits, _ := Search([]Index{x}, Request{Query: query.Parse(word), Limit: 20})
		if len(hits) != want || len(x.parts) != 2 {
			t.Errorf("%d parts find %s %d times, want 2 parts and %d times", len(x.parts), word, len(hits), want)
		}
	}
}
