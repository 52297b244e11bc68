package markup_test

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/markup"
)

// Read again for each tag, or with a call for each, these texts would take hours or overflow the stack.
func TestHardTextsAreReadOnce(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const n = 100_000
	var names strings.Builder
	for i := range n {
		fmt.Fprintf(&names, "{{< code%d >}}", i)
	}
	for name, text := range map[string]string{
		"tags of many names":  names.String(),
		"a far closer":        strings.Repeat("{{< code >}}{{< /code >}}", n) + "{% endcode %}",
		"deep lists":          strings.Repeat("- > ", n) + "a" + strings.Repeat("\n", n),
		"open brackets":       strings.Repeat("[a][[^b]:", n),
		"base tags":           "[a](" + strings.Repeat("{{site.url}}", n) + ")",
		"tags that overlap":   strings.Repeat(`{% a "{{< b" %} "{% c" >}} `, n),
		"code in an argument": strings.Repeat(`<a b="{% raw %}">`, n) + "{% endraw %}",
	} {
		text += "\n\n[last](/last)"
		outline := markup.Scan(markup.Dialect{}, text)
		if last := outline.Links[len(outline.Links)-1]; last.In(text) != "/last" || outline.Mask(len(text), []markup.Kind{markup.Code})[last.Start] {
			t.Errorf("%s: the last link is %q", name, last.In(text))
		}
	}
}
