// Package durability holds the tests of what a whole site promises under
// faults: power cuts, failing disks, damaged caches, races and people who use
// Git beside it. docs/durability.md describes them.
package durability
