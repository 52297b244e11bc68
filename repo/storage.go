package repo

import (
	"log/slog"
	"path/filepath"
	"sync"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/filter"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/textcache"
)

// storage is the repository's files, which all of its parts share.
type storage struct {
	dir      *gitdir.Writer
	scratch  *disk.Scratch
	store    *odb.Store
	library  *history.Library
	texts    *textcache.Cache
	journal  *journal.Journal
	checkout *checkout.Checkout // nil in a bare repository
	log      *slog.Logger
}

func openStorage(found *gitdir.Dir, to disk.Disk, log *slog.Logger) (_ *storage, err error) {
	s := &storage{log: log, journal: journal.Open(to, found.Private())}
	s.scratch, err = disk.NewScratch(to, filepath.Join(found.Private(), "tmp"))
	if err != nil {
		return nil, err
	}
	s.dir, err = gitdir.NewWriter(found, s.scratch)
	if err != nil {
		return nil, err
	}
	s.store = odb.Open(filepath.Join(found.Common, "objects"))
	s.store.HoldIn(filepath.Join(found.Private(), "held"))
	s.library = history.NewLibrary(s.store, filter.Load(found, s.scratch), Person(found), found.Shallow)
	var loading sync.WaitGroup
	loading.Go(func() { s.library.LoadCache(filepath.Join(found.Private(), "history.1.cache")) })
	s.texts = textcache.Open(to, filepath.Join(found.Private(), "texts.1.cache"))
	s.library.UseTexts(s.texts)
	if found.Work != "" {
		s.checkout, err = checkout.Open(s.dir, s.scratch, log)
	}
	loading.Wait()
	if err != nil {
		s.close()
	}
	return s, err
}

func (s *storage) close() {
	s.store.Close()
	s.texts.Close()
}

// warn logs a failure of work that no caller is waiting for.
func (s *storage) warn(doing string, err error) {
	if err != nil {
		s.log.Warn("could not "+doing, "error", err)
	}
}
