package gh

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Wanted is a pull request by its number or, with none, those from a branch.
type Wanted struct {
	Number int
	Branch string
}

// PullRequest is one as the forge has it. Its words are those of GitHub's GraphQL schema.
type PullRequest struct {
	Number              int
	URL                 string
	State               string
	IsDraft             bool
	CreatedAt           time.Time
	HeadRefName         string
	HeadRefOid          string
	HeadRepositoryOwner Account
	ReviewDecision      string
	// Reviews are the latest approval or request for changes of each reviewer who may write to the repository.
	Reviews list[Review]
	History list[struct{ Commit struct{ Oid string } }]
	Last    list[struct {
		Commit struct{ StatusCheckRollup Checks }
	}]
}

type list[T any] struct{ Nodes []T }

// Account is a person's or a program's.
type Account struct {
	Login string
	Kind  string `json:"__typename"`
}

// Review is a reviewer's verdict.
type Review struct {
	ID, State, Body string
	Author          Account
}

// Checks are those of one commit, with the state of them all.
type Checks struct {
	State    string
	Contexts list[Check]
}

// Check is a check run, which has a Name, or a commit status, which has a Context.
type Check struct {
	Name, Conclusion, DetailsURL, Title string
	DatabaseID                          int64
	CheckSuite                          struct{ App struct{ Slug string } }

	Context, State, TargetURL, Description string
}

const pullFields = `fragment pull on PullRequest {
	number url state isDraft createdAt headRefName headRefOid headRepositoryOwner { login } reviewDecision
	reviews: latestOpinionatedReviews(first: 20, writersOnly: true) { nodes { id state body author { login } } }
	history: commits(last: 30) { nodes { commit { oid } } }
	last: commits(last: 1) { nodes { commit { statusCheckRollup { state contexts(first: 100) { nodes {
		... on CheckRun { name conclusion detailsUrl title databaseId checkSuite { app { slug } } }
		... on StatusContext { context state targetUrl description }
	} } } } } }
}`

// Limit is what is left of the account's hourly allowance. It is zero on a server that has no limit.
type Limit struct {
	Remaining int
	ResetAt   time.Time
}

// PullRequests asks for many in one request, and returns those for each that is wanted, newest first.
func (g GH) PullRequests(ctx context.Context, in Repository, wanted []Wanted) ([][]PullRequest, Limit, error) {
	var declared, fields strings.Builder
	variables := map[string]string{}
	for i, one := range wanted {
		if one.Number != 0 {
			fmt.Fprintf(&fields, "p%d: pullRequest(number: %d) { ...pull }\n", i, one.Number)
			continue
		}
		variables[fmt.Sprint("p", i)] = one.Branch
		fmt.Fprintf(&declared, ", $p%d: String!", i)
		fmt.Fprintf(&fields, "p%d: pullRequests(headRefName: $p%[1]d, first: 10, orderBy: {field: CREATED_AT, direction: DESC})"+
			" { nodes { ...pull } }\n", i)
	}
	type either struct {
		PullRequest
		Nodes []PullRequest
	}
	type answer struct {
		RateLimit  Limit
		Repository map[string]either
	}
	text := fmt.Sprintf("query Pulls($owner: String!, $name: String!%s) {\nrateLimit { remaining resetAt }\n"+
		"repository(owner: $owner, name: $name) {\n%s} }\n%s", &declared, &fields, pullFields)
	data, err := query[answer](ctx, g, in, text, variables)
	// One pull request that is gone, or whose checks may not be read, is an error too, and hides no other.
	if err != nil && data.Repository == nil {
		return nil, data.RateLimit, err
	}
	found := make([][]PullRequest, len(wanted))
	for i := range wanted {
		one := data.Repository[fmt.Sprint("p", i)]
		found[i] = one.Nodes
		if one.Number != 0 {
			found[i] = []PullRequest{one.PullRequest}
		}
	}
	return found, data.RateLimit, nil
}

// Checks returns those of its latest commit.
func (p PullRequest) Checks() Checks {
	if len(p.Last.Nodes) == 0 {
		return Checks{}
	}
	return p.Last.Nodes[0].Commit.StatusCheckRollup
}

// Failed returns the checks that fail. One that was run again counts only as it last ended.
func (c Checks) Failed() (failed []Check) {
	latest := map[string]int64{}
	for _, check := range c.Contexts.Nodes {
		latest[check.Name] = max(latest[check.Name], check.DatabaseID)
	}
	for _, check := range c.Contexts.Nodes {
		switch check.Conclusion + check.State {
		case "FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE", "ACTION_REQUIRED", "CANCELLED":
			if check.DatabaseID == latest[check.Name] {
				failed = append(failed, check)
			}
		}
	}
	return failed
}

// Objections returns the reviews that ask for changes.
func (p PullRequest) Objections() (reviews []Review) {
	for _, review := range p.Reviews.Nodes {
		if review.State == "CHANGES_REQUESTED" {
			reviews = append(reviews, review)
		}
	}
	return reviews
}
