package emdash

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/parallel"
)

// source is a package's records. Nothing changes them once they are read.
type source struct {
	principals    []*principal
	blockTypes    []*blockType
	blockVersions []*blockVersion
	collections   []*collection
	fields        []*field
	taxonomies    []*taxonomy
	relations     []*relation
	media         []*mediaFile
	terms         []*term
	bylines       []*byline
	revisions     []*revision
	entries       []*entry
	contentTerms  []*contentTerm
	credits       []*contentByline
	references    []*contentReference
	seo           []*seo
	menus         []*menu
	menuItems     []*menuItem
	redirects     []*redirect
	settings      []*setting
	// unused are of the kinds that Galley has no use for, and that name nobody.
	unused []*row

	// found has the counts, the private files and the blockers.
	found parcel.Findings
}

// unusedKinds become data files. Comments hold addresses, and so may any kind
// that is not known, so those stay out of Git.
var unusedKinds = []string{"byline_field", "byline_field_value", "byline_field_group_value", "media_folder", "widget_area", "widget", "section"}

func read(p *parcel.Parcel) (*source, error) {
	s := &source{found: parcel.Findings{Counts: map[string]int{}}}
	files, _, err := p.Declared()
	if err != nil {
		return nil, err
	}
	r := &reader{parcel: p, source: s, byKind: map[string][]parcel.File{}}
	for _, f := range files {
		if f.Kind() == "" {
			s.found.Bytes.Media += f.Bytes
		} else {
			s.found.Bytes.Records += f.Bytes
			r.byKind[f.Kind()] = append(r.byKind[f.Kind()], f)
		}
	}
	s.principals, s.settings = take[principal](r, "principal"), take[setting](r, "setting")
	s.blockTypes, s.blockVersions = take[blockType](r, "block_type"), take[blockVersion](r, "block_type_version")
	s.collections, s.fields, s.relations = take[collection](r, "collection"), take[field](r, "field"), take[relation](r, "relation")
	s.taxonomies, s.terms, s.contentTerms = take[taxonomy](r, "taxonomy_def"), take[term](r, "term"), take[contentTerm](r, "content_term")
	s.media, s.bylines, s.credits = take[mediaFile](r, "media"), take[byline](r, "byline"), take[contentByline](r, "content_byline")
	s.entries, s.revisions, s.seo = take[entry](r, "entry"), take[revision](r, "revision"), take[seo](r, "seo")
	s.references, s.redirects = take[contentReference](r, "content_reference"), take[redirect](r, "redirect")
	s.menus, s.menuItems = take[menu](r, "menu"), take[menuItem](r, "menu_item")
	for _, kind := range unusedKinds {
		s.unused = append(s.unused, take[row](r, kind)...)
	}
	for _, kind := range slices.Sorted(maps.Keys(r.byKind)) {
		for _, f := range r.byKind[kind] {
			s.found.KeepPrivate(f)
		}
		take[row](r, kind)
	}
	for _, kind := range slices.Sorted(maps.Keys(p.Records)) {
		if want, got := p.Records[kind].Count, s.found.Counts[kind]; want != got {
			s.found.Blockers.Add(*parcel.Refuse(parcel.CountMismatch, "The manifest promises %d records of the kind %.40q, and the package has %d.", want, kind, got))
		}
	}
	return s, r.err
}

type reader struct {
	parcel *parcel.Parcel
	source *source
	// byKind holds the files that are yet to be read.
	byKind map[string][]parcel.File
	err    error
}

// plainID is safe in a file's name and in a message.
var plainID = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_:.-]{1,199}$`)

// take reads the records of one kind. Those that cannot be read are blockers.
func take[T any, P interface {
	*T
	base() *row
}](r *reader, kind string) (all []*T) {
	found, seen := &r.source.found, map[string]bool{}
	for _, f := range r.byKind[kind] {
		text, err := r.parcel.Read(f)
		r.err = cmp.Or(r.err, err)
		type parsed struct {
			record P
			err    error
		}
		lines, location, start := slices.Collect(bytes.Lines(text)), r.parcel.Location(f), 0
		for i, p := range parallel.Map(lines, func(line []byte) parsed {
			record := P(new(T))
			return parsed{record, json.Unmarshal(line, record)}
		}) {
			found.Counts[kind]++
			base := p.record.base()
			base.file, base.start, base.length = location, start, len(lines[i])
			switch start += base.length; {
			case p.err != nil || base.Kind != kind || !plainID.MatchString(base.ID):
				found.Blockers.Add(parcel.Issue{Code: parcel.RecordInvalid, Kind: kind, Message: fmt.Sprintf("Line %d of %s is no %s record: %s.", i+1, f.Path, kind, flawOf(p.err))})
			case seen[base.ID]:
				found.Blockers.Add(base.issue(parcel.DuplicateID, "is in the package twice"))
			default:
				seen[base.ID], all = true, append(all, p.record)
			}
		}
	}
	delete(r.byKind, kind)
	return all
}

// flawOf says where a record is wrong, without quoting it.
func flawOf(err error) string {
	if wrong, is := errors.AsType[*json.SemanticError](err); is {
		return fmt.Sprintf("%.60q has the wrong type", wrong.JSONPointer)
	} else if err != nil {
		return "it is not JSON"
	}
	return "its kind or id is missing or malformed"
}

// issue returns an Issue whose message goes on from the record's name.
func (r *row) issue(code parcel.IssueCode, format string, args ...any) parcel.Issue {
	return parcel.Issue{Code: code, Kind: r.Kind, ID: r.ID, Message: "The " + r.Kind + " " + r.ID + " " + fmt.Sprintf(format, args...) + "."}
}

func groupBy[T any](all []*T, key func(*T) string) map[string][]*T {
	groups := map[string][]*T{}
	for _, item := range all {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
