package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/platform"
)

// Shared is a repository's remote, as far as Muster shares refs through it.
type Shared struct{ Repository, Name string }

// unattendedLimit bounds a question to a remote that nobody could cancel. What the user asked for has no limit but their patience.
const unattendedLimit = 2 * time.Minute

// SharedBy returns a repository's remote. For the usual one it does not start git.
func SharedBy(ctx context.Context, repository string) (Shared, error) {
	common, err := CommonDir(repository)
	if err != nil {
		return Shared{}, fmt.Errorf("%s is not a git repository: %w", repository, ErrNoRemote)
	}
	settings, _ := os.ReadFile(filepath.Join(common, "config"))
	if bytes.Contains(settings, []byte("\n[remote \"origin\"]")) {
		return Shared{repository, "origin"}, nil
	}
	if lower := bytes.ToLower(settings); !bytes.Contains(lower, []byte("[remote")) && !bytes.Contains(lower, []byte("[include")) {
		return Shared{}, noRemote(repository)
	}
	name, err := Remote(ctx, repository)
	return Shared{repository, name}, err
}

// silent keeps git, ssh and the credential helpers from asking anybody anything.
func (c call) silent() call {
	env := platform.Environment{"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
	maps.Copy(env, c.env)
	c.env = env
	return c
}

func (s Shared) ask(ctx context.Context, c call, args ...string) (string, error) {
	if inBackground(ctx) || ctx.Done() == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, unattendedLimit, fmt.Errorf("%s did not answer within %v", s.Name, unattendedLimit))
		defer cancel()
	}
	return c.overNetwork(ctx).text(ctx, args...)
}

// overNetwork is silent, and has ssh notice a dead connection, as git does for HTTP. An ssh command of the user's stays as it is.
func (c call) overNetwork(ctx context.Context) call {
	env, _ := environment(ctx, c.needOf(ctx, "fetch")) // git's own error tells of the shell's, if that matters
	if _, err := git(ctx, c.dir, "config", "core.sshCommand"); exited(err, 1) && env["GIT_SSH"] == "" {
		c = c.with("core.sshCommand=ssh -o ServerAliveInterval=20")
	}
	return c.silent()
}

// List returns the commits of the remote's refs that match some patterns. It is one request.
func (s Shared) List(ctx context.Context, patterns ...string) (map[string]string, error) {
	listing, err := s.ask(ctx, call{dir: s.Repository}, append([]string{"ls-remote", "--refs", "--", s.Name}, patterns...)...)
	return tipsIn(listing), err
}

func tipsIn(listing string) map[string]string {
	tips := map[string]string{}
	for line := range strings.Lines(listing) {
		if fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(fields) == 2 && IsCommitID(fields[0]) {
			tips[fields[1]] = fields[0]
		}
	}
	return tips
}

// IsCommitID reports whether a text is a whole object name, and so can be nothing else to git.
func IsCommitID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

func (s Shared) fetchArguments(commits []string) []string {
	return append(
		[]string{
			"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-maintenance", "--no-prune",
			"--", s.Name,
		},
		commits...,
	)
}

// Fetch brings commits that the remote lists. It moves no ref.
func (s Shared) Fetch(ctx context.Context, commits ...string) error {
	return call{dir: s.Repository}.overNetwork(ctx).run(ctx, s.fetchArguments(commits)...)
}

// ErrTooLarge says that a file was not read, for its size.
var ErrTooLarge = errors.New("it is too large")

// ReadFiles fetches commits, and hands read one file of each. Nothing of them stays in the repository.
// With an error, some may still have been read.
func (s Shared) ReadFiles(
	ctx context.Context, commits []string, name string, limit int, read func(commit string, content []byte, err error),
) error {
	trial, remove, err := scratch(s.Repository)
	if err != nil {
		return err
	}
	defer remove()
	_, batchErr := s.ask(ctx, trial, s.fetchArguments(commits)...)
	if batchErr != nil && len(commits) == 1 {
		return batchErr
	}
	const lostAfter = 3 // failures in a row, of which each may take long
	var fault error
	for failures := 0; len(commits) > 0 && failures < lostAfter; commits = commits[1:] {
		// One that has just been replaced must not hide the others.
		if batchErr != nil {
			if _, err := s.ask(ctx, trial, s.fetchArguments(commits[:1])...); err != nil {
				fault = err
				failures++
				continue
			}
		}
		content, err := trial.readFile(ctx, commits[0], name, limit)
		read(commits[0], content, err)
		failures = 0
	}
	return cmp.Or(fault, ctx.Err())
}

func (c call) readFile(ctx context.Context, commit, name string, limit int) ([]byte, error) {
	output := &limitedText{limit: limit}
	c.output = output
	err := c.run(ctx, "cat-file", "blob", commit+":"+name)
	if output.cut {
		return nil, ErrTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("it has no %s", name)
	}
	return []byte(output.text.String()), nil
}

// ReadFile returns a file of a commit that the repository has.
func (s Shared) ReadFile(ctx context.Context, commit, name string, limit int) ([]byte, error) {
	return call{dir: s.Repository}.readFile(ctx, commit, name, limit)
}

// CommitFile makes a commit of one file, with no parent: fetching it brings nothing else.
func (s Shared) CommitFile(ctx context.Context, name string, content []byte) (string, error) {
	return commitTree(ctx, s.Repository, map[string][]byte{name: content}, nil)
}

// commitTree makes a commit of files and of trees, by name.
func commitTree(ctx context.Context, dir string, files map[string][]byte, trees map[string]string, parents ...string) (string, error) {
	var entries strings.Builder
	for name, content := range files {
		blob, err := call{dir: dir, input: bytes.NewReader(content)}.text(ctx, "hash-object", "-w", "--stdin")
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&entries, "100644 blob %s\t%s\n", blob, name)
	}
	for name, tree := range trees {
		fmt.Fprintf(&entries, "040000 tree %s\t%s\n", tree, name)
	}
	tree, err := call{dir: dir, input: strings.NewReader(entries.String())}.text(ctx, "mktree")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", tree, "-m", "Muster handoff"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	// A remote may insist on its user's own address, so the stand-in is only for one who has none.
	commit, err := git(ctx, dir, args...)
	if err != nil {
		return call{dir: dir}.with("user.name=Muster", "user.email=muster@localhost").text(ctx, args...)
	}
	return commit, nil
}

// Update moves a ref of the remote to a commit, or with none deletes it.
type Update struct{ Ref, Commit string }

// Swap makes updates all at once, and only if the first one's ref is still at a commit ("" for absent).
// The user's pre-push hook runs only for work: it is there to judge code.
func (s Shared) Swap(ctx context.Context, expected string, hasWork bool, updates ...Update) error {
	args := []string{
		"push", "--quiet", "--atomic", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease=" + updates[0].Ref + ":" + expected,
	}
	if !hasWork {
		args = append(args, "--no-verify")
	}
	args = append(args, "--", s.Name, updates[0].Commit+":"+updates[0].Ref)
	for _, update := range updates[1:] {
		args = append(args, "+"+update.Commit+":"+update.Ref)
	}
	if hasWork {
		return call{dir: s.Repository}.overNetwork(ctx).run(ctx, args...)
	}
	_, err := s.ask(ctx, call{dir: s.Repository}, args...)
	return err
}

// Track makes a plain `git push` of a local branch go to the remote's of the same name.
func (s Shared) Track(ctx context.Context, branch string) error {
	_, remoteErr := git(ctx, s.Repository, "config", "branch."+branch+".remote", s.Name)
	_, mergeErr := git(ctx, s.Repository, "config", "branch."+branch+".merge", heads+branch)
	return cmp.Or(remoteErr, mergeErr)
}

// Has reports whether a commit has all the work of another, squashed or not.
func (s Shared) Has(ctx context.Context, base, tip string) bool {
	return Pair{Repository: s.Repository, Tip: tip}.within(ctx, base)
}

// UserHints returns what git knows that might be the user's name among teammates, the likeliest first.
func UserHints(ctx context.Context, dir string) (hints []string) {
	for _, key := range []string{"github.user", "user.email", "user.name"} {
		value, _ := git(ctx, dir, "config", key)
		value, _, _ = strings.Cut(value, "@")
		// GitHub's private addresses are NUMBER+NAME.
		if number, name, found := strings.Cut(value, "+"); found && strings.Trim(number, "0123456789") == "" {
			value = name
		}
		hints = append(hints, value)
	}
	return hints
}
