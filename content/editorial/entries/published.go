package entries

import (
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// Published is what the site shows of a live entry.
type Published struct {
	// Stored are its stored values, less those that are in Aside.
	Stored value.Object
	Aside
	// At and URL are zero if they need a date that neither the files nor the snapshot's history give.
	At  time.Time
	URL string
}

// PublishedOf describes a live entry, whatever its draft says.
func PublishedOf(s *snapshot.Snapshot, e *snapshot.Entry) Published {
	c, p := s.Collection(e.Collection), present(&core.View{Snapshot: s}, e.Collection, Format{}, nil)
	published := Published{
		Stored: storedOnly(c, e.Live(), p.returns),
		Aside:  p.aside(e, e.Live()), At: publishedAt(c, e),
	}
	redated := *e
	redated.CreatedAt = time.Unix(0, 0)
	if !published.At.IsZero() || URL(s, e) == URL(s, &redated) {
		published.URL = URL(s, e)
	}
	return published
}
