package config_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/config"
)

func TestCheck(t *testing.T) {
	for change, want := range map[string]string{
		`{}`: "",
		`{"folders":{"content":".","storage":".galley/storage","media":"My Site/img"}}`:                                             "",
		`{"buckets":{"files":{"publicURL":"https://cdn.example.org/f"}},"components":{"fetchOrigins":["https://api.example.org"]}}`: "",
		`{"roles":{"r":{"extends":"author","grants":[{"permission":"db:collection:read","resource":"*","fields":["a"]}]}}}`:         "",

		`{"buckets":{"../x":{}}}`:                                "bucket's name",
		`{"buckets":{"a":{"publicURL":"javascript:x"}}}`:         "not an http",
		`{"components":{"fetchOrigins":["https://a.example/"]}}`: "not an origin",
		`{"roles":{"editor":{}}}`:                                "built in",
		`{"roles":{"r":{"extends":"r"}}}`:                        "name one of",

		`{"roles":{"r":{"grants":[{"permission":"*"}]}}}`:                                               "no permission",
		`{"roles":{"r":{"grants":[{"permission":"db:collection:read"}]}}}`:                              "needs a resource",
		`{"roles":{"r":{"grants":[{"permission":"pages:read","resource":"home"}]}}}`:                    "whole site",
		`{"roles":{"r":{"grants":[{"permission":"pages:read","fields":[]}]}}}`:                          "remove fields",
		`{"roles":{"r":{"grants":[{"permission":"db:collection:read","resource":"a","field":["x"]}]}}}`: `"field" is not known`,

		`{"format":2}`:                                "upgrade Galley",
		`{"format":0}`:                                "set format: 1",
		`{"branch":""}`:                               "branch is missing",
		`{"locales":{"default":"english"}}`:           "not a locale",
		`{"locales":{"others":["EN"]}}`:               "listed twice",
		`{"locales":{"folders":{"fr":"../fr"}}}`:      "give locale fr another folder",
		`{"folders":{"media":"."}}`:                   "folders.media",
		`{"folders":{"media":"/srv"}}`:                "folders.media",
		`{"folders":{"data":"a/../../b"}}`:            "folders.data",
		`{"folders":{"data":""}}`:                     "folders.data",
		`{"folders":{"pages":".GIT/hooks"}}`:          "folders.pages",
		`{"folders":{"storage":".github/workflows"}}`: "folders.storage",
		`{"folders":{"storage":".galley"}}`:           "folders.storage",
		`{"folders":{"storage":".galley/Schema"}}`:    "Galley's own",
	} {
		c := config.Default("main")
		if err := json.Unmarshal([]byte(change), &c); err != nil {
			t.Fatal(err)
		}
		if err := c.Check(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
	}
}
