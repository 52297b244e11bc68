package adopt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// Decap CMS and Sveltia CMS share one configuration file. Its paths start at the
// top of the repository. It adds to what the files show, and never overrules them.

// readDecap finds the file, and takes the locales and the media folder from it.
func (s *site) readDecap() {
	at := slices.IndexFunc(s.Paths.Under(s.Root), func(file string) bool {
		built := strings.Contains("/"+file, "/_site/") || strings.Contains("/"+file, "/dist/")
		return (strings.HasSuffix("/"+file, "/admin/config.yml") || strings.HasSuffix("/"+file, "/admin/config.yaml")) && !built && !isHidden(file) && !generator.IsSample(file)
	})
	if at < 0 {
		return
	}
	file := s.Paths.Under(s.Root)[at]
	s.decap = s.settings(file)
	if s.decap.Get("collections") == nil {
		s.decap = nil
		return
	}
	s.Note("Read the collections and media settings of %s.", file)
	if folder := strings.Trim(path.Clean("/"+s.decap.Text("media_folder")), "/"); schema.CheckFolder(folder) == nil && !strings.Contains(folder, "{") {
		s.Media, s.mediaDeclared, s.References = folder, true, config.Media{Prefix: s.decap.Text("public_folder")}
		if strings.HasPrefix(s.References.Prefix, ".") {
			s.References = config.Media{Relative: true}
		}
	}
	if locales := s.decap.Table("i18n").Names("locales"); len(locales) > 0 {
		s.Locales.Default = cmp.Or(s.Locales.Default, generator.LocaleCode(cmp.Or(s.decap.Table("i18n").Text("default_locale"), locales[0])))
		for _, locale := range locales {
			s.AddLocale(generator.LocaleCode(locale))
		}
	}
	for _, c := range s.decap.Tables("collections") {
		if c.Get("files") != nil {
			s.Note("The collection %q there is a list of single files, which are entries only if they are pages.", c.Text("name"))
		}
	}
}

// declare gives each folder collection to the group that has its files, or to a new one.
func (s *site) declare(groups []*group) []*group {
	for _, c := range s.decap.Tables("collections") {
		dir, kind := path.Clean(strings.Trim(c.Text("folder"), "/")), decapExtension(c)
		if c.Text("folder") == "" || schema.FileKind(kind) == "" {
			continue
		}
		at := slices.IndexFunc(groups, func(g *group) bool {
			plain := path.Clean(strings.NewReplacer(generator.RequiredLocale, ".", generator.OptionalLocale, ".").Replace(g.dir))
			inDefault := strings.NewReplacer(generator.RequiredLocale, s.Locales.Default).Replace(g.dir)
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
			g.declared, g.name = c, cmp.Or(c.Text("name"), g.name)
		}
	}
	return groups
}

func decapExtension(c generator.Table) string {
	if format := c.Text("format"); !strings.Contains(format, "frontmatter") {
		return "." + cmp.Or(c.Text("extension"), format, "md")
	}
	return "." + cmp.Or(c.Text("extension"), "md")
}

// declaredGroup is for a folder that is empty, or is not the whole of a section.
func (s *site) declaredGroup(c generator.Table, dir, ext string) *group {
	a, section := generator.Area{Dir: dir}, ""
	for _, outer := range s.Areas {
		if generator.Within(outer.Dir, dir) && !outer.Dated {
			a, section = outer, generator.Relative(outer.Dir, dir)
			break
		}
	}
	if structure := cmp.Or(c.Table("i18n").Text("structure"), s.decap.Table("i18n").Text("structure")); c.Get("i18n") != nil && structure == "multiple_folders" {
		section = path.Join(section, generator.RequiredLocale)
	}
	form := slugToken
	if strings.HasPrefix(c.Text("slug"), "{{year}}-{{month}}-{{day}}-") {
		form = "{date}-" + form
	}
	if strings.HasSuffix(c.Text("path"), "/index") {
		form += "/index"
	}
	form += ext
	if pages := s.pagesIn(path.Join(a.Dir, section), ext, nil, s.Paths); len(pages) > 0 {
		form = fileForm(pages, false, false)
	}
	return s.newGroup(a, c.Text("name"), section, form)
}

var decapWidgets = map[string]schema.FieldType{
	"": schema.TypeString, "string": schema.TypeString, "color": schema.TypeString, "text": schema.TypeText,
	"markdown": schema.TypeMarkdown, "richtext": schema.TypeMarkdown, "number": schema.TypeNumber, "boolean": schema.TypeBoolean,
	"date": schema.TypeDatetime, "datetime": schema.TypeDatetime, "image": schema.TypeImage, "file": schema.TypeFile, "select": schema.TypeSelect,
}

func decapField(c generator.Table) schema.Field {
	f := schema.Field{Slug: c.Text("name"), Label: c.Text("label"), Type: cmp.Or(decapWidgets[c.Text("widget")], schema.TypeJSON)}
	isList := c.Get("multiple") == true || (c.Text("widget") == "list" && c.Get("field") == nil && c.Get("fields") == nil && c.Get("types") == nil)
	switch {
	case isList && f.Type != schema.TypeImage && f.Type != schema.TypeFile:
		f.Type = schema.TypeMultiSelect
	case isList:
		f.Type = schema.TypeJSON
	case c.Text("widget") == "relation":
		f.Type = schema.TypeString
	}
	if options := c.Names("options"); len(options) > 0 && c.Text("widget") == "select" {
		f.Validation = &schema.Validation{Options: options}
	}
	f.Required = c.Get("required") != false && c.Get("default") == nil && f.Type != schema.TypeBoolean && f.Type != schema.TypeJSON
	if f.Label == schema.Humanize(f.Slug) {
		f.Label = ""
	}
	return f
}

// applyDeclared lays the declared fields over those inferred, each as far as every file fits it.
func (s *site) applyDeclared(g *group) {
	c, fields := &g.collection, []schema.Field{}
	c.Label, c.LabelSingular, c.Description = cmp.Or(g.declared.Text("label"), c.Label), g.declared.Text("label_singular"), g.declared.Text("description")
	c.ASCIISlugs = s.decap.Table("slug").Text("encoding") == "ascii"
	if syntax, _ := strings.CutSuffix(g.declared.Text("format"), "-frontmatter"); len(g.documents) == 0 && g.hasBody() && (syntax == "toml" || syntax == "json") {
		c.Syntax = schema.Syntax(syntax)
	}
	for _, declared := range g.declared.Tables("fields") {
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
