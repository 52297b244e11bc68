package textcache_test

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/textcache"
)

type shelf struct {
	t      *testing.T
	random *rand.ChaCha8
	disk   disk.Disk
	path   string
	blobs  map[odb.Hash][]byte
}

func newShelf(t *testing.T, to disk.Disk) *shelf {
	return &shelf{t, rand.NewChaCha8([32]byte{1}), to, filepath.Join(t.TempDir(), "texts.cache"), map[odb.Hash][]byte{}}
}

func (s *shelf) fill(c *textcache.Cache, count, size int) {
	for i := range count {
		data := make([]byte, size+i)
		_, _ = s.random.Read(data)
		s.blobs[odb.BlobHash(data)] = data
		c.Put(odb.BlobHash(data), data)
	}
}

// found counts the blobs that the cache gives, and fails the test if one is wrong.
func (s *shelf) found(c *textcache.Cache) (count int) {
	s.t.Helper()
	for h, want := range s.blobs {
		if got := c.Get(h); got != nil {
			if count++; !bytes.Equal(got, want) {
				s.t.Fatalf("the cache gave other bytes for %s", h)
			}
		}
	}
	return count
}

func TestADamagedFileGivesNothingWrongAndIsFilledAgain(t *testing.T) {
	s := newShelf(t, disk.OS{})
	c := textcache.Open(s.disk, s.path)
	s.fill(c, 300, 1000)
	if got := s.found(c); got != 300 {
		t.Fatalf("found %d of 300 before any damage", got)
	}
	c.Close()
	whole, _ := os.ReadFile(s.path)
	random := rand.New(s.random)
	for round := range 60 {
		damaged := slices.Clone(whole)
		if round%3 == 0 {
			damaged = damaged[:random.IntN(len(whole))]
		}
		for range 50 * (round % 3) {
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		}
		if err := os.WriteFile(s.path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		c = textcache.Open(s.disk, s.path)
		if s.found(c) == len(s.blobs) {
			t.Errorf("round %d: the damage went unseen", round)
		}
		for h, data := range s.blobs {
			if c.Get(h) == nil {
				c.Put(h, data)
			}
		}
		if got := s.found(c); got != len(s.blobs) {
			t.Errorf("round %d: found %d after filling again", round, got)
		}
		c.Close()
	}
}

type fullDisk struct{ disk.OS }

func (fullDisk) WriteAt(string, int64, []byte) error { return errors.New("no room") }

func TestAFullDiskLeavesTheCacheEmpty(t *testing.T) {
	s := newShelf(t, fullDisk{})
	c := textcache.Open(s.disk, s.path)
	defer c.Close()
	s.fill(c, 600, 1000)
	c.Tidy(maps.Keys(s.blobs))
	if s.found(c) != 0 {
		t.Error("the cache gives blobs that it could not write")
	}
}

func TestOnlyAFileThatIsMostlyWasteStartsAnew(t *testing.T) {
	for _, want := range []struct{ wanted, left, mostBytes int }{{40, 92, 80 << 20}, {3, 2, 0}} {
		s := newShelf(t, disk.OS{})
		c := textcache.Open(s.disk, s.path)
		s.fill(c, 90, 900_000)
		c.Tidy(slices.Values(slices.Collect(maps.Keys(s.blobs))[:want.wanted]))
		tidied, _ := os.Stat(s.path)
		s.fill(c, 2, 100)
		c.Close()
		c = textcache.Open(s.disk, s.path)
		if s.found(c) != want.left || tidied.Size() > int64(want.mostBytes) {
			t.Errorf("with %d wanted, %d blobs in %d bytes are left, want %d", want.wanted, s.found(c), tidied.Size(), want.left)
		}
		c.Close()
	}
}
