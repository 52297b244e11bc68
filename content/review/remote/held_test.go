package remote_test

import (
	"testing"

	"github.com/galley-cms/galley/content/review/remote"
)

func TestAnAgentIsToldWhatToDoAboutHeldCode(t *testing.T) {
	t.Parallel()
	dir, _ := withFolderRemote(t)
	agent := syncing(dir, remote.Options{}).agent()
	set(agent, "hello", "body", inlineTemplate)
	expectContains(t, submit(agent).String("notice"), "`galley change allow bot/1`", "take the code out")

	set(agent, "hello", "body", "Only prose.\n")
	submit(agent).Expect("held", nil, "notice", nil)
}
