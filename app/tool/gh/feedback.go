package gh

import (
	"context"
	"fmt"
	"strings"
)

// Thread is a conversation about some lines of a pull request.
type Thread struct {
	IsResolved, IsOutdated bool
	Path                   string
	// Line is 0 where those lines have changed since, and OriginalLine is where they were.
	Line, OriginalLine int
	Comments           list[Comment]
}

// Comment is one in a thread.
type Comment struct {
	Body, DiffHunk, AuthorAssociation string
	Author                            Account
	ViewerDidAuthor                   bool
}

// Threads returns the review threads of a pull request.
func (g GH) Threads(ctx context.Context, in Repository, number int) ([]Thread, error) {
	type answer struct {
		Repository struct {
			PullRequest struct{ ReviewThreads list[Thread] }
		}
	}
	text := fmt.Sprintf(`query Threads($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {
		pullRequest(number: %d) { reviewThreads(last: 100) { nodes { isResolved isOutdated path line originalLine
			comments(first: 20) { nodes { body diffHunk authorAssociation viewerDidAuthor author { login __typename } } }
		} } } } }`, number)
	data, err := query[answer](ctx, g, in, text, map[string]string{})
	return data.Repository.PullRequest.ReviewThreads.Nodes, err
}

// HasLog reports whether the check is a job of GitHub Actions. Any other keeps its log elsewhere.
func (c Check) HasLog() bool { return c.CheckSuite.App.Slug == "github-actions" }

// Log returns a job's log. `gh run view --log-failed` would refuse until every other job of the run has ended.
func (g GH) Log(ctx context.Context, in Repository, job Check) (string, error) {
	args := []string{"api", fmt.Sprintf("repos/%s/%s/actions/jobs/%d/logs", in.Owner, in.Name, job.DatabaseID), "--hostname", in.Host}
	// A later gh prints a log with colours only with this flag, which an earlier one does not know.
	log, err := g.run(ctx, append(args, "--allow-escape-sequences")...)
	if err != nil && strings.Contains(err.Error(), "unknown flag") {
		return g.run(ctx, args...)
	}
	return log, err
}
