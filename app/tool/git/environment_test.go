package git

import (
	"maps"
	"testing"

	"github.com/muster-app/muster/platform"
)

func TestTheLoginShellWinsExceptOverWhatTheCallerChose(t *testing.T) {
	own := platform.Environment{"PATH": "/venv/bin:/usr/bin:/late", "SSH_AUTH_SOCK": "/desktop", "GIT_AUTHOR_NAME": "Chosen"}
	login := platform.Environment{"PATH": "/brew/bin:/usr/bin", "SSH_AUTH_SOCK": "/shell", "GIT_AUTHOR_NAME": "Usual", "GIT_SSH": "plink"}
	want := platform.Environment{
		"PATH": "/venv/bin:/brew/bin:/usr/bin:/late", "SSH_AUTH_SOCK": "/shell", "GIT_AUTHOR_NAME": "Chosen", "GIT_SSH": "plink",
	}
	if got := withLogin(own, login); !maps.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}
