package builds

import "testing"

func TestSettingsStayInsideTheRepository(t *testing.T) {
	for _, output := range []string{"", ".", "..", "a/../..", "/var/www", ".git/galley", ".galley"} {
		if s := (Settings{Command: []string{"hugo"}, Output: output}); s.normalize() == nil {
			t.Errorf("took --output %q", output)
		}
	}
}

func TestSettingsReadAsTheCommandThatSetsThem(t *testing.T) {
	s := Settings{Command: []string{"sh", "-c", "echo 'a b'"}, Output: "./site//out/", Dir: "site/", Env: []string{"KEY"}, TimeoutSeconds: 90}
	if err := s.normalize(); err != nil {
		t.Fatal(err)
	}
	want := `galley build set --output site/out --dir site --env KEY --timeout 1m30s -- sh -c 'echo '\''a b'\'''`
	if s.String() != want {
		t.Errorf("got %s", &s)
	}
}
