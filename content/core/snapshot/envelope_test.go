package snapshot_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
)

func TestEnvelopeKeepsAnyText(t *testing.T) {
	texts := []string{"", "\n", "no end", "---\r\na: 1\r\n---\r\n", "%%%% base\n", "a\n%%%% base\nb\n%%%%%%%% text\n", "ends in CR\r"}
	for _, text := range texts {
		for _, base := range texts {
			want := snapshot.Envelope{EnvelopeHeader: snapshot.EnvelopeHeader{Path: "a: b\n%%%% text\n.md"}, Text: codec.TextOf(text), Base: codec.TextOf(base), HasBase: base != ""}
			file, err := want.Encode()
			if err != nil {
				t.Fatal(err)
			}
			if got, err := snapshot.ParseEnvelope(file); err != nil || !got.Equal(&want) {
				t.Errorf("%q reads back as %+v, %v", file, got, err)
			}
		}
	}
}

func TestEnvelopeWithConvertedLineEnds(t *testing.T) {
	file, err := (&snapshot.Envelope{EnvelopeHeader: snapshot.EnvelopeHeader{Path: "a.md"}, Text: codec.TextOf("new\n"), Base: codec.TextOf("old\n"), HasBase: true}).Encode()
	if err != nil {
		t.Fatal(err)
	}
	got, err := snapshot.ParseEnvelope(strings.ReplaceAll(file, "\n", "\r\n"))
	if err != nil || got.Path != "a.md" || got.Text.String() != "new\r\n" || got.Base.String() != "old\r\n" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := snapshot.ParseEnvelope("path: a.md\n"); err == nil {
		t.Error("an envelope without text was accepted")
	}
}
