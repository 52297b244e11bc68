package forgetest

import (
	"crypto/ed25519"
	_ "embed"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"golang.org/x/crypto/ssh"

	"github.com/galley-cms/galley/repo/gittest"
)

//go:embed gitea.ini
var giteaConfig string

const (
	password  = "only-for-tests"
	startTime = time.Minute
)

// shared is the Gitea that runs while anything holds it.
var shared struct {
	sync.Mutex
	server  *giteaServer
	holders int
}

// Main is for TestMain. It runs the tests with one Gitea for all of them;
// without it, Gitea stops whenever no test is using it and must start anew.
func Main(m *testing.M) {
	shared.holders++
	defer release()
	m.Run()
}

func holdGitea(t testing.TB) *giteaServer {
	t.Helper()
	program := gittest.Need(t, "gitea")
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		server := &giteaServer{program: program, tokens: map[string]string{}}
		if err := server.start(); err != nil {
			log := server.log()
			server.stop()
			t.Fatalf("starting Gitea: %v\n%s", err, log)
		}
		shared.server = server
	}
	shared.holders++
	server := shared.server
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("Gitea's log:\n%s", server.log())
		}
		release()
	})
	return server
}

func release() {
	shared.Lock()
	defer shared.Unlock()
	shared.holders--
	if shared.holders == 0 && shared.server != nil {
		shared.server.stop()
		shared.server = nil
	}
}

type giteaServer struct {
	program, dir, url string
	account           account
	web               *exec.Cmd
	tokens            map[string]string
	trustBot          sync.Once
}

func (s *giteaServer) start() (err error) {
	s.dir, err = os.MkdirTemp("", "gitea")
	if err != nil {
		return err
	}
	s.account, err = unprivileged()
	if err != nil {
		return err
	}
	if err := s.configure(); err != nil {
		return err
	}
	output, err := os.Create(filepath.Join(s.dir, "output"))
	if err != nil {
		return err
	}
	defer output.Close()
	s.web = s.command("web")
	s.web.Stdout, s.web.Stderr = output, output
	if err := s.web.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(startTime); ; time.Sleep(50 * time.Millisecond) {
		_, err = sdk.NewClient(s.url)
		if err == nil {
			return s.addAccounts()
		} else if time.Now().After(deadline) {
			return err
		}
	}
}

func (s *giteaServer) configure() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	s.url = "http://" + listener.Addr().String()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	config := strings.NewReplacer("${user}", s.account.name, "${dir}", filepath.ToSlash(s.dir), "${port}", port, "${pageSize}", strconv.Itoa(PageSize)).Replace(giteaConfig)

	public, private, _ := ed25519.GenerateKey(nil) // The system's randomness does not fail.
	sshPublic, publicErr := ssh.NewPublicKey(public)
	sshPrivate, privateErr := ssh.MarshalPrivateKey(private, "")
	if err := errors.Join(publicErr, privateErr); err != nil {
		return err
	}
	for name, data := range map[string][]byte{"app.ini": []byte(config), "signing": pem.EncodeToMemory(sshPrivate), "signing.pub": ssh.MarshalAuthorizedKey(sshPublic)} {
		path := filepath.Join(s.dir, name)
		if err := errors.Join(os.WriteFile(path, data, 0o600), s.account.own(path)); err != nil {
			return err
		}
	}
	return s.account.own(s.dir)
}

func (s *giteaServer) command(args ...string) *exec.Cmd {
	cmd := exec.Command(s.program, append([]string{"--config", filepath.Join(s.dir, "app.ini")}, args...)...)
	cmd.Dir = s.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "TMPDIR=" + s.dir, "USER=" + s.account.name, "GITEA_WORK_DIR=" + s.dir}
	s.account.runs(cmd)
	return cmd
}

func (s *giteaServer) addAccounts() error {
	create := s.command("admin", "user", "create", "--admin", "--username", Reviewer, "--password", password, "--email", emailOf(Reviewer))
	if out, err := create.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	for _, user := range []string{Reviewer, Bot, Outsider} {
		scopes := []sdk.AccessTokenScope{sdk.AccessTokenScopeAll}
		if user == Bot { // No more than the manual asks for.
			scopes = []sdk.AccessTokenScope{"read:user", "write:repository", "read:issue"}
		}
		if user != Reviewer {
			option := sdk.CreateUserOption{Username: user, Email: emailOf(user), Password: password, MustChangePassword: new(false)}
			if _, _, err := s.as(Reviewer).AdminCreateUser(option); err != nil {
				return err
			}
		}
		token, _, err := s.as(user).CreateAccessToken(sdk.CreateAccessTokenOption{Name: "tests", Scopes: scopes})
		if err != nil {
			return err
		}
		s.tokens[user] = token.Token
	}
	return nil
}

func (s *giteaServer) as(user string) *sdk.Client {
	client, _ := sdk.NewClient(s.url, sdk.SetBasicAuth(user, password), sdk.SetGiteaVersion("")) // Only the version check can fail.
	return client
}

func (s *giteaServer) log() []byte {
	log, _ := os.ReadFile(filepath.Join(s.dir, "output"))
	return log
}

func (s *giteaServer) stop() {
	if s.web != nil && s.web.Process != nil {
		_ = s.web.Process.Kill()
		_ = s.web.Wait()
	}
	_ = os.RemoveAll(s.dir)
}
