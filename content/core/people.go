package core

import (
	"maps"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// PeoplePath lists the owners of entries, so that a clone can name them.
const PeoplePath = config.Dir + "/people.yaml"

type people struct {
	// Names holds display names by id.
	Names map[string]string `json:"names"`
}

// NameOf returns the display name of an owner, or "".
func (v *View) NameOf(id string) string { return Names(v.Snapshot)[id] }

// IntroduceCaller lists the caller among the owners, if need be.
func (tx *Tx) IntroduceCaller() error {
	known, problem := snapshot.Decoded[people](tx.Snapshot, PeoplePath)
	if known.Names[tx.Caller.ID] != "" || problem != nil { // a name is no reason to hold a write up
		return nil
	}
	names := map[string]string{tx.Caller.ID: tx.Caller.ShownName()}
	maps.Copy(names, known.Names)
	return tx.PutNames(names)
}

// Names returns the display names of the site's owners, by id. The caller must not change them.
func Names(s *snapshot.Snapshot) map[string]string {
	known, _ := snapshot.Decoded[people](s, PeoplePath)
	return known.Names
}

// PutNames replaces the display names of the site's owners.
func (tx *Tx) PutNames(names map[string]string) error { return PutYAML(tx, PeoplePath, &people{names}) }
