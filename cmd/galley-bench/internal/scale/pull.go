package scale

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

const (
	pulledCategory = "pulled"
	pullPatience   = 2 * time.Minute
	pullPause      = 2 * time.Millisecond
)

var categoryLine = regexp.MustCompile(`(?m)^category: .*$`)

// pull has a person pull a commit into the served checkout. It is visible once a
// list has all its entries, and a history has the commit.
func (m *run) pull(s *site) error {
	count := min(m.Pulled, s.Entries/2)
	if _, err := s.Start(); err != nil {
		return err
	}
	upstream, err := s.Blank()
	if err != nil {
		return err
	}
	commit, err := s.recategorize(upstream, count)
	if err != nil {
		return err
	}
	isVisible := func() (bool, error) {
		listed, err := s.call("content_list", inNotes("limit", 1, "where", tour.M{"category": pulledCategory}), `"items"`)
		if err != nil || listed.Total != count {
			return false, err
		}
		history, err := s.call("revision_list", inNotes("id", synth.Slug(0)), `"commit"`)
		return err == nil && history.Items[0].Commit == commit, err
	}
	if _, err := isVisible(); err != nil { // to build the list's index
		return err
	}
	pulled, err := s.Git("pull", "--quiet", "--ff-only", upstream.Dir, "HEAD")
	start := time.Now()
	for visible := false; err == nil && !visible; {
		visible, err = isVisible()
		if time.Since(start) > pullPatience {
			err = fmt.Errorf("the pull did not show within %v", pullPatience)
		} else if !visible {
			time.Sleep(pullPause)
		}
	}
	m.addTime(partPull, fmt.Sprintf("a pull of %d changed files is visible after Git ends", count), time.Since(start), 500*time.Millisecond)
	m.addTime(partPull, "  git pull itself", pulled.Took, 0)
	return errors.Join(err, upstream.Discard())
}

// recategorize makes upstream a clone with one more commit, which changes a line in each of the first entries.
func (s *site) recategorize(upstream *rig.Site, count int) (commit string, err error) {
	head, err := s.Head()
	if err != nil {
		return "", err
	}
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Colleague <colleague@noreply.invalid> %d +0000\ndata 13\nRecategorize\nfrom %s\n", time.Now().Unix(), head)
	for n := range count {
		entry, err := s.get(n)
		if err != nil {
			return "", err
		}
		text, err := os.ReadFile(filepath.Join(s.Dir, entry.Item.Path))
		if err != nil {
			return "", err
		}
		text = categoryLine.ReplaceAll(text, []byte("category: "+pulledCategory))
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", entry.Item.Path, len(text), text)
	}
	if _, err := upstream.Git("clone", "--quiet", "--bare", "--shared", s.Dir, "."); err != nil {
		return "", err
	}
	if _, err := upstream.GitWith(&stream, "fast-import", "--quiet"); err != nil {
		return "", err
	}
	return upstream.Head()
}
