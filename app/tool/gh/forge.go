// Package gh is the one doorway to gh, GitHub's command.
package gh

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
	"github.com/muster-app/muster/platform/slow"
)

const unattendedLimit = 2 * time.Minute

// GH is gh in one repository.
type GH struct {
	program, dir string
	env          platform.Environment
}

// Find finds gh, with the login's environment, which has its token.
func Find(ctx context.Context, repository string) (GH, error) {
	env, err := system.LoginEnv(ctx)
	if err != nil {
		return GH{}, err
	}
	env["GH_PROMPT_DISABLED"], env["GH_NO_UPDATE_NOTIFIER"], env["NO_COLOR"] = "1", "1", "1"
	program, err := platform.FindProgram("gh", platform.JoinPaths(system.Env(ctx)["PATH"], env["PATH"]), repository)
	return GH{program: program, dir: repository, env: env}, err
}

func (g GH) run(ctx context.Context, args ...string) (string, error) {
	// What nobody can cancel must end by itself.
	if ctx.Done() == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, unattendedLimit)
		defer cancel()
	}
	ctx, over := slow.Wait(ctx, "gh")
	defer over()
	output, complaints, err := system.Capture(ctx, system.Command{Argv: append([]string{g.program}, args...), Dir: g.dir, Env: g.env})
	if err != nil {
		cause := agent.SecretsOf(g.env).Redact(cmp.Or(builder.OneLine(complaints), cmp.Or(ctx.Err(), err).Error()))
		return "", fmt.Errorf("gh %s: %s", args[0], builder.Shorten(cause, 600))
	}
	return strings.TrimSpace(output), nil
}

// CheckSignedIn fails if gh has no account.
func (g GH) CheckSignedIn(ctx context.Context) error {
	if _, err := g.run(ctx, "auth", "status"); err != nil {
		return fmt.Errorf("%w; sign in with `gh auth login`", err)
	}
	return nil
}

// OpenPullRequest opens a pull request for a pushed branch, or finds the one that it has, and returns its address.
func (g GH) OpenPullRequest(ctx context.Context, branch, base, title, body string) (string, error) {
	output, err := g.run(ctx, "pr", "create", "--head", branch, "--base", base, "--title", title, "--body", body)
	if err != nil {
		var exists bool
		_, output, exists = strings.Cut(err.Error(), "already exists:")
		if !exists {
			return "", err
		}
	}
	words := append([]string{""}, strings.Fields(output)...)
	return words[len(words)-1], nil
}

// Login returns the name of the account that gh is signed in to, or "".
func (g GH) Login(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	login, _ := g.run(ctx, "api", "user", "--jq", ".login")
	return login
}

// Reassign gives an issue from one person to another.
func (g GH) Reassign(ctx context.Context, issue uint64, from, to string) error {
	_, err := g.run(ctx, "issue", "edit", strconv.FormatUint(issue, 10), "--add-assignee", to, "--remove-assignee", from)
	return err
}

// Issue is what an issue says.
type Issue struct{ Title, Body, URL string }

// Issue reads an issue.
func (g GH) Issue(ctx context.Context, number uint64) (issue Issue, err error) {
	output, err := g.run(ctx, "issue", "view", strconv.FormatUint(number, 10), "--json", "title,body,url")
	if err != nil {
		return issue, err
	}
	if err := json.Unmarshal([]byte(output), &issue); err != nil {
		return Issue{}, fmt.Errorf("gh issue: its answer is not JSON: %w", err)
	}
	return issue, nil
}

// IssueAddress returns an issue's page.
func (g GH) IssueAddress(ctx context.Context, issue uint64) (string, error) {
	return g.run(ctx, "issue", "view", strconv.FormatUint(issue, 10), "--json", "url", "--jq", ".url")
}
