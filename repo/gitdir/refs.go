package gitdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
)

const branchPrefix = "refs/heads/"

// ErrBrokenRef means that a branch's file holds no commit id.
var ErrBrokenRef = errors.New("the branch's file is damaged")

// CheckBranchName refuses what Git would not take as a branch name.
func CheckBranchName(name string) error {
	if plumbing.NewBranchReferenceName(name).Validate() != nil {
		return fmt.Errorf("%q is not a valid branch name", name)
	}
	return nil
}

// BranchFile is where a branch is stored when it is not packed.
func (d *Dir) BranchFile(name string) string { return filepath.Join(d.Common, branchPrefix, name) }

func (d *Dir) packedFile() string { return filepath.Join(d.Common, "packed-refs") }

// Branch returns the commit of a branch, or the zero hash if there is none.
func (d *Dir) Branch(name string) (plumbing.Hash, error) {
	text, err := os.ReadFile(d.BranchFile(name))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR) || errors.Is(err, syscall.ENOTDIR) {
		packed, err := d.packedRefs(branchPrefix)
		return packed[name], err
	} else if err != nil {
		return plumbing.ZeroHash, err
	}
	if id := strings.TrimSpace(string(text)); plumbing.IsHash(id) {
		return plumbing.NewHash(id), nil
	}
	return plumbing.ZeroHash, fmt.Errorf("%s: %w", d.BranchFile(name), ErrBrokenRef)
}

// Branches returns the branches below a folder such as "galley/", or all for "".
func (d *Dir) Branches(folder string) (map[string]plumbing.Hash, error) {
	found := map[string]plumbing.Hash{}
	// Loose first: `git pack-refs` writes the packed file before it removes them.
	for _, name := range looseNames(d.BranchFile(""), folder) {
		if h, err := d.Branch(name); err == nil && !h.IsZero() && CheckBranchName(name) == nil {
			found[name] = h
		}
	}
	packed, err := d.packedRefs(branchPrefix)
	for name, h := range packed {
		if _, loose := found[name]; !loose && strings.HasPrefix(name, folder) {
			found[name] = h
		}
	}
	return found, err
}

// RemoteBranches lists the branches that were fetched from any remote, without the remote's name.
func (d *Dir) RemoteBranches() (names []string) {
	const prefix = "refs/remotes/"
	packed, _ := d.packedRefs(prefix) // Branches reports a file that cannot be read
	for _, ref := range slices.AppendSeq(looseNames(filepath.Join(d.Common, prefix), ""), maps.Keys(packed)) {
		if _, name, found := strings.Cut(ref, "/"); found {
			names = append(names, name)
		}
	}
	return names
}

// looseNames lists the files below a folder of refs in root, locks included.
func looseNames(root, folder string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // Git removes the folder when it is empty
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, looseNames(root, folder+e.Name()+"/")...)
		} else {
			names = append(names, folder+e.Name())
		}
	}
	return names
}

// packedRefs returns those that start with prefix, by the rest of their names.
func (d *Dir) packedRefs(prefix string) (map[string]plumbing.Hash, error) {
	text, err := os.ReadFile(d.packedFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	found := map[string]plumbing.Hash{}
	for line := range strings.Lines(string(text)) {
		if id, name, hasPrefix := strings.Cut(strings.TrimSpace(line), " "+prefix); hasPrefix {
			found[name] = plumbing.NewHash(id)
		}
	}
	return found, err
}

// Shallow returns the commits whose parents a shallow clone left out.
func (d *Dir) Shallow() map[plumbing.Hash]bool {
	text, _ := os.ReadFile(filepath.Join(d.Common, "shallow")) // a whole clone has no such file
	cut := map[plumbing.Hash]bool{}
	for id := range strings.FieldsSeq(string(text)) {
		cut[plumbing.NewHash(id)] = true
	}
	return cut
}
