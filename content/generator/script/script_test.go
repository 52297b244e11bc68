package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/generator/script"
)

func TestSettingsAreReadWithoutRunningThem(t *testing.T) {
	const computed = "computed"
	doubling := "const a0 = [1];"
	for i := range 60 {
		doubling += fmt.Sprintf("const a%d = [...a%d, ...a%[2]d];", i+1, i)
	}
	for source, want := range map[string]string{
		`module.exports = {a: 'it\'s "é"'}`:                                   `it's "é"`,
		"const c: Config = {a: `x`} satisfies C; export default c":            "x",
		`export default async function () { const a = "x"; return {a} }`:      "x",
		`import {b} from "./b.js"; export default defineConfig({a: 1, ...b})`: "imported",
		`export default {a: require.resolve("./s.js")} // a: "no"`:            "./s.js",
		`export default {a: process.env.A || "x"}`:                            computed,
		`let a = "x"; if (process.env.A) a = "y"; export default {a}`:         computed,
		`const b = {a: c.a}, c = {a: b.a}; export default b`:                  computed,
		`export default () => { if (x) return {a: "x"}; return {a: "y"} }`:    computed,
		`export default {a: `:                computed,
		doubling + "export default {a: a60}": computed,
	} {
		files := map[string]string{"site/config.ts": source, "site/b.ts": `export const b = {a: "imported"}`}
		settings := script.Load(func(file string) string { return files[file] }, "site/config.ts").Settings()
		got, has := settings.Get("a")
		if !has {
			got, _ = settings.Get(script.Spread)
		}
		if script.IsComputed(got) {
			got = computed
		}
		if got != want {
			t.Errorf("%s: got %.80v, want %s", strings.TrimPrefix(source, doubling), got, want)
		}
	}
}
