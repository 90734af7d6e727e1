package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

const (
	// maxRecords is how many of one remote's records are read.
	maxRecords = 1000
	// atOnce is how many remotes are asked at one time.
	atOnce = 6
)

// seen is a remote's records as they were last read. It outlasts a restart, and a remote that cannot be reached.
type seen struct {
	Workspace string            `json:"workspace"`
	Records   map[string]stored `json:"records,omitempty"`
	Fault     string            `json:"fault,omitempty"`
}

func seenRemotes(state *store.Store) store.Notes[seen] { return store.NotesOf[seen](state, "remotes") }

// Scope names the workspaces whose remotes to ask. With none, all are.
type Scope struct {
	Workspaces []string `json:"workspaces,omitempty"`
	// Also is a folder that is no workspace yet. It becomes one if something waits there.
	Also string `json:"also,omitempty"`
}

// Inbox is what waits for the user, and what could not be found out.
type Inbox struct {
	Incoming []builder.Incoming    `json:"incoming"`
	Faults   []builder.RemoteFault `json:"problems"`
}

// Check asks the remotes now, and acts on what has become of the user's handoffs.
var Check = action.Action[Scope, Inbox]{
	Name:        "check-incoming",
	Description: "Asks the workspaces' remotes for handoffs to the user.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, scope Scope) (Inbox, error) {
		if _, err := user(ctx, host, cmp.Or(scope.Also, cmp.Or(snapshot.Known()...))); err != nil {
			return Inbox{}, err
		}
		if filepath.IsAbs(scope.Also) {
			snapshot.Discovered = append(slices.Clone(snapshot.Discovered), scope.Also)
		}
		checkAll(ctx, host, onePerRepository(snapshot.Within(scope.Workspaces).Known()))
		conf, _ := host.Config()
		snapshot = addInbox(host.Store, conf, snapshot).Within(scope.Workspaces)
		inbox := Inbox{Incoming: snapshot.Incoming, Faults: snapshot.RemoteFaults}
		if slices.ContainsFunc(inbox.Incoming, func(entry builder.Incoming) bool { return entry.Workspace == scope.Also }) {
			return inbox, host.Store.AddWorkspace(ctx, scope.Also)
		}
		return inbox, ctx.Err()
	},
}

func onePerRepository(workspaces []string) []string {
	taken := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(workspaces), func(path string) bool {
		location, inRepository := git.Locate(path)
		again := taken[location.Repository]
		taken[location.Repository] = true
		return again || !inRepository
	})
}

// checkAll reports, for each workspace, whether its remote answered.
func checkAll(ctx context.Context, host *action.Host, workspaces []string) []bool {
	var group errgroup.Group
	group.SetLimit(atOnce)
	answered := make([]bool, len(workspaces))
	for i, workspace := range workspaces {
		group.Go(func() error { answered[i] = check(ctx, host, workspace); return nil })
	}
	_ = group.Wait()
	forgetSiblings(seenRemotes(host.Store), workspaces)
	return answered
}

// check is one request, unless something has changed.
func check(ctx context.Context, host *action.Host, workspace string) (answered bool) {
	notes := seenRemotes(host.Store)
	name := config.ShortHash(workspace)
	origin, err := remoteOf(ctx, workspace)
	if errors.Is(err, git.ErrNoRemote) {
		_ = notes.Delete(name)
		return true
	}
	before, _ := notes.Get(name) // with none, every record is read
	now := seen{Workspace: workspace, Records: before.Records}
	own := ownershipsIn(host.Store, origin.Repository)
	patterns := []string{recordRefs + "*"}
	for _, t := range own {
		patterns = append(patterns, "refs/heads/"+t.Record.Branch, "refs/heads/"+t.Record.Base)
	}
	var tips map[string]string
	if err == nil {
		tips, err = origin.List(ctx, patterns...)
	}
	listed := err == nil
	if listed {
		err = now.update(ctx, origin, tips)
	}
	if ctx.Err() != nil {
		return false
	}
	if err != nil {
		now.Fault = origin.unreachable(err).Error()
	}
	for _, t := range own {
		if !listed || err != nil && now.Records[t.Key].Commit != tips[recordRefs+t.Key] {
			continue
		}
		if err := t.follow(ctx, host, origin, view{stored: now.Records[t.Key], tips: tips}); err != nil {
			now.Fault = fmt.Sprintf("the handoff of %s is not up to date: %v", t.ID, err)
		}
	}
	if before.Fault != now.Fault || !reflect.DeepEqual(before.Records, now.Records) {
		_ = notes.Put(name, now) // on a full disk, the next check reads them again
	}
	return err == nil
}

// forgetSiblings drops what was seen through the other workspaces of the same repositories, which would show each handoff again,
// and go stale.
func forgetSiblings(notes store.Notes[seen], checked []string) {
	checkedThrough := map[string]string{}
	for _, workspace := range checked {
		if location, inRepository := git.Locate(workspace); inRepository {
			checkedThrough[location.Repository] = workspace
		}
	}
	all, _ := notes.All() // a damaged one shows nothing
	for name, other := range all {
		location, _ := git.Locate(other.Workspace)
		if through, isChecked := checkedThrough[location.Repository]; isChecked && through != other.Workspace {
			_ = notes.Delete(name)
		}
	}
}

func ownershipsIn(state *store.Store, repository string) (own []ownership) {
	all, _ := ownerships(state).All() // a damaged one is among the snapshot's problems
	for _, t := range all {
		if location, _ := git.Locate(t.Workspace); location.Repository == repository {
			own = append(own, t)
		}
	}
	return own
}

// update reads the records that are new or have changed.
func (s *seen) update(ctx context.Context, origin remote, tips map[string]string) error {
	var records map[string]stored
	unread := map[string]string{}
	for _, ref := range slices.Sorted(maps.Keys(tips)) {
		key, isRecord := strings.CutPrefix(ref, recordRefs)
		if !isRecord {
			continue
		}
		if records == nil {
			records = map[string]stored{}
		}
		switch known := s.Records[key]; {
		case len(records) == maxRecords:
			s.Fault = fmt.Sprintf("its remote has over %d records under %s, and the rest are not read; delete old ones",
				maxRecords, recordRefs)
		case !isKey(key):
			records[key] = stored{Commit: tips[ref], Skipped: "its name is malformed"}
		// What an earlier Muster skipped as too new, this one may know.
		case known.Commit == tips[ref] && (known.Skipped == "" || known.SkippedBy == Version):
			records[key] = known
		default:
			records[key], unread[key] = s.Records[key], tips[ref] // as it was until it is read, so that the next check tries again
		}
	}
	read, err := origin.fetchRecords(ctx, slices.Sorted(maps.Values(unread)))
	for key, commit := range unread {
		if fresh, isRead := read[commit]; isRead {
			records[key] = fresh
		}
	}
	s.Records = records
	return err
}
