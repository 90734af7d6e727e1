package handoff

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
)

// remote is a workspace's remote, as the keeper of records.
type remote struct{ git.Shared }

func remoteOf(ctx context.Context, workspace string) (remote, error) {
	location, inRepository := git.Locate(workspace)
	if !inRepository {
		return remote{}, fmt.Errorf("%s is not a git repository, so %w", workspace, git.ErrNoRemote)
	}
	shared, err := git.SharedBy(ctx, location.Repository)
	return remote{shared}, err
}

// stored is a record as the remote has it. Its Commit is empty if the remote has none.
type stored struct {
	Commit string `json:"commit"`
	Record Record `json:"record,omitzero"`
	// Skipped is why it is no record, to a Muster that knows the version SkippedBy.
	Skipped   string `json:"skipped,omitempty"`
	SkippedBy int    `json:"skippedBy,omitempty"`
}

// fetchRecords reads the records of some commits, and nothing else.
func (r remote) fetchRecords(ctx context.Context, commits []string) (map[string]stored, error) {
	records := map[string]stored{}
	if len(commits) == 0 {
		return records, nil
	}
	err := r.ReadFiles(ctx, commits, recordFile, maxRecord, func(commit string, content []byte, err error) {
		one := stored{Commit: commit}
		if err == nil {
			one.Record, err = parseRecord(content)
		}
		if errors.Is(err, git.ErrTooLarge) {
			err = fmt.Errorf("it is larger than %d KiB", maxRecord>>10)
		}
		if err != nil {
			one.Skipped = err.Error()
			one.SkippedBy = Version
		}
		records[commit] = one
	})
	return records, err
}

// view is one record, and the remote's branches, at one moment.
type view struct {
	stored
	tips map[string]string
}

func (v view) branch(name string) string { return v.tips["refs/heads/"+name] }

func (r remote) read(ctx context.Context, key string) (v view, err error) {
	// A second try is for a record that is replaced between its listing and its fetch.
	for range 2 {
		if v.tips, err = r.List(ctx, recordRefs+key, "refs/heads/*"); err != nil {
			break
		}
		commit := v.tips[recordRefs+key]
		if commit == "" {
			return v, nil
		}
		var records map[string]stored
		if records, err = r.fetchRecords(ctx, []string{commit}); err == nil {
			v.stored = records[commit]
			if v.Skipped != "" {
				return v, fmt.Errorf("its record %s cannot be used: %s", recordRefs+key, v.Skipped)
			}
			return v, nil
		}
	}
	return v, r.unreachable(err)
}

func (r remote) unreachable(err error) error {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("the remote %s cannot be reached without a prompt (%s); check that `git fetch` works in %s",
		r.Name, agent.Secrets{}.Redact(builder.OneLine(first)), r.Repository)
}

// lostError says that somebody else changed the record first.
type lostError struct{ now Record }

func (e *lostError) Error() string { return e.now.whoHasIt() }

// errUnknown is a push of which nobody can tell whether it arrived.
var errUnknown = errors.New("the remote went away before it said whether it has the change")

// swap replaces the record that was read, with the updates that must come with it.
func (r remote) swap(ctx context.Context, key string, was stored, next Record, with ...git.Update) error {
	content, err := json.MarshalIndent(next, "", "  ")
	if err != nil || len(content) > maxRecord {
		return cmp.Or(err, fmt.Errorf("its record would be larger than %d KiB; shorten the note", maxRecord>>10))
	}
	commit, err := r.CommitFile(ctx, recordFile, content)
	if err != nil {
		return err
	}
	hasWork := len(with) > 0 && with[0].Commit != ""
	pushErr := r.Swap(ctx, was.Commit, hasWork, append([]git.Update{{Ref: recordRefs + key, Commit: commit}}, with...)...)
	if pushErr == nil {
		return nil
	}
	// A push may fail after it has taken effect, and a lost race is only one way to fail.
	now, err := r.read(context.WithoutCancel(ctx), key)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errUnknown, err)
	case now.Commit == commit, hasWork && now.Record.Work == next.Work:
		return nil
	case now.Commit != was.Commit && now.Commit != "":
		return &lostError{now.Record}
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("the remote %s did not take the push (%s); "+
		"it must allow you to push refs under refs/muster/, so ask its owner, or share the branch by hand",
		r.Name, builder.Shorten(builder.OneLine(pushErr.Error()), 500))
}
