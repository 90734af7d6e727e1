package codev

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// knownSchema is the newest of Codev's database versions that Muster knows (Codev 3.3.1).
const knownSchema = 17

// member is a row of Codev's builders or architect table.
type member struct {
	workspace, id string
	// kind is "architect", or a builder's type.
	kind                                     string
	name, worktree, branch, issue, architect string
	terminal, conversation, command, started string

	terminals []terminal
	held      int
}

const architectKind = "architect"

// terminal is a row of terminal_sessions.
type terminal struct {
	id, socket string
	pid        int
	started    time.Time
	// tolerance is how far the process's start may be from started.
	tolerance time.Duration
}

// roster is what Muster reads of Codev's database.
type roster struct {
	schema     int
	workspaces []string
	members    []*member
}

func (m *member) ref() builder.Ref {
	if m.worktree == "" {
		return builder.Ref{Workspace: m.workspace, ID: strings.TrimPrefix(m.id, "builder-")}
	}
	return builder.Ref{Workspace: m.workspace, ID: filepath.Base(m.worktree)}
}

// handle is the member's name in a Builder, and the key of its note.
func (m *member) handle() string {
	return config.ShortHash(m.workspace + "\x00" + m.kind + "\x00" + m.id)
}

func (f farm) read(ctx context.Context) (roster, error) {
	db, err := safefile.OpenDatabaseReadOnly(f.database())
	if err != nil {
		return roster{}, err
	}
	defer db.Close()
	var r roster
	tx, err := db.BeginTx(ctx, nil)
	if err == nil {
		defer func() { _ = tx.Rollback() }()
		err = r.read(ctx, tx)
	}
	switch {
	case r.schema > knownSchema:
		return r, fmt.Errorf("%s has schema %d, and this Muster knows %d; upgrade Muster", f.database(), r.schema, knownSchema)
	case err != nil && r.schema > 0 && r.schema < knownSchema:
		return r, fmt.Errorf("%s has schema %d, which is too old (%w); upgrade Codev and start its Tower once", f.database(), r.schema, err)
	case err != nil:
		return r, fmt.Errorf("%s cannot be read (%w); check it with `afx status`", f.database(), err)
	}
	return r, nil
}

func (r *roster) read(ctx context.Context, tx *sql.Tx) error {
	each := func(query string, row func(scan func(...any) error) error) error {
		rows, err := tx.QueryContext(ctx, query)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := row(rows.Scan); err != nil {
				return err
			}
		}
		return rows.Err()
	}
	if err := tx.QueryRowContext(ctx, `SELECT max(version) FROM _migrations`).Scan(&r.schema); err != nil {
		return err
	}
	type key struct{ workspace, role, id string }
	index := map[key]*member{}
	return errors.Join(
		each(`SELECT workspace_path FROM known_workspaces ORDER BY rowid`, func(scan func(...any) error) error {
			r.workspaces = append(r.workspaces, "")
			return scan(&r.workspaces[len(r.workspaces)-1])
		}),
		each(`SELECT workspace_path, id, type, name, worktree, branch, ifnull(issue_number, ''), ifnull(spawned_by_architect, ''),
				ifnull(terminal_id, ''), '', '', started_at FROM builders
			UNION ALL SELECT workspace_path, id, 'architect', '', '', '', '', id, ifnull(terminal_id, ''), `+
			`ifnull(session_id, ''), cmd, started_at FROM architect`,
			func(scan func(...any) error) error {
				m := &member{}
				err := scan(&m.workspace, &m.id, &m.kind, &m.name, &m.worktree, &m.branch,
					&m.issue, &m.architect, &m.terminal, &m.conversation, &m.command, &m.started)
				r.members = append(r.members, m)
				index[key{m.workspace, roleOf(m.kind), strings.ToLower(m.id)}] = m
				return err
			}),
		each(`SELECT workspace_path, type, lower(ifnull(role_id, '')), id, ifnull(shellper_socket, ''), coalesce(shellper_pid, pid, 0),
				ifnull(shellper_start_time, 0), created_at FROM terminal_sessions`,
			func(scan func(...any) error) error {
				var owner key
				var t terminal
				var millis int64
				var created string
				err := scan(&owner.workspace, &owner.role, &owner.id, &t.id, &t.socket, &t.pid, &millis, &created)
				t.started, t.tolerance = time.UnixMilli(millis), 2*time.Second // Tower's own test
				if millis == 0 {
					// With no shellper there is only the row's time, cut to a whole second.
					second, _ := parseTime(created)
					t.started = second.Add(time.Second)
					t.tolerance = 10 * time.Second
				}
				if m := index[key{owner.workspace, roleOf(owner.role), owner.id}]; m != nil {
					m.terminals = append(m.terminals, t)
				}
				return err
			}),
		each(`SELECT workspace_path, lower(to_agent), count(*) FROM mailbox WHERE status = 'held' GROUP BY 1, 2`,
			func(scan func(...any) error) error {
				var workspace, to string
				var count int
				err := scan(&workspace, &to, &count)
				for _, role := range []builder.Role{builder.RoleBuilder, builder.RoleArchitect} {
					if m := index[key{workspace, string(role), strings.TrimPrefix(to, "architect:")}]; m != nil {
						m.held += count
					}
				}
				return err
			}),
	)
}

func roleOf(kind string) string {
	if kind == architectKind {
		return string(builder.RoleArchitect)
	}
	return string(builder.RoleBuilder)
}

// find reads one member afresh.
func (f farm) find(ctx context.Context, handle string) (*member, error) {
	r, err := f.read(ctx)
	if err != nil {
		return nil, err
	}
	for _, m := range r.members {
		if m.handle() == handle {
			return m, nil
		}
	}
	return nil, errNoRow
}

var errNoRow = errors.New("it is no longer among Codev's builders")

// liveTerminal is a terminal whose process runs.
type liveTerminal struct {
	terminal
	process platform.Process
}

// living probes the member's terminals. Rows and socket files outlive a kill, and a pid is reused.
func (m *member) living() ([]liveTerminal, error) {
	var living []liveTerminal
	for _, t := range m.terminals {
		info, err := platform.Inspect(t.pid)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if t.runsAs(info.Process) {
			living = append(living, liveTerminal{terminal: t, process: info.Process})
		}
	}
	return living, nil
}

// runsAs reports whether the process that has the terminal's pid is the terminal's own.
func (t terminal) runsAs(process platform.Process) bool {
	// Codev keeps no boot id, and a container can restart and reuse a pid within the tolerance.
	if !t.started.Before(platform.LifeBegan()) && process.Started().Sub(t.started).Abs() <= t.tolerance {
		return true
	}
	// The command line is the proof that survives a clock that was set since.
	return t.socket != "" && strings.Contains(strings.Join(process.Argv(), " "), t.socket)
}
