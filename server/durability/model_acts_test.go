package durability_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
)

// act is something that the model's person does. Each ends with main checked out and no operation under way.
type act struct {
	name string
	do   func(*model)
}

var acts = []act{
	{"saves by append", saving(appendTo)},
	{"saves in place", saving(overwrite)},
	{"saves by rename", saving(replace)},
	{"a commit", (*model).commitASave},
	{"an amend", withdrawing(byAmend)},
	{"a revert", withdrawing(byRevert)},
	{"a reset", withdrawing(byReset)},
	{"a rebase", withdrawing(byRebase)},
	{"a stash", (*model).stash},
	{"a switch", (*model).switchAndReturn},
	{"a pull", func(m *model) { m.pull("--no-rebase") }},
	{"a pull with rebase", func(m *model) { m.pull("--rebase") }},
	{"a slow hook", (*model).commitWithASlowHook},
	{"a kill", (*model).kill},
}

// alone runs work while no agent's call is under way.
func (m *model) alone(work func()) {
	m.working.Lock()
	defer m.working.Unlock()
	work()
}

// run gives Git commands while the agents write. If one fails, it clears up and reports false.
func (m *model) run(commands ...[]string) bool {
	for _, command := range commands {
		if _, err := m.Try(command...); err != nil {
			m.alone(m.clearUp)
			return false
		}
	}
	return true
}

// clearUp gives up whatever a command left half done. Saves were committed or stashed before it.
func (m *model) clearUp() {
	gittest.Eventually(m.t, "the checkout is cleared up", func() bool {
		for _, operation := range []string{"rebase", "merge", "revert"} {
			_, _ = m.Try(operation, "--abort") // fails unless one is under way
		}
		_, err := m.Try("checkout", "-qf", "main")
		return err == nil && m.Read(".git/rebase-merge/head-name")+m.Read(".git/MERGE_HEAD") == ""
	})
}

// commit commits all that there is, among the agents if it can.
func (m *model) commit() {
	works := func() bool {
		if _, err := m.Try("add", "-A"); err != nil {
			return false
		}
		_, err := m.Try("commit", "-q", "--allow-empty", "-m", "Mine")
		return err == nil
	}
	if !works() {
		m.alone(func() { gittest.Eventually(m.t, "the person commits", works) })
	}
}

func appendTo(file, line string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line)
	return errors.Join(err, f.Close())
}

// overwrite takes its time, as a program does whose output goes to the file.
func overwrite(file, line string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	_, first := f.Write(text[:len(text)-3])
	time.Sleep(5 * time.Millisecond)
	_, second := f.WriteString(string(text[len(text)-3:]) + line)
	return errors.Join(first, second, f.Close())
}

func replace(file, line string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(file+"~", append(text, line...), 0o666), os.Rename(file+"~", file))
}

func (m *model) save(how func(file, line string) error) {
	mark, page := m.mark(), postPath(sharedSlugs[m.random.IntN(len(sharedSlugs))])
	must(m.t, how(filepath.Join(m.Path, page), mark+"\n"))
	m.note(&m.saved, mark)
	m.alone(func() { // or the next save could be of a text without this one
		gittest.Eventually(m.t, "the save "+mark+" is in its file, or kept", func() bool { return strings.Contains(m.looseText(), mark) })
	})
}

func saving(how func(file, line string) error) func(*model) {
	return func(m *model) {
		for range 25 {
			time.Sleep(time.Duration(m.random.IntN(20_000)) * time.Microsecond)
			m.save(how)
		}
		m.commit()
	}
}

func (m *model) commitASave() {
	m.save(appendTo)
	m.commit()
}

func byAmend(page, _ string) [][]string {
	return [][]string{{"rm", "-q", page}, {"commit", "-q", "--amend", "--allow-empty", "--no-edit"}}
}
func byRevert(_, commit string) [][]string { return [][]string{{"revert", "--no-edit", commit}} }
func byReset(_, commit string) [][]string  { return [][]string{{"reset", "-q", "--hard", commit + "~"}} }
func byRebase(_, commit string) [][]string {
	return [][]string{{"rebase", "-q", "--onto", commit + "~", commit, "main"}}
}

// withdrawing has a tool write a page, which the person then takes back.
func withdrawing(by func(page, commit string) [][]string) func(*model) {
	return func(m *model) {
		if page := m.create(direct); page != "" {
			time.Sleep(time.Duration(m.random.IntN(700)) * time.Millisecond) // in which it may be pushed, or built on
			m.withdraw(page, by)
		}
	}
}

func (m *model) withdraw(page string, by func(page, commit string) [][]string) {
	for range 3 {
		commit := m.Git("log", "-1", "--format=%H", "main", "--", page)
		if commit == "" { // a command that failed has dropped it
			return
		}
		if m.run(by(page, commit)...) {
			m.withdrawn = append(m.withdrawn, page)
			m.expectWithdrawnStaysOut("at once")
			m.overwriteRemote()
			return
		}
	}
}

// overwriteRemote does as the trouble that a rewrite causes advises. Galley's own push may get in its way.
func (m *model) overwriteRemote() { _, _ = m.Try("push", "-qf", "origin", "main") }

func (m *model) stash() {
	m.save(appendTo)
	if _, err := m.Try("stash", "-q"); err == nil {
		m.run([]string{"stash", "pop", "-q"})
	}
	m.commit()
	m.Git("stash", "clear")
}

func (m *model) switchAndReturn() {
	m.run([]string{"switch", "-qC", "topic"}, []string{"commit", "-q", "--allow-empty", "-m", "Topic"}, []string{"switch", "-q", "main"})
	m.commit()
}

func (m *model) pull(how string) {
	m.other.Git("fetch", "-q")
	m.other.Git("reset", "-q", "--hard", "origin/main")
	for _, page := range m.withdrawn {
		if m.other.Read(page) != "" { // the person would bring it back themselves
			m.overwriteRemote()
			return
		}
	}
	m.other.Commit("Theirs", "theirs.txt", m.mark())
	_, _ = m.other.Try("push", "-q", "origin", "main") // Galley may have pushed first
	m.run([]string{"pull", "-q", "--no-edit", how, "origin", "main"})
}

func (m *model) commitWithASlowHook() {
	hook := filepath.Join(m.Path, ".git/hooks/pre-commit")
	m.Write(".git/hooks/pre-commit", "#!/bin/sh\nsleep 1.2\n")
	must(m.t, os.Chmod(hook, 0o755))
	m.commitASave()
	must(m.t, os.Remove(hook))
}

// kill has the disk take nothing more from some call on, which leaves it as
// kill -9 would. Half the time the person then uses Git before Galley is back.
func (m *model) kill() {
	page, calls, dead := m.create(direct), m.random.IntN(60), make(chan struct{})
	m.faulty.SetHook(func(disktest.Call) error {
		calls--
		if calls == -1 {
			close(dead)
		}
		if calls < 0 {
			return syscall.EIO
		}
		return nil
	})
	<-dead
	m.alone(func() { _ = m.close() }) // which fails, and changes nothing
	m.faulty.SetHook(nil)
	if m.random.IntN(2) == 0 && page != "" {
		for _, lock := range []string{"index.lock", "packed-refs.lock", "refs/heads/main.lock"} {
			_ = os.Remove(filepath.Join(m.Path, ".git", lock)) // as Git advises, if it is there
		}
		m.commit()
		m.withdraw(page, byRebase)
	}
	m.alone(m.serve)
	m.commit()
}
