package publishing

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
)

// Audit is the outcome of verifying all that a branch has published.
type Audit struct {
	// Verified counts the signatures that hold.
	Verified int
	Faults   []*snapshot.Problem
}

func (a *Audit) note(file string, err error) {
	if err == nil {
		a.Verified++
	} else {
		a.Faults = append(a.Faults, snapshot.ProblemIn(file, err))
	}
}

// pinAt returns the publication that a path names.
func pinAt(file string) Pin {
	return Pin{path.Base(path.Dir(file)), strings.TrimSuffix(path.Base(file), ".json")}
}

// Verify checks every signature, as a consumer would. root is as for [ReadTrust].
func Verify(state *history.State, root []byte) (a Audit) {
	if root == nil && !isSigned(state) {
		return a
	}
	trust, err := ReadTrust(state, root)
	a.note(registryPath, err)
	if err != nil {
		return a
	}
	sound := map[Pin]bool{}
	for r := range state.Files(PublicationsDir + "/") {
		err := trust.VerifyPublication(state, pinAt(r.Path))
		if r.Path != pinAt(r.Path).In(PublicationsDir) {
			err = errors.New("no publication has such a path")
		}
		a.note(r.Path, err)
		sound[pinAt(r.Path)] = err == nil
	}
	index, err := trust.readIndex(state)
	if !errors.Is(err, errMissing) {
		a.note(indexPath, err)
	}
	digests := index.digests()
	for r := range state.Files(TreesDir + "/") {
		a.note(r.Path, trust.verifyTree(state, r.Path, digests[r.Path], sound))
	}
	return a
}

func isSigned(state *history.State) bool {
	for _, folder := range []string{TreesDir, PublicationsDir, path.Dir(registryPath)} {
		for range state.Files(folder + "/") {
			return true
		}
	}
	return false
}

// digests returns those of the trees, by path.
func (i pageIndex) digests() map[string]string {
	digests := make(map[string]string, len(i.Pages))
	for _, entry := range i.Pages {
		digests[TreesDir+"/"+entry.File] = entry.Digest
	}
	return digests
}

var errMisplaced = errors.New("it is not the tree that the signed index gives for this page")

func (t *Trust) verifyTree(state *history.State, file, digest string, sound map[Pin]bool) error {
	e, err := t.verify(state, file, treeType)
	if err != nil {
		return err
	}
	if Digest(e.Payload) != digest {
		return errMisplaced
	}
	pins, err := PinsOf(e.Payload)
	for _, pin := range pins {
		if !sound[pin] {
			return fmt.Errorf("it pins %s, which is missing or does not verify", pin.In(PublicationsDir))
		}
	}
	return err
}

// Check is the rule that finds what does not verify under the branch's own root key.
func Check(s *snapshot.Snapshot, in check.Scope) []check.Finding {
	if !in.Touches(path.Dir(indexPath), PublicationsDir, path.Dir(registryPath)) {
		return nil
	}
	return Verify(s.State, nil).Findings()
}

// Findings returns the faults with their remedy.
func (a Audit) Findings() []check.Finding {
	return check.WithRemedy("Restore the file from Git, or publish it again.", a.Faults...)
}
