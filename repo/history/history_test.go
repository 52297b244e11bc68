package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

var (
	agent = Identity{"agent", "agent@example.test"}
	note  = Note{Author: agent, Committer: agent, Time: time.Unix(1700000000, 0), Message: "Write\n"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reading returns a function that gives the State of any revision of a repository.
func reading(dir gittest.Dir) func(rev string) *State {
	found := must(gitdir.Find(dir.Path))
	store := odb.Open(filepath.Join(found.Common, "objects"))
	dir.T.Cleanup(store.Close)
	last := NewLibrary(store, filter.Load(found, nil), Identity{"Person", "person@example.test"}, found.Shallow).Empty()
	return func(rev string) *State {
		last = must(last.At(plumbing.NewHash(dir.Git("rev-parse", rev))))
		return last
	}
}

func filesOf(s *State) string {
	var files []string
	for r := range s.Files("") {
		files = append(files, fmt.Sprintf("%s=%s", r.Path, must(s.Read(r))))
	}
	return strings.Join(files, " ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// forked returns a repository in which main and topic have both changed a file.
func forked(t *testing.T) gittest.Dir {
	t.Parallel()
	dir := gittest.New(t, "both", "0", "ours", "0", "theirs", "0")
	dir.Git("checkout", "-qb", "topic")
	dir.Commit("One", "theirs", "1")
	dir.Commit("Two", "both", "topic")
	dir.Git("checkout", "-q", "main")
	dir.Commit("Main", "both", "main", "ours", "1")
	return dir
}

func joinSides(o Overlap) (Version, error) {
	return Version{slices.Concat(o.Base.Data, o.Ours.Data, o.Theirs.Data), true}, nil
}

func TestACommitInMemoryHasTheTreeThatGitMakes(t *testing.T) {
	t.Parallel()
	dir := gittest.New(t, "a/old", "1", "a.b", "1")
	before := reading(dir)("main")
	after := must(before.Commit(note, []Edit{{Path: "a/old", Remove: true}, {Path: "a-b/new", Data: []byte("2")}}))
	dir.Git("rm", "-q", "a/old")
	dir.Commit("Same", "a-b/new", "2")
	expect(t, "tree", after.Tree().Hash().String(), dir.Git("rev-parse", "main^{tree}"))
	expect(t, "changed", fmt.Sprint(Changed(before, after)), "[a-b/new a/old]")
	expect(t, "the State before", filesOf(before), "a.b=1 a/old=1")
	expect(t, "a commit of nothing", must(after.Commit(note, []Edit{{Path: "a.b", Data: []byte("1")}})), after)
}

func TestAncestryIsGits(t *testing.T) {
	dir := forked(t)
	dir.Git("checkout", "-qb", "merged", "topic")
	dir.Git("merge", "-q", "-X", "ours", "main")
	at, revs := reading(dir), []string{"main", "main~", "topic", "topic~", "merged"}
	for _, a := range revs {
		for _, b := range revs {
			base := dir.Git("merge-base", a, b)
			expect(t, "the base of "+a+" and "+b, at(a).MergeBase(at(b)).String(), base)
			expect(t, a+" includes "+b, at(a).Includes(at(b)), base == at(b).Head().String())
			// Read by way of main, the two logs hold the commits that they share twice over.
			newer, old := must(at("main").At(at(a).Head())), must(at("main").At(at(b).Head()))
			expect(t, a+" since "+b, fmt.Sprint(len(newer.Since(old))), dir.Git("rev-list", "--count", b+".."+a))
		}
	}
}

func TestMergeAsksOnlyAboutOverlaps(t *testing.T) {
	at := reading(forked(t))
	merged := must(at("main").Merge(at("topic"), note, joinSides))
	expect(t, "files", filesOf(merged), "both=0maintopic ours=1 theirs=1")
	expect(t, "merging again", must(merged.Merge(at("topic"), note, joinSides)), merged)
}

func TestRebaseKeepsEachCommitAfterTheBase(t *testing.T) {
	at := reading(forked(t))
	main := at("main")
	rebased := must(at("topic").Rebase(at("topic~2"), main, note, joinSides))
	var log []string
	for _, c := range rebased.Since(main) {
		log = append(log, c.Author.Name+": "+c.Unsaved().Subject)
	}
	expect(t, "log", strings.Join(log, ", "), "Person: One, Person: Two")
	expect(t, "without the first", filesOf(must(at("topic").Rebase(at("topic~"), main, note, joinSides))), "both=0maintopic ours=1 theirs=0")
}

func TestRebaseLeavesOutTheBasesCommitsHoweverItWasRead(t *testing.T) {
	dir := forked(t)
	dir.Git("checkout", "-q", "topic")
	dir.Commit("Three", "new", "1")
	at := reading(dir)
	topic, base := at("topic"), at("topic~").Head()
	main := at("main")
	own := must(topic.Rebase(must(main.At(base)), main, note, joinSides)).Since(main)
	expect(t, "commits", len(own), 1)
	expect(t, "subject", own[0].Unsaved().Subject, "Three")
}

func TestAHandEditShowsUntilAWriteCommitsItFirst(t *testing.T) {
	t.Parallel()
	main := reading(gittest.New(t, "a", "0", "b", "0"))("main")
	byHand := HandEdit{
		File: odb.File{Mode: main.Tree().File("a").Mode, Hash: odb.BlobHash([]byte("mine"))},
		Open: func() (*odb.Blob, error) { return odb.BlobOf([]byte("mine")), nil },
	}
	edited := main.WithHandEdits(map[string]HandEdit{"a": byHand, "b": byHand})
	expect(t, "edited", filesOf(edited), "a=mine b=mine")
	written := must(edited.Commit(note, []Edit{{Path: "a", Data: []byte("ours")}}))
	expect(t, "committed", filesOf(written.Committed()), "a=ours b=0")
	expect(t, "still edited", fmt.Sprint(written.HandEdited()), "[b]")
	expect(t, "the author before", written.Latest("a").Prior.Commit.Author.Name, "Person")
}

func TestPastGivesEachStateSinceACommit(t *testing.T) {
	at := reading(forked(t))
	topic, first := at("topic"), at("topic~2").Head()
	var states []string
	for _, s := range topic.Past(first, 2) {
		states = append(states, filesOf(s))
	}
	expect(t, "states", strings.Join(states, "; "), "both=0 ours=0 theirs=0; both=0 ours=0 theirs=1; both=topic ours=0 theirs=1")
	expect(t, "past the limit", len(topic.Past(first, 1)), 0)
}

func TestFollowGoesThroughRenames(t *testing.T) {
	t.Parallel()
	dir := gittest.New(t, "a.md", strings.Repeat("A line about moss.\n", 10))
	dir.Git("mv", "a.md", "b.md")
	dir.Commit("Move")
	dir.Commit("Reuse the path", "a.md", "Ferns.\n")
	main := reading(dir)("main")
	expect(t, "the first file", main.Follow("a.md", 1).Path, "b.md")
	expect(t, "the second's generation", main.Latest("a.md").Generation, 1)
}
