package threads_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/threads"
)

func body(text string) []threads.Text { return []threads.Text{{Field: "body", Value: text}} }

func TestAQuoteFollowsItsText(t *testing.T) {
	const text = "First things first.\n\nThe tool is very fast on small sites.\n\nIt is very fast to learn.\n"
	anchor, _ := threads.Find(body(text), "tool is", "very\nfast")
	for now, want := range map[string]string{
		"New start.\n\n" + text:                              "very fast",
		strings.Replace(text, "very", "rather", 1):           "rather fast",
		strings.Replace(text, "very fast", "quick", 1):       "quick",
		strings.Replace(text, "very", "very, very", 1):       "very, very fast",
		strings.Replace(text, "small sites", "big ones", 1):  "very fast",
		strings.Replace(text, "The tool", "Our program", 1):  "very fast",
		"First things first.\n\nNothing of the kind here.\n": "",
	} {
		if got, _ := threads.Follow(anchor, body(now)); got.Quote != want {
			t.Errorf("in %q it is %q, want %q", now, got.Quote, want)
		}
	}
	second, _ := threads.Find(body(text), "It is", "very fast")
	if line := threads.LineOf(second, strings.ReplaceAll(text, "\n", "\r\n")); line != 5 {
		t.Errorf("the second is on line %d", line)
	}
}

func TestAFollowedQuoteIsAlwaysInTheText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(count int) (text string) {
		for range count {
			text += []string{"a", "bé", "世", " ", " ", "\n", "."}[random.IntN(7)]
		}
		return text
	}
	for range 3000 {
		before, quote, after := words(8), words(4), words(8)
		anchor, isThere := threads.Find(body(before+quote+after), "", quote)
		now := before + words(2) + quote[random.IntN(2)*len(quote):] + after
		if got, found := threads.Follow(anchor, body(now)); isThere && found && !strings.Contains(now, got.Quote) {
			t.Fatalf("%+v became %+v in %q", anchor, got, now)
		}
	}
}

func TestACommentWhosePostingWentUnansweredIsNotPostedAgain(t *testing.T) {
	all := []ledger.Thread{{ID: "1", Comments: []ledger.Comment{{ID: "ABC234", Author: "bot", Body: "Ready?"}}}}
	thread, comment, _ := threads.Unposted(all)
	sent := threads.PostOf(thread, comment, "", 0).Body
	onForge := []forge.Comment{{ID: "7", Author: "galley", Body: sent}, {ID: "8", Author: "eve", Outsider: true, Body: sent}}
	for range 2 {
		all, _ = threads.Take(all, onForge, func(forge.Comment) ledger.Thread { return ledger.Thread{} })
	}
	if _, _, found := threads.Unposted(all); found || len(all) != 1 || len(all[0].Comments) != 2 {
		t.Fatalf("got %+v", all)
	}
	if copied := all[0].Comments[1]; copied.Author != "eve" || copied.Role != ledger.Outsider {
		t.Errorf("a copy of the comment passes for %+v", copied)
	}
}

func TestAThreadIsResolvedOnTheForgeOnce(t *testing.T) {
	take := func(all []ledger.Thread, resolved bool, body string) []ledger.Thread {
		comments := []forge.Comment{{ID: "1", Thread: "t", Body: body, Resolved: &resolved}}
		all, _ = threads.Take(all, comments, func(forge.Comment) ledger.Thread { return ledger.Thread{} })
		return all
	}
	all := take(take(nil, false, "Hm"), true, "Edited")
	if !all[0].Resolved || all[0].Comments[0].Body != "Edited" {
		t.Fatalf("got %+v", all)
	}
	threads.Add(&all[0], ledger.Comment{Role: ledger.Reviewer, Body: "Not so"}, nil)
	if take(all, true, "Edited")[0].Resolved {
		t.Error("the forge's old state undid a reopening here")
	}
}

func TestAnAnswerThatIsListedFirstIsNotTakenForWhatItQuotes(t *testing.T) {
	all := []ledger.Thread{{ID: "1", Comments: []ledger.Comment{{ID: "AAAA", Author: "bot", Body: "Is it right?"}}}}
	own := threads.PostOf(all[0], all[0].Comments[0], "", 0).Body
	all, _ = threads.Take(all, []forge.Comment{
		{ID: "2", Author: "reviewer", Body: "> " + strings.ReplaceAll(own, "\n", "\n> ") + "\n\nIt is."},
		{ID: "1", Author: "galley", Body: own},
	}, func(forge.Comment) ledger.Thread { return ledger.Thread{} })
	if got := all[0].Comments; len(all) != 1 || len(got) != 2 || got[0].ForgeID != "1" || got[1].Author != "reviewer" {
		t.Errorf("got %+v", all)
	}
}
