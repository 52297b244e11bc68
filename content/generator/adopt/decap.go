package adopt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/schema"
)

// Decap CMS and Sveltia CMS share one configuration file. Its paths start at the
// top of the repository. It adds to what the files show, and never overrules them.

// readDecap finds the file, and takes the locales and the media folder from it.
func (s *site) readDecap() {
	at := slices.IndexFunc(s.paths.under(s.root), func(file string) bool {
		built := strings.Contains("/"+file, "/_site/") || strings.Contains("/"+file, "/dist/")
		return (strings.HasSuffix("/"+file, "/admin/config.yml") || strings.HasSuffix("/"+file, "/admin/config.yaml")) && !built && !isHidden(file) && !isSample(file)
	})
	if at < 0 {
		return
	}
	file := s.paths.under(s.root)[at]
	s.decap = s.settings(file)
	if s.decap.get("collections") == nil {
		s.decap = nil
		return
	}
	s.note("Read the collections and media settings of %s.", file)
	if folder := strings.Trim(path.Clean("/"+s.decap.text("media_folder")), "/"); schema.CheckFolder(folder) == nil && !strings.Contains(folder, "{") {
		s.media, s.mediaDeclared, s.references = folder, true, config.Media{Prefix: s.decap.text("public_folder")}
		if strings.HasPrefix(s.references.Prefix, ".") {
			s.references = config.Media{Relative: true}
		}
	}
	if locales := s.decap.table("i18n").names("locales"); len(locales) > 0 {
		s.locales.Default = cmp.Or(s.locales.Default, localeCode(cmp.Or(s.decap.table("i18n").text("default_locale"), locales[0])))
		for _, locale := range locales {
			s.addLocale(localeCode(locale))
		}
	}
	for _, c := range s.decap.tables("collections") {
		if c.get("files") != nil {
			s.note("The collection %q there is a list of single files, which are entries only if they are pages.", c.text("name"))
		}
	}
}

// declare gives each folder collection to the group that has its files, or to a new one.
func (s *site) declare(groups []*group) []*group {
	for _, c := range s.decap.tables("collections") {
		dir, kind := path.Clean(strings.Trim(c.text("folder"), "/")), decapExtension(c)
		if c.text("folder") == "" || schema.FileKind(kind) == "" {
			continue
		}
		at := slices.IndexFunc(groups, func(g *group) bool {
			plain := path.Clean(strings.NewReplacer(requiredLocale, ".", optionalLocale, ".").Replace(g.dir))
			inDefault := strings.NewReplacer(requiredLocale, s.locales.Default).Replace(g.dir)
			return (plain == dir || inDefault == dir) && schema.FileKind(g.collection.Path) == schema.FileKind(kind)
		})
		if at < 0 {
			g := s.declaredGroup(c, dir, kind)
			if _, err := g.collection.Template(); err != nil {
				continue
			}
			at, groups = len(groups), append(groups, g)
		}
		if g := groups[at]; g.declared == nil { // a second collection of one folder is a filtered view of it
			g.declared, g.name = c, cmp.Or(c.text("name"), g.name)
		}
	}
	return groups
}

func decapExtension(c settings) string {
	if format := c.text("format"); !strings.Contains(format, "frontmatter") {
		return "." + cmp.Or(c.text("extension"), format, "md")
	}
	return "." + cmp.Or(c.text("extension"), "md")
}

// declaredGroup is for a folder that is empty, or is not the whole of a section.
func (s *site) declaredGroup(c settings, dir, ext string) *group {
	a, section := area{dir: dir}, ""
	for _, outer := range s.areas {
		if within(outer.dir, dir) && !outer.dated {
			a, section = outer, relative(outer.dir, dir)
			break
		}
	}
	if structure := cmp.Or(c.table("i18n").text("structure"), s.decap.table("i18n").text("structure")); c.get("i18n") != nil && structure == "multiple_folders" {
		section = path.Join(section, requiredLocale)
	}
	form := slugToken
	if strings.HasPrefix(c.text("slug"), "{{year}}-{{month}}-{{day}}-") {
		form = "{date}-" + form
	}
	if strings.HasSuffix(c.text("path"), "/index") {
		form += "/index"
	}
	form += ext
	if pages := s.pagesIn(path.Join(a.dir, section), ext, nil, s.paths); len(pages) > 0 {
		form = fileForm(pages, false, false)
	}
	if !schema.IsMarkdown(ext) {
		a.url = ""
	}
	return s.newGroup(a, c.text("name"), section, form)
}

var decapWidgets = map[string]schema.FieldType{
	"": schema.TypeString, "string": schema.TypeString, "color": schema.TypeString, "text": schema.TypeText,
	"markdown": schema.TypeMarkdown, "richtext": schema.TypeMarkdown, "number": schema.TypeNumber, "boolean": schema.TypeBoolean,
	"date": schema.TypeDatetime, "datetime": schema.TypeDatetime, "image": schema.TypeImage, "file": schema.TypeFile, "select": schema.TypeSelect,
}

func decapField(c settings) schema.Field {
	f := schema.Field{Slug: c.text("name"), Label: c.text("label"), Type: cmp.Or(decapWidgets[c.text("widget")], schema.TypeJSON)}
	isList := c.get("multiple") == true || (c.text("widget") == "list" && c.get("field") == nil && c.get("fields") == nil && c.get("types") == nil)
	switch {
	case isList && f.Type != schema.TypeImage && f.Type != schema.TypeFile:
		f.Type = schema.TypeMultiSelect
	case isList:
		f.Type = schema.TypeJSON
	case c.text("widget") == "relation":
		f.Type = schema.TypeString
	}
	if options := c.names("options"); len(options) > 0 && c.text("widget") == "select" {
		f.Validation = &schema.Validation{Options: options}
	}
	f.Required = c.get("required") != false && c.get("default") == nil && f.Type != schema.TypeBoolean && f.Type != schema.TypeJSON
	if f.Label == schema.Humanize(f.Slug) {
		f.Label = ""
	}
	return f
}

// applyDeclared lays the declared fields over those inferred, each as far as every file fits it.
func (s *site) applyDeclared(g *group) {
	c, fields := &g.collection, []schema.Field{}
	c.Label, c.LabelSingular, c.Description = cmp.Or(g.declared.text("label"), c.Label), g.declared.text("label_singular"), g.declared.text("description")
	c.ASCIISlugs = s.decap.table("slug").text("encoding") == "ascii"
	if syntax, _ := strings.CutSuffix(g.declared.text("format"), "-frontmatter"); len(g.documents) == 0 && g.hasBody() && (syntax == "toml" || syntax == "json") {
		c.Syntax = schema.Syntax(syntax)
	}
	for _, declared := range g.declared.tables("fields") {
		f := decapField(declared)
		named := func(other schema.Field) bool { return other.Slug == f.Slug }
		if (f.Slug == "body" && g.hasBody()) || slices.ContainsFunc(fields, named) {
			continue
		}
		optional, open := f, f
		optional.Required, open.Required, open.Validation = false, false, nil
		choices := []schema.Field{f, optional, open}
		if at := slices.IndexFunc(choices, g.fits); at >= 0 {
			if inferred := c.Field(f.Slug); inferred == nil {
				c.Fields = append(c.Fields, choices[at])
			} else {
				*inferred = choices[at]
			}
		}
		fields = append(fields, f)
	}
}

// fits reports whether a field is valid, and every file of the group is valid under it.
func (g *group) fits(f schema.Field) bool {
	alone := schema.Collection{Slug: "alone", Path: slugToken + ".md", Fields: []schema.Field{f}}
	return alone.Check() == nil && !slices.ContainsFunc(g.documents, func(d document) bool { return alone.ValidateStored(d.Fields, nil) != nil })
}
