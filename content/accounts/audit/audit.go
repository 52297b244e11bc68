// Package audit records what leaves no commit: sign-ins, changes to accounts
// and calls of plugins.
package audit

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"go.etcd.io/bbolt"
)

const (
	// MaxEvents is how many events are kept. Each new one then displaces the oldest.
	MaxEvents = 50_000
	// MaxPage is the most that one call of Page returns.
	MaxPage = 200

	maxTextBytes = 500
)

var bucketName = []byte("audit")

// Event is one thing that someone did, or was refused. It never holds a secret.
type Event struct {
	// ID and Time are set by the log. Later events have higher ids.
	ID   uint64    `json:"id"`
	Time time.Time `json:"time"`
	// Actor is a principal's name.
	Actor string `json:"actor"`
	// Action is a subject and a verb, as in user.disable or plugin.call.
	Action string `json:"action"`
	Target string `json:"target,omitzero"`
	// Failure says why the action was refused or did not work.
	Failure string            `json:"failure,omitzero"`
	Details map[string]string `json:"details,omitzero"`
}

// Log is a bounded list of events. It is safe for concurrent use.
type Log struct {
	db  *bbolt.DB
	now func() time.Time
}

// In returns the log that db holds.
func In(db *bbolt.DB, now func() time.Time) *Log { return &Log{db, now} }

// Append records an event durably. Long texts are cut short.
func (l *Log) Append(event Event) error {
	return l.db.Update(func(tx *bbolt.Tx) error { return l.AppendIn(tx, event) })
}

// AppendIn is Append within a transaction on the log's database, so that an
// action and its record stand or fall together.
func (l *Log) AppendIn(tx *bbolt.Tx, event Event) error {
	bucket, err := tx.CreateBucketIfNotExists(bucketName)
	if err != nil {
		return err
	}
	event = event.clipped()
	event.Time = l.now().UTC().Truncate(time.Millisecond)
	event.ID, err = bucket.NextSequence()
	if err != nil {
		return err
	}
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	if event.ID > MaxEvents {
		if err := bucket.Delete(key(event.ID - MaxEvents)); err != nil {
			return err
		}
	}
	return bucket.Put(key(event.ID), data)
}

// Page returns up to limit events with ids below before, newest first; a
// before of 0 starts at the newest. next is the before of the following page,
// or 0 if there is none.
func (l *Log) Page(before uint64, limit int) (events []Event, next uint64, err error) {
	before = cmp.Or(before, math.MaxUint64)
	limit = min(max(limit, 1), MaxPage)
	err = l.db.View(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket(bucketName)
		if bucket == nil {
			return nil
		}
		for id := min(before-1, bucket.Sequence()); ; id-- {
			data := bucket.Get(key(id))
			if data == nil {
				return nil
			}
			if len(events) == limit {
				next = id + 1
				return nil
			}
			var event Event
			if err := json.Unmarshal(data, &event); err != nil {
				return err
			}
			events = append(events, event)
		}
	})
	return events, next, err
}

func key(id uint64) []byte { return binary.BigEndian.AppendUint64(nil, id) }

func (e Event) clipped() Event {
	clipped := Event{Actor: clip(e.Actor), Action: clip(e.Action), Target: clip(e.Target), Failure: clip(e.Failure)}
	if len(e.Details) > 0 {
		clipped.Details = make(map[string]string, len(e.Details))
	}
	for name, text := range e.Details {
		clipped.Details[clip(name)] = clip(text)
	}
	return clipped
}

func clip(text string) string {
	if len(text) > maxTextBytes {
		text = text[:maxTextBytes] + "…"
	}
	return strings.ToValidUTF8(text, "")
}
