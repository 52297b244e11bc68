package commitsign_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/galley-cms/galley/content/review/commitsign"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/odb"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var problems strings.Builder
	cmd := exec.Command(gittest.Need(t, program), args...)
	cmd.Stderr = &problems
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &problems)
	}
	return string(out)
}

// expectVerified signs as history does, and asks Git about that commit and about an altered one.
func expectVerified(t *testing.T, d gittest.Dir, keyFile, passphrase string) {
	t.Helper()
	sign, err := commitsign.Load(filepath.Join(d.Path, keyFile), passphrase)
	must(t, err)
	person := object.Signature{Name: "Person", Email: "person@example.test"}
	commit := &object.Commit{TreeHash: plumbing.NewHash(d.Git("write-tree")), Author: person, Committer: person, Message: "Édit\r\n\nTrailer: x \n"}
	encoded, err := odb.EncodeCommit(commit)
	must(t, err)
	commit.PGPSignature, err = sign(encoded.Data)
	must(t, err)
	for _, genuine := range []bool{true, false} {
		encoded, err = odb.EncodeCommit(commit)
		must(t, err)
		d.Write("commit", string(encoded.Data))
		if out, err := d.Try("verify-commit", d.Git("hash-object", "-wt", "commit", "commit")); (err == nil) != genuine {
			t.Errorf("%s, genuine %v: %s", keyFile, genuine, out)
		}
		commit.Message += "More\n"
	}
}

func expectLocked(t *testing.T, path string) {
	t.Helper()
	for passphrase, want := range map[string]error{"": commitsign.ErrNeedsPassphrase, "wrong": commitsign.ErrWrongPassphrase} {
		if _, err := commitsign.Load(path, passphrase); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func expectRefused(t *testing.T, path, words string) {
	t.Helper()
	if _, err := commitsign.Load(path, ""); err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want %q", err, words)
	}
}

// asWindowsSaves copies a key with a byte order mark and CRLF.
func asWindowsSaves(d gittest.Dir, name string) string {
	d.Write("windows", "\ufeff"+strings.ReplaceAll(d.Read(name), "\n", "\r\n"))
	return "windows"
}

func TestSSH(t *testing.T) {
	for kind, passphrase := range map[string]string{"ed25519": "open sesame", "ecdsa": "", "rsa": ""} {
		t.Run(kind, func(t *testing.T) {
			d := gittest.New(t)
			key := filepath.Join(d.Path, "key")
			run(t, "ssh-keygen", "-q", "-a", "1", "-t", kind, "-N", passphrase, "-f", key)
			d.Write("signers", "person@example.test "+d.Read("key.pub"))
			d.Git("config", "gpg.ssh.allowedSignersFile", filepath.Join(d.Path, "signers"))
			expectVerified(t, d, "key", passphrase)
			expectVerified(t, d, asWindowsSaves(d, "key"), passphrase)
			expectRefused(t, key+".pub", "not its .pub file")
			if passphrase != "" {
				expectLocked(t, key)
			}
		})
	}
}

func TestOpenPGP(t *testing.T) {
	for kind, passphrase := range map[string]string{"ed25519": "open sesame", "rsa2048": ""} {
		t.Run(kind, func(t *testing.T) {
			gittest.Need(t, "gpg")
			home, err := os.MkdirTemp("", "gpg") // Short, because the agent's socket is in it.
			must(t, err)
			t.Setenv("GNUPGHOME", home)
			t.Cleanup(func() {
				run(t, "gpgconf", "--kill", "gpg-agent")
				os.RemoveAll(home)
			})
			must(t, os.WriteFile(filepath.Join(home, "gpg-agent.conf"), []byte("s2k-count 65536\n"), 0o600))
			gpg := func(args ...string) string {
				return run(t, "gpg", append([]string{"--batch", "--pinentry-mode", "loopback", "--passphrase", passphrase}, args...)...)
			}
			gpg("--quick-generate-key", "person@example.test", kind, "sign", "never")
			d := gittest.New(t)
			d.Write("key.asc", gpg("--armor", "--export-secret-keys"), "key.gpg", gpg("--export-secret-keys"), "public.asc", gpg("--armor", "--export"))
			for _, name := range []string{"key.asc", "key.gpg", asWindowsSaves(d, "key.asc")} {
				expectVerified(t, d, name, passphrase)
			}
			expectRefused(t, filepath.Join(d.Path, "public.asc"), "lacks the secret part")
			if passphrase != "" {
				expectLocked(t, filepath.Join(d.Path, "key.asc"))
				return
			}
			gpg("--faked-system-time", "20200101T000000", "--quick-generate-key", "old@example.test", "ed25519", "sign", "1d")
			d.Write("expired", gpg("--export-secret-keys", "old@example.test"), "both", gpg("--export-secret-keys"))
			expectRefused(t, filepath.Join(d.Path, "expired"), "expired")
			expectRefused(t, filepath.Join(d.Path, "both"), "holds 2 keys")
		})
	}
}

func TestNotAKey(t *testing.T) {
	d := gittest.Dir{T: t, Path: t.TempDir()}
	d.Write("empty", "", "cut", "-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl", "noise", "\x99\x01\x02")
	for name, words := range map[string]string{"empty": "not a private key", "cut": "not an Ed25519", "noise": "not an OpenPGP key", "missing": "signing key"} {
		expectRefused(t, filepath.Join(d.Path, name), words)
	}
}
