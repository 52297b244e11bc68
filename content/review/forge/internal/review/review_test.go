package review_test

import (
	"errors"
	"net/http"
	"reflect"
	"testing"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
)

func feedback(t *testing.T, notes *review.Notes) forge.Feedback {
	t.Helper()
	found, err := notes.Feedback(func(author string) (bool, error) { return author != "outsider", nil })
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWhichCheckGivesThePreview(t *testing.T) {
	for _, c := range []struct {
		name, state, link string
		isPreview         bool
	}{
		{"netlify/site/deploy-preview", "success", "https://deploy-preview-1--site.netlify.app", true},
		{"netlify/site/deploy-preview", "pending", "https://deploy-preview-1--site.netlify.app", false},
		{"netlify/site/deploy-preview", "success", "https://app.netlify.com/sites/site/deploys/1", false},
		{"Vercel Preview Comments", "success", "https://vercel.com/github", false},
		{"Deploy / preview", "success", "https://forge.example.test/o/r/actions/runs/1", false},
		{"preview", "success", "javascript:alert(1)", false},
		{"build", "success", "https://ci.example.test/1", false},
	} {
		notes := &review.Notes{Page: "https://forge.example.test/o/r/pull/1"}
		notes.Check(c.name, c.state, c.link)
		if got := feedback(t, notes).PreviewURL; (got != "") != c.isPreview {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestAStateThatIsNotKnownHasNotPassed(t *testing.T) {
	for state, want := range map[string]forge.CheckState{"": forge.Pending, "novel": forge.Pending, "skipped": forge.Passed, "timed_out": forge.Failed} {
		notes := &review.Notes{}
		notes.Check("build", state, "")
		if got := feedback(t, notes).Checks[0].State; got != want {
			t.Errorf("%q is %s, want %s", state, got, want)
		}
	}
}

func TestOnlyWritersLastVerdictsCount(t *testing.T) {
	notes := &review.Notes{Head: "new"}
	notes.RequestChanges("ada")
	notes.Approve("ada", "new")
	notes.Approve("bo", "old")
	notes.Approve("cy", "new")
	notes.Withdraw("cy")
	notes.RequestChanges("di")
	notes.Approve("outsider", "new")
	want := forge.Feedback{
		HeadSHA: "new", Approvals: []string{"ada"}, ChangesRequested: []string{"di"}, Approved: map[string]string{"ada": "new", "bo": "old"},
	}
	if got := feedback(t, notes); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestARefusalIsNotedAndAnOutageReturned(t *testing.T) {
	notes, outage := &review.Notes{}, errors.New("down")
	if err := notes.Unread(outage, "Wait."); !errors.Is(err, outage) {
		t.Errorf("got %v", err)
	}
	err := notes.Unread(&forge.RefusedError{Status: http.StatusForbidden}, "Ask.")
	if got := feedback(t, notes).ChecksError; err != nil || got != "Ask." {
		t.Errorf("got %q, %v", got, err)
	}
}
