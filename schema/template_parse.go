package schema

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

var (
	token      = regexp.MustCompile(`\{[^{}]*\}`)
	tokenKinds = map[string]partKind{
		"{slug}": partName, "{id}": partID, "{locale}": partLocale, "{locale?}": partLocale,
		"{date}": partDate, "{year}": partYear, "{month}": partMonth, "{day}": partDay,
	}
)

// ParseTemplate reads a path template such as content/posts/{slug}.md.
//
//	{slug}     may span folders, which come first: a/b in {date}-{slug} is a/2026-03-02-b
//	{id}       the entry's id
//	{locale}   a listed locale; without it, any but the default is a suffix (hello.fr.md)
//	{locale?}  the same, but left out for the default locale with its / or leading . - _
//	{date}     2026-03-02; also {year}, {month} and {day}
//
// A template that ends in /index.md matches only bundles; any other matches
// bundles too. After " | " may come a second template, with {locale}, for
// translations that lie elsewhere. The error is a [*DefinitionError].
func ParseTemplate(text string) (Template, error) {
	t := Template{text: text, ext: path.Ext(text)}
	if err := t.parse(); err != nil {
		return Template{}, invalid("the path template %q %v; a valid one is content/posts/{slug}.md", text, err)
	}
	return t, nil
}

// TranslationsMark comes between a template and the one for its translations.
const TranslationsMark = " | "

func (t *Template) parseBoth(own, translated string) error {
	whole, other := t.text, &Template{text: translated, ext: t.ext}
	if strings.Contains(own, "{locale") || !strings.Contains(translated, "{locale}") || path.Ext(own) != t.ext || strings.Contains(translated, TranslationsMark) {
		return errors.New("needs {locale} after the | and not before it, and one extension on both sides")
	}
	t.text = own
	err := cmp.Or(t.parse(), other.parse())
	t.text, t.suffix, t.translations = whole, suffixNever, other
	return err
}

func (t *Template) parse() error {
	if own, translated, isBoth := strings.Cut(t.text, TranslationsMark); isBoth {
		return t.parseBoth(own, translated)
	}
	if err := checkTokens(t.text); err != nil {
		return err
	}
	if extensionFamily(t.ext) == "" {
		return errors.New("must end in .md, .mdx, .markdown, .html, .yaml, .yml, .json or .toml")
	}
	// An optional locale is checked as absent too, since {locale?}.git would then be .git.
	for _, text := range []string{t.text, strings.ReplaceAll(strings.ReplaceAll(t.text, "{locale?}/", ""), "{locale?}", "")} {
		for name := range strings.SplitSeq(token.ReplaceAllString(text, "1"), "/") {
			if err := checkName(name); err != nil {
				return err
			}
		}
	}
	stem := strings.TrimSuffix(t.text, t.ext)
	switch {
	case strings.HasSuffix(stem, ".{locale}"):
		stem, t.suffix = strings.TrimSuffix(stem, ".{locale}"), suffixAlways
	case strings.HasSuffix(stem, ".{locale?}"):
		stem = strings.TrimSuffix(stem, ".{locale?}")
	case strings.Contains(stem, "{locale"):
		t.suffix = suffixNever
	}
	stem, t.bundle = strings.CutSuffix(stem, bundleName)
	t.parts = splitParts(stem)
	return nil
}

func checkTokens(text string) error {
	count := map[partKind]int{}
	for _, name := range token.FindAllString(text, -1) {
		kind, known := tokenKinds[name]
		if !known {
			return fmt.Errorf("has the unknown token %s: use {slug}, {id}, {locale}, {locale?}, {date}, {year}, {month} or {day}", name)
		}
		count[kind]++
		if count[kind] > 1 {
			return fmt.Errorf("has %s twice", name)
		}
	}
	switch {
	case strings.ContainsAny(token.ReplaceAllString(text, ""), "{}"):
		return errors.New("has a brace without its partner")
	case count[partName]+count[partID] == 0:
		return errors.New("needs {slug} or {id} to tell entries apart")
	case count[partDate] == 0 && (count[partDay] > count[partMonth] || count[partMonth] > count[partYear]):
		return errors.New("needs {year} with {month}, and {month} with {day}")
	case strings.Contains(text, "}{"):
		return errors.New("needs a separator between its tokens")
	default:
		return nil
	}
}

func splitParts(stem string) []part {
	var parts []part
	literal := func(text string) {
		if last := len(parts) - 1; last >= 0 && parts[last].kind == partLiteral {
			parts[last].text += text
		} else if text != "" {
			parts = append(parts, part{kind: partLiteral, text: text})
		}
	}
	for segment := range strings.SplitAfterSeq(stem, "/") {
		if segment == "{locale?}/" {
			parts = append(parts, part{kind: partLocale, optional: true, after: "/"})
			continue
		}
		if strings.Contains(segment, "{slug}") {
			parts = append(parts, part{kind: partFolders})
		}
		end := 0
		for _, at := range token.FindAllStringIndex(segment, -1) {
			text, name := segment[end:at[0]], segment[at[0]:at[1]]
			p := part{kind: tokenKinds[name], optional: name == "{locale?}"}
			if p.optional {
				kept := strings.TrimRight(text, ".-_")
				text, p.before = kept, text[len(kept):]
			}
			literal(text)
			parts, end = append(parts, p), at[1]
		}
		literal(segment[end:])
	}
	return parts
}
