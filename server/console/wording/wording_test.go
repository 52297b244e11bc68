package wording_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server/console/wording"
)

func TestFactsStayAndAdviceForProgramsGoes(t *testing.T) {
	call := wording.Call{IsTool: func(name string) bool { return strings.HasPrefix(name, "content_") }}
	const node = "1b6f0d84-73c2-4a95-8e1d-f4a20c97b563"
	for message, want := range map[string]string{
		"posts does not support scheduling. Use content_publish when the time comes.": "posts does not support scheduling.",
		"Ada is disabled. An admin can enable the account (galley user enable Ada).":  "Ada is disabled. An admin can enable the account.",
		"bot has the role editor. Use that role, or add --change-role to change it.":  "bot has the role editor.",
		"The menu is in several locales. Pass `locale`.":                              "The menu is in several locales.",
		`"Title" of Card, the node ` + node + ": it is required. Correct that.":       `"Title" of Card: it is required. Correct that.`,
		`The name "a. content_get --x" is taken. my_photo.png is 2.5 MB.`:             `The name "a. content_get --x" is taken. my_photo.png is 2.5 MB.`,
		"Leave parentId out.": "This could not be done as it was asked. Load the page again, and try once more.",
	} {
		got, _ := fault.Of(wording.ForPeople(fault.New(fault.Validation, "%s", message), call))
		if got.Message != want || got.Code != fault.Validation {
			t.Errorf("%s\nbecomes %v", message, got)
		}
	}
	internal := errors.New("content_get: broken pipe")
	if got := wording.ForPeople(internal, call); !errors.Is(got, internal) {
		t.Errorf("an internal error becomes %v", got)
	}
}
