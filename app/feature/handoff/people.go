package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/workspace"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/gh"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// People are whom a workspace's builders might be handed to.
type People struct {
	// User is the user's own name. If that is not set, Suggested is a guess at it.
	User      string   `json:"user"`
	Suggested string   `json:"suggested,omitempty"`
	Names     []string `json:"names"`
}

// ListPeople returns the people of earlier handoffs, then the workspace's team.
var ListPeople = action.Action[workspace.Folder, People]{
	Name:        "list-people",
	Description: "Lists the teammates that a workspace's builders could be handed to.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, folder workspace.Folder) (People, error) {
		people := People{User: snapshot.User, Names: []string{}}
		if people.User == "" {
			people.Suggested = suggestName(ctx, folder.Path)
		}
		own, _, _ := config.LoadProject(folder.Path) // a broken file shows in the workspace's plot
		for _, candidate := range slices.Concat(strings.Fields(host.Store.Mark(store.Teammates)), own.Team) {
			if name, err := Name(candidate); err == nil && name != builder.MainArchitect && name != people.User &&
				!slices.Contains(people.Names, name) {
				people.Names = append(people.Names, name)
			}
		}
		return people, nil
	},
}

const maxRemembered = 20

// remember notes a teammate as the latest that the user has dealt with.
func remember(state *store.Store, name string) {
	names := slices.Insert(slices.DeleteFunc(strings.Fields(state.Mark(store.Teammates)), func(other string) bool {
		return other == name
	}), 0, name)
	_ = state.SetMark(store.Teammates, strings.Join(names[:min(len(names), maxRemembered)], "\n")) // it only saves typing
}

func suggestName(ctx context.Context, workspace string) string {
	workspace = cmp.Or(workspace, "/")
	hints := git.UserHints(ctx, workspace)
	if gh, err := gh.Find(ctx, workspace); err == nil {
		hints = slices.Insert(hints, 0, gh.Login(ctx))
	}
	for _, hint := range hints {
		if name, err := Name(strings.ReplaceAll(hint, " ", "-")); err == nil {
			return name
		}
	}
	return ""
}

// assign makes the issue's assignee follow the owner, where there is an issue and gh is signed in.
func assign(ctx context.Context, workspace string, record Record) (warnings []string) {
	issue, err := strconv.ParseUint(record.Issue, 10, 32)
	if err != nil {
		return nil
	}
	forge, err := gh.Find(ctx, workspace)
	if err != nil {
		return nil
	}
	if err := forge.Reassign(ctx, issue, record.From, record.To); err != nil && !errors.Is(err, gh.ErrSignedOut) {
		return []string{fmt.Sprintf("issue #%d was not assigned to @%s: %v", issue, record.To, err)}
	}
	return nil
}

// OpenIssue shows the issue of an incoming handoff in the browser. The address is gh's, never the record's.
var OpenIssue = action.Action[Choice, action.None]{
	Name:        "open-issue",
	Description: "Opens the issue of an incoming handoff in the browser.",
	Desktop:     true,
	Check: func(snapshot builder.Snapshot, choice Choice) error {
		entry, err := choice.Find(snapshot.Incoming)
		if _, notNumber := strconv.ParseUint(entry.Issue, 10, 32); err == nil && notNumber != nil {
			return action.Refuse(action.CodeNothingToDo, "it has none", "%s has no issue", entry.ID)
		}
		return err
	},
	Run: func(ctx context.Context, _ *action.Host, snapshot builder.Snapshot, choice Choice) (action.None, error) {
		entry, _ := choice.Find(snapshot.Incoming)
		issue, _ := strconv.ParseUint(entry.Issue, 10, 32)
		gh, err := gh.Find(ctx, entry.Workspace)
		if err != nil {
			return action.None{}, err
		}
		address, err := gh.IssueAddress(ctx, issue)
		if err != nil {
			return action.None{}, err
		}
		return action.None{}, platform.OpenPath(ctx, address)
	},
}
