package codec_test

import "testing"

func TestJSONEdits(t *testing.T) {
	runEdits(t, "a.json", []editCase{
		{"new file", "", `{"a":{"b":[1,"<é>"]},"c":[]}`, "", "{\n  \"a\": {\n    \"b\": [\n      1,\n      \"<é>\"\n    ]\n  },\n  \"c\": []\n}\n"},
		{"leaf", "{ \"a\" : [1.0,  2], \"b\": \"\\u00e9\" }", `{"a":[1,3]}`, "", "{ \"a\" : [1.0,  3], \"b\": \"\\u00e9\" }"},
		{"tabs", "{\n\t\"a\": 1\n}\n", `{"b":{"c":null}}`, "", "{\n\t\"a\": 1,\n\t\"b\": {\n\t\t\"c\": null\n\t}\n}\n"},
		{"compact", `{"a":1}`, `{"b":[1,2]}`, "", `{"a":1,"b":[1,2]}`},
		{"rows", "{\"a\": [\n  {\"b\": 1}\n]}", `{"a":[{"b":1},{"b":2}]}`, "", "{\"a\": [\n  {\"b\": 1},\n  {\"b\": 2}\n]}"},
		{"remove the last", "{\n  \"a\": 1,\n  \"b\": 2\n}\n", "", "b", "{\n  \"a\": 1\n}\n"},
		{"remove the first", `{"a": 1, "b": 2}`, "", "a", `{"b": 2}`},
		{"remove the only", "{\n  \"a\": 1\n}\n", "", "a", "{}\n"},
	})
}
