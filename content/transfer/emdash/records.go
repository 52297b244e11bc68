package emdash

import (
	"io"
	"os"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// stamp is a time in either of EmDash's formats.
type stamp string

// time returns the zero time for none.
func (s stamp) time() time.Time {
	parsed, _ := schema.ParseTime(string(s))
	return parsed.UTC()
}

// row is what every record has.
type row struct {
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	CreatedAt stamp  `json:"createdAt"`
	// file, start and length are where the package has the record, which is not kept in memory.
	file          string
	start, length int
}

// decode reads the record again, for what its struct leaves out.
func (r *row) decode(into any) error {
	file, err := os.Open(r.file)
	if err != nil {
		return err
	}
	defer file.Close()
	return json.UnmarshalRead(io.NewSectionReader(file, int64(r.start), int64(r.length)), into)
}

func (r *row) base() *row { return r }

// translated is a record that exists once per locale.
type translated struct {
	Locale string `json:"locale"`
	Group  string `json:"translationGroup"`
}

type principal struct {
	row         `json:",embed"`
	DisplayName string `json:"displayName"`
	Email       string `json:"email"`
}

type blockType struct {
	row        `json:",embed"`
	Slug       string           `json:"slug"`
	Definition schema.BlockType `json:",embed"`
}

type blockVersion struct {
	row         `json:",embed"`
	BlockTypeID string              `json:"blockTypeId"`
	Definition  schema.BlockVersion `json:",embed"`
}

type collection struct {
	row        `json:",embed"`
	Slug       string            `json:"slug"`
	NavGroup   string            `json:"navGroup"`
	Definition schema.Collection `json:",embed"`
}

type field struct {
	row          `json:",embed"`
	CollectionID string       `json:"collectionId"`
	SortOrder    int          `json:"sortOrder"`
	Definition   schema.Field `json:",embed"`
}

type taxonomy struct {
	row          `json:",embed"`
	translated   `json:",embed"`
	Labels       vocabulary.Labels `json:",embed"`
	Name         string            `json:"name"`
	Hierarchical bool              `json:"hierarchical"`
	Collections  []string          `json:"collections"`
}

type relation struct {
	row  `json:",embed"`
	Slug string `json:"slug"`
}

type mediaFile struct {
	row           `json:",embed"`
	Filename      string   `json:"filename"`
	MimeType      string   `json:"mimeType"`
	Blob          string   `json:"blob"`
	Width         int      `json:"width"`
	Height        int      `json:"height"`
	FocalX        *float64 `json:"focalX"`
	FocalY        *float64 `json:"focalY"`
	Alt           string   `json:"alt"`
	Caption       string   `json:"caption"`
	Blurhash      string   `json:"blurhash"`
	DominantColor string   `json:"dominantColor"`
	Author        string   `json:"authorPrincipal"`
	FolderID      string   `json:"folderId"`
}

type term struct {
	row        `json:",embed"`
	translated `json:",embed"`
	Taxonomy   string `json:"name"`
	Slug       string `json:"slug"`
	Label      string `json:"label"`
	ParentID   string `json:"parentId"`
	SortOrder  int    `json:"sortOrder"`
	Data       struct {
		Description string `json:"description"`
	} `json:"data"`
}

type byline struct {
	row           `json:",embed"`
	translated    `json:",embed"`
	Fields        roster.Fields `json:",embed"`
	Slug          string        `json:"slug"`
	AvatarMediaID string        `json:"avatarMediaId"`
	User          string        `json:"userPrincipal"`
}

// revision and entry leave their values on disk until they are needed.
type revision struct {
	row     `json:",embed"`
	EntryID string `json:"entryId"`
	Author  string `json:"authorPrincipal"`
}

type entry struct {
	row             `json:",embed"`
	translated      `json:",embed"`
	Collection      string `json:"collection"`
	Slug            string `json:"slug"`
	Status          string `json:"status"`
	Author          string `json:"authorPrincipal"`
	PrimaryByline   string `json:"primaryBylineGroup"`
	UpdatedAt       stamp  `json:"updatedAt"`
	PublishedAt     stamp  `json:"publishedAt"`
	ScheduledAt     stamp  `json:"scheduledAt"`
	DeletedAt       stamp  `json:"deletedAt"`
	LiveRevisionID  string `json:"liveRevisionId"`
	DraftRevisionID string `json:"draftRevisionId"`
}

type contentTerm struct {
	row        `json:",embed"`
	EntryGroup string `json:"entryGroup"`
	TermGroup  string `json:"termGroup"`
}

type contentByline struct {
	row         `json:",embed"`
	EntryID     string `json:"entryId"`
	BylineGroup string `json:"bylineGroup"`
	SortOrder   int    `json:"sortOrder"`
	RoleLabel   string `json:"roleLabel"`
}

type contentReference struct {
	row         `json:",embed"`
	RelationID  string `json:"relationId"`
	ParentGroup string `json:"parentGroup"`
	ChildGroup  string `json:"childGroup"`
	SortOrder   int    `json:"sortOrder"`
}

type seo struct {
	row         `json:",embed"`
	EntryID     string `json:"entryId"`
	Title       string `json:"seoTitle"`
	Description string `json:"seoDescription"`
	Image       string `json:"seoImage"`
	Canonical   string `json:"seoCanonical"`
	NoIndex     bool   `json:"seoNoIndex"`
}

type menu struct {
	row        `json:",embed"`
	translated `json:",embed"`
	Name       string `json:"name"`
	Label      string `json:"label"`
}

type menuItem struct {
	row                 `json:",embed"`
	MenuID              string `json:"menuId"`
	ParentID            string `json:"parentId"`
	SortOrder           int    `json:"sortOrder"`
	Type                string `json:"type"`
	Label               string `json:"label"`
	ReferenceCollection string `json:"referenceCollection"`
	ReferenceGroup      string `json:"referenceGroup"`
	CustomURL           string `json:"customUrl"`
	TitleAttr           string `json:"titleAttr"`
	Target              string `json:"target"`
	CSSClasses          string `json:"cssClasses"`
}

type redirect struct {
	row         `json:",embed"`
	Source      string `json:"source"`
	Destination string `json:"destination"`
	Status      int    `json:"type"`
	IsPattern   bool   `json:"isPattern"`
	Enabled     bool   `json:"enabled"`
}

type setting struct {
	row   `json:",embed"`
	Value value.Any `json:"value"`
}
