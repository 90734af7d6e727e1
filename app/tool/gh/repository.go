package gh

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// Repository is one on github.com or on a GitHub Enterprise server.
type Repository struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// Repository returns the one that gh opens pull requests in: that of `gh repo set-default`, or else of upstream or origin.
func (g GH) Repository(ctx context.Context) (Repository, error) {
	output, err := g.run(ctx, "repo", "view", "--json", "url", "--jq", ".url")
	if err != nil {
		return Repository{}, err
	}
	address, err := url.Parse(output)
	if err != nil || address.Host == "" || OwnerOf(output) == "" {
		return Repository{}, fmt.Errorf("gh repo: %.100q is not a repository's address", output)
	}
	return Repository{Host: address.Hostname(), Owner: OwnerOf(output), Name: path.Base(address.Path)}, nil
}

// OwnerOf returns the owner in a repository's address, be that a URL or in ssh's short form. For a folder it is "".
func OwnerOf(address string) string {
	_, rest, isRemote := strings.Cut(address, ":")
	parts := strings.Split(strings.Trim(rest, "/"), "/")
	if !isRemote || len(parts) < 2 || strings.HasPrefix(address, "file:") {
		return ""
	}
	return parts[len(parts)-2]
}

// Head is the branch that a pull request has its commits from. Its owner is "" where that is not known.
type Head struct{ Owner, Branch string }

// Opened names a pull request.
type Opened struct {
	Number int
	URL    string
}

// OpenPullRequest opens a pull request for a pushed branch, or finds the one that it has.
func (g GH) OpenPullRequest(ctx context.Context, in Repository, head Head, base, title, body string) (Opened, error) {
	label := head.Branch
	if head.Owner != "" && !strings.EqualFold(head.Owner, in.Owner) {
		label = head.Owner + ":" + head.Branch
	}
	output, err := g.run(ctx, "pr", "create", "--repo", in.Host+"/"+in.Owner+"/"+in.Name,
		"--head", label, "--base", base, "--title", title, "--body", body)
	if err != nil {
		var exists bool
		_, output, exists = strings.Cut(err.Error(), "already exists:")
		if !exists {
			return Opened{}, err
		}
	}
	address := output[strings.LastIndexAny(output, " \n")+1:]
	number, err := strconv.Atoi(path.Base(address))
	if err != nil {
		return Opened{}, fmt.Errorf("gh pr: %.100q is not a pull request's address", address)
	}
	return Opened{Number: number, URL: address}, nil
}

// query asks the forge about a repository, which the query has as $owner and $name. With an error, there may be a part of the answer.
func query[Answer any](ctx context.Context, g GH, in Repository, text string, variables map[string]string) (Answer, error) {
	variables["owner"] = in.Owner
	variables["name"] = in.Name
	request, _ := json.Marshal(map[string]any{"query": text, "variables": variables})
	output, err := g.runWith(ctx, strings.NewReader(string(request)), "api", "graphql", "--hostname", in.Host, "--input", "-")
	var reply struct{ Data Answer }
	if unreadable := json.Unmarshal([]byte(output), &reply); unreadable != nil && err == nil {
		err = fmt.Errorf("gh api: its answer cannot be read: %w", unreadable)
	}
	return reply.Data, err
}
