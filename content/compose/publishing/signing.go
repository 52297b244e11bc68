package publishing

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/cloudflare/circl/sign/mldsa/mldsa65"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/repo/history"
)

// Signer is the current key. Signing with it is quick enough for the writer.
type Signer struct {
	Trust
	private *mldsa65.PrivateKey
	secrets secrets
}

// Writer takes the edits of one commit.
type Writer interface {
	Put(file, text string) error
}

// Signing adds signed files to one commit. Call Finish last.
type Signing struct {
	*Signer
	state  *history.State
	writer Writer
	// signed holds the publications that this commit signs.
	signed map[Pin]bool
	// index is nil until a tree is signed or dropped.
	index *index
}

// Begin starts a commit on top of state, with any keys that it lacks.
func (s *Signer) Begin(state *history.State, writer Writer) (*Signing, error) {
	signing := &Signing{Signer: s, state: state, writer: writer, signed: map[Pin]bool{}}
	if text, _ := read(state, registryPath); text != s.secrets.Registry {
		if listed, err := openRegistry(text, s.secrets.RootPublic); err == nil && listed.Sequence > s.Sequence {
			return nil, fault.New(fault.Busy, "The signing keys have just changed. Call the tool again.")
		}
		if err := writer.Put(registryPath, s.secrets.Registry); err != nil {
			return nil, err
		}
	}
	err := signing.putKey(rootPath, rootAlgorithm, s.secrets.RootPublic)
	for id, raw := range s.public {
		err = errors.Join(err, signing.putKey(keyPath(id), keyAlgorithm, raw))
	}
	return signing, err
}

func (s *Signing) putKey(file, algorithm string, raw []byte) error {
	text, err := encode(PublicKey{idOf(raw), algorithm, raw})
	if old, _ := read(s.state, file); err != nil || old == text {
		return err
	}
	return s.writer.Put(file, text)
}

func (s *Signing) put(file, kind string, payload jsontext.Value) error {
	text, err := envelope{Alg: keyAlgorithm, KeyID: s.Current, Type: kind, Payload: payload}.seal(func(message []byte) ([]byte, error) {
		signature := make([]byte, mldsa65.SignatureSize)
		return signature, mldsa65.SignTo(s.private, message, nil, true, signature)
	})
	if err != nil {
		return err
	}
	return s.writer.Put(file, text)
}

// Publication signs a component's publication, unless it is signed already: none is ever replaced.
func (s *Signing) Publication(pin Pin, payload jsontext.Value) error {
	if err := pin.matches(payload); err != nil {
		return err
	}
	if s.state.Latest(pin.In(PublicationsDir)).Exists() {
		return nil
	}
	s.signed[pin] = true
	return s.put(pin.In(PublicationsDir), publicationType, payload)
}

// Tree signs a page's tree, unless that is what the page has. Every publication that it pins must verify.
func (s *Signing) Tree(page string, payload jsontext.Value) error {
	pins, err := PinsOf(payload)
	if err != nil {
		return err
	}
	for _, pin := range pins {
		if err := s.VerifyPublication(s.state, pin); err != nil && !s.signed[pin] {
			return fault.New(fault.TreeUnverifiable, "%s pins %s, and %v. Publish that component again.", page, pin.In(PublicationsDir), err)
		}
	}
	if err := s.loadIndex(); err != nil {
		return err
	}
	entry := indexEntry{Name: page, File: Stem(page), Digest: Digest(payload)}
	old := s.index.pages[page]
	s.index.pages[page] = entry
	if old == entry {
		if e, err := s.verify(s.state, TreePath(page), treeType); err == nil && Digest(e.Payload) == entry.Digest {
			return nil
		}
	}
	return s.put(TreePath(page), treeType, payload)
}

// Prune takes out of the index the pages whose trees are gone, and those named.
func (s *Signing) Prune(pages ...string) error {
	if err := s.loadIndex(); err != nil {
		return err
	}
	for _, entry := range s.index.was.Pages {
		if slices.Contains(pages, entry.Name) || s.index.pages[entry.Name] == entry && !s.state.Latest(TreePath(entry.Name)).Exists() {
			delete(s.index.pages, entry.Name)
		}
	}
	return nil
}

func (s *Signing) loadIndex() error {
	if s.index != nil {
		return nil
	}
	was, err := s.readIndex(s.state)
	if err != nil && !errors.Is(err, errMissing) {
		return fault.New(fault.TreeUnverifiable, "%s: %v. The site's owner has to run `galley keys resign`, or remove that file and build every page again.", indexPath, err)
	}
	s.index = newIndex(was)
	return nil
}

// Finish signs the index, if it has changed.
func (s *Signing) Finish() error {
	if s.index == nil {
		return nil
	}
	pages := slices.SortedFunc(maps.Values(s.index.pages), func(a, b indexEntry) int { return strings.Compare(a.Name, b.Name) })
	if slices.Equal(pages, s.index.was.Pages) {
		return nil
	}
	payload, err := json.Marshal(pageIndex{s.index.was.Sequence + 1, pages})
	if err != nil {
		return err
	}
	return s.put(indexPath, indexType, payload)
}
