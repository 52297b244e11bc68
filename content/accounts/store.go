// Package accounts keeps principals and the hashes of their passwords, tokens,
// sessions and OAuth grants, outside Git.
package accounts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/disk"
)

const formatVersion = "1"

var metaBucket, versionKey = []byte("meta"), []byte("version")

// Store is the accounts of one site. Only one process can have it open. It does
// not ask who may manage them: whoever offers that does.
type Store struct {
	*database
	actor string
}

type database struct {
	// Audit holds each change to the accounts, and whatever others append.
	Audit *audit.Log

	// CustomRoles returns the site's own roles as they are now. Set it, Now and
	// PublicURL before the store is used.
	CustomRoles func() access.CustomRoles
	Now         func() time.Time
	// PublicURL returns the site's address, or "" if it has no fixed one. An
	// OAuth grant holds only at the address where it was given.
	PublicURL func() string
	// Disabled, if set, is given the id of each principal that is disabled, to end what they hold elsewhere.
	Disabled func(id string) error

	db *bbolt.DB
	// writing keeps an older index from being published over a newer one.
	writing sync.Mutex
	index   atomic.Pointer[index]
}

// Open opens the store in the state directory dir, and makes both if need be.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, "accounts.db")
	if err := createIfMissing(path); err != nil {
		return nil, fmt.Errorf("make %s: %w", path, err)
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 2 * time.Second})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	s := &Store{database: &database{db: db, Now: time.Now, CustomRoles: func() access.CustomRoles { return nil }, PublicURL: func() string { return "" }}}
	s.Audit = audit.In(db, s.now)
	if err := s.load(); err != nil {
		_ = db.Close() // the error that matters is the first
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

// createIfMissing makes an empty database, whole or not at all. bbolt makes its
// file in place and does not sync its name, so a power cut could leave one that
// does not open, or lose it with all that was stored since.
func createIfMissing(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	err := disk.Replace(path, func(staged string) error {
		db, err := bbolt.Open(staged, 0o600, nil)
		if err != nil {
			return err
		}
		return db.Close()
	})
	if err != nil {
		return err
	}
	return disk.OS{}.Sync(filepath.Dir(dir))
}

// Close releases the store for other processes.
func (s *Store) Close() error { return s.db.Close() }

// As returns the same store, with its changes audited under the caller's name.
// Otherwise they are put down to the command line.
func (s *Store) As(caller *access.Caller) *Store { return s.as(caller.Name) }

func (s *Store) as(name string) *Store { return &Store{s.database, name} }

func (s *Store) record(tx *bbolt.Tx, event audit.Event) error {
	event.Actor = cmp.Or(s.actor, "(command line)")
	return s.Audit.AppendIn(tx, event)
}

func (s *Store) now() time.Time { return s.Now().UTC().Truncate(time.Millisecond) }

// passed reports whether an expiry has come. The zero time never does.
func (s *Store) passed(expiry time.Time) bool { return !expiry.IsZero() && !s.Now().Before(expiry) }

// load reads the store without writing to it, unless it is new.
func (s *Store) load() error {
	err := s.db.View(func(tx *bbolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		if meta == nil {
			return nil
		}
		if version := string(meta.Get(versionKey)); version != formatVersion {
			return fmt.Errorf("it has format %s and this Galley reads format %s; upgrade Galley", version, formatVersion)
		}
		loaded, err := s.readIndex(tx)
		s.index.Store(loaded)
		return err
	})
	if err != nil || s.index.Load() != nil {
		return err
	}
	return s.update(func(tx *bbolt.Tx) error {
		meta, err := tx.CreateBucket(metaBucket)
		if err != nil {
			return err
		}
		return meta.Put(versionKey, []byte(formatVersion))
	})
}

// update commits a change and then shows it to readers.
func (s *Store) update(change func(*bbolt.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	var next *index
	err := s.db.Update(func(tx *bbolt.Tx) (err error) {
		if err = change(tx); err == nil {
			next, err = s.readIndex(tx)
		}
		if err != nil {
			return err
		}
		return s.keepAdmin(s.index.Load(), next)
	})
	if err == nil {
		s.index.Store(next)
	}
	return err
}
