// Package emdash imports EmDash's site packages. Records become the files that
// Galley's own tools would have written, and revisions become commits.
package emdash

import (
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
)

// Importer is the [assembly.Importer] of an EmDash package.
type Importer struct {
	Parcel *parcel.Parcel
	// Dir holds what Store has done.
	Dir disk.Private

	source *source
	// texts are those of the last rehearsal, for the target at that commit.
	texts   map[string][]version
	textsAt string
}

// mediaPerBatch is how many files one step stores.
const mediaPerBatch = 50

func (im *Importer) read() (_ *source, err error) {
	if im.source == nil {
		var s *source
		s, err = read(im.Parcel)
		if err == nil {
			im.source = s
		}
	}
	return im.source, err
}

// Examine rehearses the import in memory, without the media's bytes and without history.
func (im *Importer) Examine(_ context.Context, order *assembly.Order) (*parcel.Findings, error) {
	c, err := im.convert(order, nil)
	if known, is := errors.AsType[*fault.Error](err); is {
		return nil, parcel.Refuse(parcel.RecordInvalid, "The package does not fit this site: %.400s", known.Message)
	} else if err != nil {
		return nil, err
	}
	c.found.Batches = (len(c.media) + mediaPerBatch - 1) / mediaPerBatch
	c.found.LogicalDigest = census.Take(c.site).Digest
	return &c.found, nil
}

func batchFile(batch int) string { return strconv.Itoa(batch) + ".json" }

// Store puts some media files among Git's objects.
func (im *Importer) Store(ctx context.Context, order *assembly.Order, batch int) error {
	s, err := im.read()
	if err != nil {
		return err
	}
	var stored []media.Stored
	for _, m := range s.media[batch*mediaPerBatch : min(len(s.media), (batch+1)*mediaPerBatch)] {
		one, err := im.storeFile(order, m)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		stored = append(stored, one)
	}
	return statefile.Save(im.Dir, batchFile(batch), stored)
}

func (im *Importer) storeFile(order *assembly.Order, m *mediaFile) (media.Stored, error) {
	blob, err := im.Parcel.Find(parcel.MediaDir + m.Blob)
	if err != nil {
		return media.Stored{}, err
	}
	file, err := os.Open(im.Parcel.Location(blob))
	if err != nil {
		return media.Stored{}, err
	}
	defer file.Close()
	return m.arrival(blob.Bytes).Store(&core.View{Snapshot: order.Target, Site: order.Site}, file)
}

// Build makes the site, with a commit for each revision.
func (im *Importer) Build(_ context.Context, order *assembly.Order) (*snapshot.Snapshot, error) {
	s, err := im.read()
	stored := []media.Stored{}
	for batch := 0; err == nil && len(stored) < len(s.media); batch++ {
		var text []byte
		var more []media.Stored
		text, err = os.ReadFile(im.Dir.Path(batchFile(batch)))
		if err == nil {
			err = json.Unmarshal(text, &more)
		}
		stored = append(stored, more...)
	}
	if err != nil {
		return nil, err
	}
	c, err := im.convert(order, stored)
	if err != nil {
		return nil, err
	}
	if c.found.Blockers.Total > 0 {
		return nil, &c.found.Blockers.Items[0]
	}
	return c.site, nil
}
