package codec_test

import "testing"

func TestTOMLValueEdits(t *testing.T) {
	runEdits(t, "a.toml", []editCase{
		{"spacing and comment", "a   = 1 # why\n", `{"a":"x"}`, "", "a   = \"x\" # why\n"},
		{"literal", "a = 'x'\nb = 'x'\n", `{"a":"c:\\y","b":"it's"}`, "", "a = 'c:\\y'\nb = \"it's\"\n"},
		{"lines", "a = 1\n", `{"a":"say \"x\"\ny\n"}`, "", "a = \"\"\"\nsay \"x\"\ny\n\"\"\"\n"},
		{"tripled", "a = '''x\ny'''\n", `{"a":"x\nz"}`, "", "a = '''x\nz'''\n"},
		{"fence in a string", "a = 1\n", `{"a":"x\n+++\n"}`, "", "a = \"x\\n+++\\n\"\n"},
		{"dates", "a = 2026-03-01\ndate = \"2026-03-01\"\n", `{"a":"2026-03-02","date":"2026-03-02"}`, "", "a = 2026-03-02\ndate = \"2026-03-02\"\n"},
		{"new date", "", `{"date":"2026-03-02T09:30:00Z","a":"2026-03-02"}`, "", "date = 2026-03-02T09:30:00Z\na = \"2026-03-02\"\n"},
		{"not a toml date", "date = 2026-03-01\n", `{"date":"soon"}`, "", "date = \"soon\"\n"},
		{"array", "a = [ 'p', 'q' ]\n", `{"a":["q","r"]}`, "", "a = [ 'q', 'r' ]\n"},
		{"array in lines", "a = [\n  1, # one\n  # two\n  2,\n  3 # three\n]\n", `{"a":[1,3,4]}`, "", "a = [\n  1, # one\n  # two\n  3, # three\n  4\n]\n"},
		{"array in rows", "a = [\n  1, 2,\n  3, 4,\n]\n", `{"a":[1,2,4]}`, "", "a = [\n  1, 2,\n  4,\n]\n"},
		{"inline table", "a = {b=1, c.d=2}\n", `{"a":{"b":1,"c":{"d":3,"e f":4}}}`, "", "a = {b=1, c.d=3, c.\"e f\" = 4}\n"},
		{"repeated key", "a = 1\na = 2", `{"a":3}`, "", "a = 1\na = 3"},
	})
}

func TestTOMLTableEdits(t *testing.T) {
	const items = "[[a]]\nb = 1 # one\n\n# two\n[[a]]\nb = 2\n[a.c]\nd = 3\n"
	runEdits(t, "a.toml", []editCase{
		{"key above tables", "a = 1\n\n[t]\nb = 2\n", `{"c":3}`, "", "a = 1\nc = 3\n\n[t]\nb = 2\n"},
		{"first key", "# about t\n[t]\n", `{"a":1}`, "", "a = 1\n\n# about t\n[t]\n"},
		{"key in a table", "[t]\n  a = 1\n\n[u]\n", `{"t":{"a":1,"b":2}}`, "", "[t]\n  a = 1\n  b = 2\n\n[u]\n"},
		{"new tables", "a = 1\n", `{"t":{"u":[{"b":1}],"c":2},"d":3}`, "", "a = 1\nd = 3\n\n[t]\nc = 2\n\n[[t.u]]\nb = 1\n"},
		{"dotted", "a.b = 1\nc = 2\n", `{"a":{"b":1,"d":{"e":3}}}`, "", "a.b = 1\na.d = { e = 3 }\nc = 2\n"},
		{"implied table", "[a.b]\nc = 1\n", `{"a":{"b":{"c":1},"d":2}}`, "", "[a.b]\nc = 1\n\n[a]\nd = 2\n"},
		{"scattered table removed", "[a]\nb = 1\n\n[c]\n\n[a.d]\n# why\ne = 2\n", "", "a", "[c]\n"},
		{"table becomes a value", "a = 1\n\n[t]\nb = 2\n", `{"t":3}`, "", "a = 1\nt = 3\n"},
		{"dotted table emptied", "a.b = 1\n", `{"a":{}}`, "", "a = {}\n"},
		{"item changed", items, `{"a":[{"b":9},{"b":2,"c":{"d":3}}]}`, "", "[[a]]\nb = 9 # one\n\n# two\n[[a]]\nb = 2\n[a.c]\nd = 3\n"},
		{"item appended", items, `{"a":[{"b":1},{"b":2,"c":{"d":3}},{"b":4}]}`, "", items + "\n[[a]]\nb = 4\n"},
		{"item prepended", items, `{"a":[{"b":0},{"b":1},{"b":2,"c":{"d":3}}]}`, "", "[[a]]\nb = 0\n\n" + items},
		{"item removed", items, `{"a":[{"b":2,"c":{"d":3}}]}`, "", "# two\n[[a]]\nb = 2\n[a.c]\nd = 3\n"},
		{"items swapped", items, `{"a":[{"b":2,"c":{"d":3}},{"b":1}]}`, "", "# two\n[[a]]\nb = 2\n[a.c]\nd = 3\n\n[[a]]\nb = 1 # one\n"},
		{"first item", "a = []\nb = 1\n", `{"a":[{"c":2}]}`, "", "b = 1\n\n[[a]]\nc = 2\n"},
	})
}
