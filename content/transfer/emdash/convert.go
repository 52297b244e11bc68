package emdash

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// conversion is one pass from records to a site.
type conversion struct {
	*source
	im    *Importer
	order *assembly.Order
	// stored is nil in a rehearsal.
	stored []media.Stored

	// site is as the commits so far have left it.
	site  *snapshot.Snapshot
	found parcel.Findings
	names map[string]string // by principal
	// kept are the records that have found no other place, by kind.
	kept map[string][]*row
	// born gives, by path, when the record in a file was created. Such a file has no date but that of its commit.
	born map[string]time.Time
	// termsByGroup and groups, of entries, serve those that refer to them.
	termsByGroup map[string][]*term
	groups       map[string][]*arrival
}

// convert stops at the first stage that finds a blocker.
func (im *Importer) convert(order *assembly.Order, stored []media.Stored) (*conversion, error) {
	s, err := im.read()
	if err != nil {
		return nil, err
	}
	c := &conversion{source: s, im: im, order: order, stored: stored, site: order.Target, found: s.found, kept: map[string][]*row{}}
	c.born = map[string]time.Time{}
	c.found.Transformations = slices.Clone(s.found.Transformations)
	c.countPrincipals()
	commit := func(subject string, plans ...func(*core.Tx) error) func() error {
		return func() error { return c.commit(subject, plans) }
	}
	for _, stage := range []func() error{
		c.makeWay,
		commit("Import the schema and media from EmDash", c.putBlockTypes, c.putCollections, c.putMedia, c.putPeople),
		commit("Import taxonomies and bylines from EmDash", c.putTaxonomies, c.putBylines),
		c.commitEntries,
		commit("Import menus and settings from EmDash", c.putMenus, c.putSettings, c.putKept),
	} {
		if c.found.Blockers.Total > 0 {
			break
		}
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// commit makes the edits of the plans: each at the time when its record was created, or else now.
func (c *conversion) commit(subject string, plans []func(*core.Tx) error) error {
	site, err := c.order.CommitDated(c.site, subject, c.born, func(tx *core.Tx) (err error) {
		for _, plan := range plans {
			err = cmp.Or(err, plan(tx))
		}
		return err
	})
	c.site = cmp.Or(site, c.site)
	return err
}

// makeWay removes the scaffold, and lists the package's locales in the settings.
func (c *conversion) makeWay() error {
	settings, locales := c.site.Config, c.im.Parcel.Locales
	all := slices.Concat([]string{cmp.Or(locales.Default, settings.Locales.Default)}, locales.Used, settings.Locales.Others)
	settings.Locales.Default, settings.Locales.Others = all[0], nil
	for _, locale := range all {
		if spelled, _ := settings.Locales.Spell(locale); !settings.Locales.Has(spelled) {
			settings.Locales.Others = append(settings.Locales.Others, locale)
		}
	}
	if err := settings.Locales.Check(); err != nil {
		return parcel.Refuse(parcel.Invalid, "The package's locales cannot be used: %.200s.", err)
	}
	c.found.Settings = &settings
	edit, err := assembly.Configure(c.site, &settings)
	if err != nil {
		return err
	}
	edits := []history.Edit{edit}
	for _, path := range c.order.Scaffold {
		edits = append(edits, history.Edit{Path: path, Remove: true})
	}
	state, err := c.site.State.Commit(c.order.Note("Make way for a site from EmDash"), edits)
	if err == nil {
		c.site = c.site.Advance(state)
	}
	return core.Explain("", err)
}

// locale returns a record's locale as the site lists it.
func (c *conversion) locale(t translated) string {
	spelled, _ := c.site.Config.Locales.Spell(t.Locale) // a malformed one counts as none
	return cmp.Or(spelled, c.site.Config.Locales.Default)
}

// refuse makes a blocker of an error that a record has caused, and reports whether there was one.
func (c *conversion) refuse(r *row, err error) bool {
	if err == nil {
		return false
	}
	reason := cmp.Or(fault.MessageOf(err), err.Error())
	c.found.Blockers.Add(r.issue(parcel.RecordInvalid, "cannot be imported: %.300s", strings.TrimSuffix(reason, ".")))
	return true
}

func (c *conversion) dangles(r *row, kind string) {
	c.found.Blockers.Add(r.issue(parcel.Dangling, "belongs to a %s that is not in the package", kind))
}

// keep saves a record in a data file.
func (c *conversion) keep(r *row) { c.kept[r.Kind] = append(c.kept[r.Kind], r) }

// setAside is keep for a record that should have had a place.
func (c *conversion) setAside(r *row, because string) {
	c.keep(r)
	c.found.Warnings.Add(r.issue(parcel.RecordsKept, "%s, and is kept in a data file", because))
}

func (c *conversion) putKept(tx *core.Tx) error {
	for _, r := range c.unused {
		c.keep(r)
	}
	for _, kind := range slices.Sorted(maps.Keys(c.kept)) {
		records := make([]jsontext.Value, len(c.kept[kind]))
		for i, r := range c.kept[kind] {
			if err := r.decode(&records[i]); err != nil {
				return err
			}
		}
		text, err := json.Marshal(records, jsontext.WithIndent("  "))
		if err != nil {
			return err
		}
		c.found.Transform("kept_as_data_file", kind, len(c.kept[kind]))
		if err := tx.Edit(history.Edit{Path: tx.Config.Folders.Data + "/emdash/" + kind + ".json", Data: append([]byte(withMedia(tx.Snapshot, string(text))), '\n')}); err != nil {
			return err
		}
	}
	return nil
}

// slugs hands out names that are safe and free on every file system.
type slugs map[string]bool

// claim returns the slug for a record in a scope: its own, if that will do. flat ones name a file alone.
func (c *conversion) claim(taken slugs, r *row, scope, slug string, flat bool) string {
	base := slug
	if schema.CheckSlug(slug) != nil || flat && strings.ContainsAny(slug, "./") {
		base = schema.Slugify(strings.ReplaceAll(slug, ".", " "))
	}
	free := base
	for n := 1; taken[scope+"\x00"+schema.FoldName(free)]; n++ {
		free = base + "-" + strconv.Itoa(n)
	}
	taken[scope+"\x00"+schema.FoldName(free)] = true
	if free != slug {
		c.found.Transform("slug_changed", r.Kind, 1)
	}
	return free
}

func (c *conversion) countPrincipals() {
	references := map[string]int{}
	for _, e := range c.entries {
		references[e.Author]++
	}
	for _, r := range c.revisions {
		references[r.Author]++
	}
	for _, m := range c.media {
		references[m.Author]++
	}
	for _, b := range c.bylines {
		references[b.User]++
	}
	c.names = map[string]string{}
	for _, p := range c.principals {
		name, _, _ := strings.Cut(p.DisplayName, "@") // EmDash may give an address for a name
		c.names[p.ID] = cmp.Or(name, p.ID)
		c.found.Principals = append(c.found.Principals, parcel.Principal{ID: p.ID, Name: c.names[p.ID], Email: p.Email, References: references[p.ID]})
	}
}

// owner returns the id that a principal has in the site, or "" for one that the package does not declare.
func (c *conversion) owner(principal string) string {
	if c.names[principal] == "" {
		return ""
	}
	if id := c.order.Owner(principal); len(id) == len(access.DeriveID()) {
		return id
	}
	return access.DeriveID("imported", principal)
}

func (c *conversion) putPeople(tx *core.Tx) error {
	names := map[string]string{}
	maps.Copy(names, core.Names(tx.Snapshot))
	for _, p := range c.principals {
		names[c.owner(p.ID)] = cmp.Or(names[c.owner(p.ID)], c.names[p.ID])
	}
	if len(names) == 0 {
		return nil
	}
	return tx.PutNames(names)
}
