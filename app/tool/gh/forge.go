// Package gh is the one doorway to gh, GitHub's command.
package gh

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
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
	maps.Copy(env, platform.Environment{"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "0", "NO_COLOR": "1"})
	// These would put colours or a pager into its answers.
	delete(env, "GH_FORCE_TTY")
	delete(env, "CLICOLOR_FORCE")
	program, err := platform.FindProgram("gh", platform.JoinPaths(system.Env(ctx)["PATH"], env["PATH"]), repository)
	return GH{program: program, dir: repository, env: env}, err
}

// ErrSignedOut says that gh has no account. Only a real request can tell: `gh auth status` also fails for a stale second one.
var ErrSignedOut = errors.New("sign in with `gh auth login`")

// needsSignIn is gh's exit status where it has no account at all.
const needsSignIn = 4

func (g GH) run(ctx context.Context, args ...string) (string, error) {
	return g.runWith(ctx, nil, args...)
}

// runWith returns gh's output also with an error.
func (g GH) runWith(ctx context.Context, input io.Reader, args ...string) (string, error) {
	// What nobody can cancel must end by itself.
	if ctx.Done() == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, unattendedLimit)
		defer cancel()
	}
	ctx, over := slow.Wait(ctx, "gh")
	defer over()
	argv := append([]string{g.program}, args...)
	output, complaints, err := system.Capture(ctx, system.Command{Argv: argv, Dir: g.dir, Env: g.env, Input: input})
	output = strings.TrimSpace(output)
	switch {
	case err == nil:
		return output, nil
	case system.ExitStatus(err) == needsSignIn, strings.Contains(complaints, "HTTP 401"):
		return output, fmt.Errorf("gh is signed out; %w", ErrSignedOut)
	}
	cause := agent.SecretsOf(g.env).Redact(cmp.Or(builder.OneLine(complaints), cmp.Or(ctx.Err(), err).Error()))
	return output, fmt.Errorf("gh %s: %s", args[0], builder.Shorten(strings.TrimPrefix(cause, "gh: "), 600))
}

// Login returns the name of the account that gh is signed in to, or "".
func (g GH) Login(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	login, err := g.run(ctx, "api", "user", "--jq", ".login")
	if err != nil {
		return ""
	}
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
