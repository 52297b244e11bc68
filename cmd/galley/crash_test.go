package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/galley-cms/galley/repo/gittest"
)

const writers = 16

// traffic is sixteen clients that publish posts until the server is gone.
type traffic struct {
	t     *testing.T
	token string
	last  atomic.Int64

	mu           sync.Mutex
	acknowledged []int64
}

func bodyOf(n int64) string { return strings.Repeat(fmt.Sprintf("Post %d.\n", n), 100) }

func (tr *traffic) write(url string) {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	for {
		n := tr.last.Add(1)
		body := fmt.Sprintf(`{"status": "published", "data": {"title": "n%d", "body": %q}}`, n, bodyOf(n))
		request, _ := http.NewRequest(http.MethodPost, url+"/api/content/posts", strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+tr.token)
		reply, err := client.Do(request)
		if err != nil {
			return
		}
		answer, _ := io.ReadAll(reply.Body)
		_ = reply.Body.Close()
		if reply.StatusCode == http.StatusCreated {
			tr.mu.Lock()
			tr.acknowledged = append(tr.acknowledged, n)
			tr.mu.Unlock()
		} else if !bytes.Contains(answer, []byte(`"BUSY"`)) {
			tr.t.Errorf("%d %s", reply.StatusCode, answer)
			return
		}
	}
}

// interrupt stops the server with a signal at a random moment, several times, while
// clients write and a person commits.
func interrupt(t *testing.T, signal os.Signal, rounds int) (gittest.Dir, *traffic) {
	dir := gittest.New(t)
	galley(t, "init", dir.Path)
	tr := &traffic{t: t, token: galley(t, "-C", dir.Path, "token", "create", "agent", "--role", "editor", "--direct")}
	random := rand.New(rand.NewPCG(1, 0))
	for round := range rounds {
		server := startServer(t, dir.Path)
		var wg sync.WaitGroup
		for range writers {
			wg.Go(func() { tr.write(server.url) })
		}
		time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
		dir.CommitAmidWrites("By hand", fmt.Sprint("notes/", round), fmt.Sprint(round))
		time.Sleep(time.Duration(50+random.IntN(300)) * time.Millisecond)
		if err := server.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := server.Wait(); err != nil && signal != os.Kill {
			t.Errorf("the server ended with %v", err)
		}
		wg.Wait()
	}
	return dir, tr
}

func (tr *traffic) expectAllThere(dir gittest.Dir, rounds int) {
	t := tr.t
	dir.ExpectClean()
	dir.ExpectSound()
	if len(tr.acknowledged) < writers {
		t.Fatalf("only %d writes were acknowledged", len(tr.acknowledged))
	}
	for _, n := range tr.acknowledged {
		if got := dir.Read(fmt.Sprintf("content/posts/n%d.md", n)); got != fmt.Sprintf("---\ntitle: n%d\n---\n%s", n, bodyOf(n)) {
			t.Fatalf("the acknowledged post %d is %.40q", n, got)
		}
	}
	posts, _ := filepath.Glob(filepath.Join(dir.Path, "content/posts/n*.md"))
	if records := strings.Fields(dir.Git("ls-files", ".galley/entries")); len(records) != len(posts) {
		t.Errorf("%d posts have %d records, so some write is not whole", len(posts), len(records))
	}
	changed := strings.Fields(dir.Git("log", "--grep=^By hand", "--reverse", "--name-only", "--format="))
	for round := range max(rounds, len(changed)) {
		if round >= len(changed) || changed[round] != fmt.Sprint("notes/", round) {
			t.Fatalf("the person's commits changed %.200q", changed)
		}
	}
	t.Logf("%d writes acknowledged, %d made", len(tr.acknowledged), len(posts))
}

func TestKillLosesNoAcknowledgedWriteAndNothingOfAPersons(t *testing.T) {
	const rounds = 5
	dir, tr := interrupt(t, os.Kill, rounds)
	galley(t, "-C", dir.Path, "call", "whoami")
	tr.expectAllThere(dir, rounds)
}

func TestTerminationDrainsTheQueueAndLeavesNothingToRecover(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs SIGTERM")
	}
	dir, tr := interrupt(t, syscall.SIGTERM, 1)
	tr.expectAllThere(dir, 1)
	if left := dir.Read(".git/index.lock") + dir.Read(".git/galley/journal.0") + dir.Read(".git/galley/journal.1"); left != "" {
		t.Error("a lock or a journal is left")
	}
}
