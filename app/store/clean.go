package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/platform"
)

// withoutSecrets returns a record as it may be stored. login has the variables that its command may come to use,
// and found, unless it is nil, gains the secrets that were taken out.
func (r Record) withoutSecrets(login platform.Environment, found agent.Secrets, others ...agent.Spec) Record {
	if r.Cleaned {
		return r
	}
	had := slices.Concat(r.Agent.Needs(), r.Agent.Secrets)
	var secrets agent.Secrets
	r.Agent, secrets = r.Agent.Clean(login, others...)
	for _, name := range slices.Concat(r.Agent.Needs(), r.Agent.Secrets) {
		if !slices.Contains(had, name) && !slices.Contains(r.Needs, name) {
			r.Needs = append(r.Needs, name)
		}
	}
	secrets.Add(agent.SecretsIn(r.Task)...)
	redact := secrets.Redactor()
	r.Title, r.Task, r.LastError, r.Cleaned = redact(r.Title), redact(r.Task), redact(r.LastError), true
	if found != nil {
		found.Add(slices.Collect(maps.Values(secrets))...)
	}
	return r
}

// NeedsNotice says what a record needs since its secrets were taken out of it, or is "".
func (r Record) NeedsNotice() string {
	var names []string
	for _, name := range r.Needs {
		if slices.Contains(r.Agent.Needs(), name) {
			name += " (" + r.Agent.Where(name) + ")"
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return ""
	}
	return "an earlier Muster stored a secret of its, which is now erased; to start again it needs " +
		strings.Join(names, " and ") + " exported in your shell's start-up file"
}

// needsCleaning is also true for a record that an earlier release, still running, has written since the last cleaning.
func (s *Store) needsCleaning(state State) bool {
	if state.Fault != nil || s.cleaningFailed.Load() {
		return false
	}
	return slices.ContainsFunc(state.Records, func(record Record) bool {
		return !record.Cleaned
	}) || !safefile.Exists(s.markFile(secretsCleaned))
}

// cleanSecrets erases from the data folder what an earlier release stored of secrets. If it is cut off, the next read does it again.
func (s *Store) cleanSecrets(ctx context.Context) error {
	unlock, err := safefile.Lock(ctx, s.paths.Lock("clean-secrets"))
	if err != nil {
		return err
	}
	defer unlock()
	state, err := s.read(ctx)
	if err != nil || !s.needsCleaning(state) {
		return err
	}
	if err := s.clearMark(secretsCleaned); err != nil {
		return err
	}
	c := cleaning{store: s, found: agent.SecretsOf(system.Env(ctx))}
	if len(state.Records) > 0 || safefile.Exists(filepath.Join(s.paths.Data, "history")) {
		c.askLoginShell(ctx)
	}
	if err := errors.Join(c.records(ctx), c.files(s.filesWithText())); err != nil {
		return err
	}
	if err := s.compact(ctx); err != nil || c.unfinished {
		return err
	}
	return safefile.Ensure(s.markFile(secretsCleaned), nil)
}

// cleaning is one pass over the data folder.
type cleaning struct {
	store *Store
	login platform.Environment
	// found are the secrets that are known so far, and specs the commands that have claimed variables.
	found agent.Secrets
	specs []agent.Spec
	// unfinished is set where a process of the earlier release will write a secret again.
	unfinished bool
}

// askLoginShell learns which secrets the user's variables hold. It waits only so long, since a start-up file may itself run Muster.
// Without the answer, secrets are still found by their shape, and a builder asks for a variable of its own.
func (c *cleaning) askLoginShell(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if login, err := system.LoginEnv(ctx); err == nil {
		c.login = login
		c.found.Add(slices.Collect(maps.Values(agent.SecretsOf(login)))...)
	}
}

func (c *cleaning) record(record Record) Record {
	cleaned := record.withoutSecrets(c.login, c.found, c.specs...)
	c.specs = append(c.specs, cleaned.Agent)
	if len(cleaned.Needs) > len(record.Needs) {
		place := " in " + record.Workspace
		if record.Intent == Removed {
			place += ", now in the trash"
		}
		c.store.notice(fmt.Sprintf("%s%s: %s", record.ID, place, cleaned.NeedsNotice()))
	}
	return cleaned
}

func (c *cleaning) records(ctx context.Context) error {
	return c.store.transact(ctx, writing, func(tx *sql.Tx) error {
		all, err := selectRows(ctx, tx, `SELECT record FROM builders ORDER BY rowid`)
		if err != nil {
			return err
		}
		for _, record := range all {
			c.specs = append(c.specs, record.Agent)
		}
		for _, record := range all {
			if record.Cleaned {
				continue
			}
			record.Record = c.record(record.Record)
			if err := c.store.writeCopies(record); err != nil {
				return err
			}
			if err := insert(ctx, tx, record); err != nil {
				return err
			}
			replaceStrayCopies(record)
		}
		return nil
	})
}

// replaceStrayCopies finds a record's copy in git's folder also where its worktree is gone, and so no longer leads there.
func replaceStrayCopies(record row) {
	if record.Worktree == nil {
		return
	}
	common, err := git.CommonDir(record.Worktree.Repository)
	if err != nil {
		return
	}
	for _, gitDir := range pathsIn(filepath.Join(common, "worktrees")) {
		path := filepath.Join(gitDir, worktreeCopy)
		if old, err := safefile.ReadJSON[Record](path); err == nil && old.Key == record.Key && !old.Cleaned {
			_ = safefile.WriteJSON(path, record) // as for any copy there, a read-only repository stops nothing
		}
	}
}
