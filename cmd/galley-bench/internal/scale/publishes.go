package scale

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
)

// weighEvery is a prime, so that weighing keeps step with no round number of commits.
const weighEvery = 97

// weight is what a .git folder holds.
type weight struct {
	bytes        int64
	packs, loose int
}

// weigh skips the files that the server removes meanwhile.
func (s *site) weigh() (w weight, _ error) {
	top := filepath.Join(s.Dir, ".git")
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil || entry.IsDir() {
			return err
		}
		w.bytes += info.Size()
		if isLoose, _ := filepath.Match(filepath.Join("objects", "??", "*"), path[len(top)+1:]); isLoose { // the pattern is sound
			w.loose++
		} else if strings.HasSuffix(path, ".pack") {
			w.packs++
		}
		return nil
	})
	return w, err
}

// publishMany has one client publish, so that no two commits share a batch. Nobody runs git gc.
func (m *run) publishMany(s *site) error {
	if _, err := s.Start(); err != nil {
		return err
	}
	before, err := s.weigh()
	now, most, random := before, before, s.random(0)
	var last reply
	var times []time.Duration
	for i := 1; i <= m.Publishes && err == nil; i++ {
		last, err = s.retitle(random.IntN(s.Entries), random, "status", "published")
		times = append(times, last.took)
		if err == nil && (i%weighEvery == 0 || i == m.Publishes) {
			now, err = s.weigh()
			most = weight{max(most.bytes, now.bytes), max(most.packs, now.packs), max(most.loose, now.loose)}
		}
	}
	if err != nil {
		return err
	}
	m.addSize(partPublishes, fmt.Sprintf("growth of .git after %d one-line publishes in a folder of %d", m.Publishes, s.Entries), now.bytes-before.bytes, 100)
	m.addSize(partPublishes, "  at most, on the way", most.bytes-before.bytes, 0)
	m.addTime(partPublishes, "  a publish, median", rig.Quantile(times, 0.5), 0)
	m.add(partPublishes, "  packs at the end", float64(now.packs), "files", 0)
	m.add(partPublishes, "  packs at most", float64(most.packs), "files", 0)
	m.add(partPublishes, "  loose objects at most", float64(most.loose), "files", 0)
	return m.timeGit(s, last.Item.Path)
}

// timeGit stops the server first: after a burst of writes its index is a moment late.
func (m *run) timeGit(s *site, published string) error {
	if err := s.Stop(); err != nil {
		return err
	}
	for _, command := range []struct {
		name      string
		args      []string
		wantLines func(int) bool
	}{
		{"git status", []string{"status", "--porcelain"}, func(n int) bool { return n == 0 }},
		{"git log -20 --stat", []string{"log", "-20", "--stat"}, func(n int) bool { return n > 20 }},
		{"git log of all commits", []string{"log", "--oneline"}, func(n int) bool { return n > m.Publishes }},
		{"git log of one file", []string{"log", "--oneline", "--", published}, func(n int) bool { return n > 1 }},
	} {
		out, err := s.Git(command.args...)
		if err != nil {
			return err
		}
		if !command.wantLines(bytes.Count(out.Body, []byte("\n"))) {
			return fmt.Errorf("%s printed: %.300s", command.name, out.Body)
		}
		m.addTime(partPublishes, "  "+command.name, out.Took, 0)
	}
	return nil
}
