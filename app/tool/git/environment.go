package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-isatty"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/platform"
)

// Git starts the user's programs: hooks, filters, ssh and credential helpers. A program that starts
// at login has a bare PATH and none of the shell's variables, so git gets the login shell's environment.

type backgroundKey struct{}

// Background marks work that the user did not ask for, such as a listing's counts or a periodic check.
// It does not wait for the login shell unless it must reach a remote, and gives up on a remote that is silent.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func inBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// selfContained are the commands of git's that start no program of the user's, as Muster calls them.
var selfContained = []string{
	"check-attr", "commit-tree", "config", "diff-tree", "for-each-ref", "log", "ls-files", "ls-tree", "merge-base", "mktree", "patch-id",
	"reflog", "remote", "rev-list", "rev-parse", "show-ref", "symbolic-ref",
}

// loginNeed is how much a command depends on the login shell's environment.
type loginNeed int

const (
	// ifKnown takes an earlier answer of the shell's, and does without if there is none.
	ifKnown loginNeed = iota
	// once takes an earlier answer, and asks if there is none.
	once
	// fresh asks.
	fresh
)

func (c call) needOf(ctx context.Context, command string) loginNeed {
	switch {
	case c.selfContained, slices.Contains(selfContained, command):
		return ifKnown
	case !inBackground(ctx):
		return fresh
	case slices.Contains([]string{"ls-remote", "fetch", "push"}, command):
		return once
	}
	return ifKnown
}

// lastLogin is the shell's latest answer, and the environment that it built on.
var lastLogin struct {
	sync.Mutex
	given, answer platform.Environment
}

// environment returns git's. If the login shell fails, that is this process's own, with the cause.
func environment(ctx context.Context, need loginNeed) (platform.Environment, error) {
	own := system.Env(ctx)
	if typedAtTerminal(own) {
		return own, nil
	}
	lastLogin.Lock()
	if !maps.Equal(lastLogin.given, own) {
		if lastLogin.given != nil {
			system.ForgetLoginEnv(ctx)
		}
		lastLogin.given = maps.Clone(own)
		lastLogin.answer = nil
	}
	login := lastLogin.answer
	lastLogin.Unlock()

	if need == fresh || need == once && login == nil {
		var err error
		if login, err = system.LoginEnv(ctx); err != nil {
			return own, err
		}
		lastLogin.Lock()
		lastLogin.answer = login
		lastLogin.Unlock()
	}
	return withLogin(own, login), nil
}

// forgetLogin has the next command ask the shell again, so that it sees what the user has mended there.
func forgetLogin() {
	lastLogin.Lock()
	defer lastLogin.Unlock()
	lastLogin.answer = nil
}

// withLogin lays the shell's variables over the process's own. What the caller chose on purpose
// stays: git's own variables, and the folders that it put before the system's in PATH.
func withLogin(own, login platform.Environment) platform.Environment {
	if login == nil {
		return own
	}
	env := maps.Clone(own)
	for name, value := range login {
		if _, chosen := own[name]; !chosen || !strings.HasPrefix(name, "GIT_") {
			env[name] = value
		}
	}
	folders := filepath.SplitList(own["PATH"])
	if first := slices.IndexFunc(folders, isSystemFolder); first >= 0 {
		folders = folders[:first]
	}
	env["PATH"] = platform.JoinPaths(append(folders, login["PATH"], own["PATH"])...)
	return env
}

func isSystemFolder(dir string) bool {
	return slices.Contains([]string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}, dir)
}

// typedAtTerminal reports whether the process has the environment in which the user runs git too.
func typedAtTerminal(own platform.Environment) bool {
	bare := !slices.ContainsFunc(filepath.SplitList(own["PATH"]), func(dir string) bool { return !isSystemFolder(dir) })
	return !bare && isatty.IsTerminal(os.Stdin.Fd())
}
