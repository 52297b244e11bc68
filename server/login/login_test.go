package login_test

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/login"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestCredentialIsKeptRenewedAndRevoked(t *testing.T) {
	site := sitetest.New(t)
	person := site.SignedIn("ada", access.Editor)
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	if _, err := login.Client(t.Context(), site.URL); !errors.Is(err, login.ErrSignedOut) || !strings.Contains(err.Error(), site.URL) {
		t.Errorf("before signing in: %v", err)
	}
	err := login.In(t.Context(), site.URL+"/mcp", nil, func(page, _ string) {
		person.Post(strings.TrimPrefix(page, site.URL), url.Values{"action": {"approve"}, "scope": {"content:read"}})
	})
	if err != nil {
		t.Fatal(err)
	}
	config, _ := os.UserConfigDir()
	path := filepath.Join(config, "galley", "servers", url.QueryEscape(site.URL)+".json")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the credential is %v (%v)", info, err)
	}

	// An hour on, several commands want a new token at once.
	site.Skip(time.Hour)
	saved, _ := os.ReadFile(path)
	if err := os.WriteFile(path, regexp.MustCompile(`"expiry":"\d{4}`).ReplaceAll(saved, []byte(`"expiry":"2000`)), 0o600); err != nil {
		t.Fatal(err)
	}
	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() {
			if status, err := whoami(t, site.URL); status != http.StatusOK {
				t.Errorf("%d %v", status, err)
			}
		})
	}
	commands.Wait()

	if err := login.Out(t.Context(), site.URL); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil || len(site.App.Accounts.ListGrants()) > 0 {
		t.Error("signing out left the credential or the grant")
	}
}

func whoami(t *testing.T, server string) (status int, err error) {
	client, err := login.Client(t.Context(), server)
	if err != nil {
		return 0, err
	}
	reply, err := client.Post(server+"/api/tools/whoami", "application/json", nil)
	if err != nil {
		return 0, err
	}
	return reply.StatusCode, reply.Body.Close()
}
