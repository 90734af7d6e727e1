package codev

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
)

// commitLag covers the moment between a write to the database's log and its becoming readable.
const commitLag = time.Second

var revivableProtocols = []string{"spir", "aspir", "air", "pir", "bugfix"}

// Report implements source.Source. It never asks Tower, which may be down.
func (s *Source) Report(ctx context.Context, query source.Query) source.Report {
	r := reporter{farm: findFarm(query.Config), query: query, harnesses: harnesses{}}
	database := r.farm.database()
	r.Files = []string{database, database + "-wal"}
	if !safefile.Exists(database) {
		return r.Report
	}
	if log, err := os.Stat(database + "-wal"); err == nil && query.Now.Sub(log.ModTime()).Abs() < commitLag {
		r.Deadline = query.Now.Add(commitLag)
	}
	roster, err := r.farm.read(ctx)
	r.Workspaces, r.listed = roster.workspaces, loadListings(s.paths)
	defer r.listed.save(roster)
	r.notes, r.Problems = s.notes.All()
	if err != nil {
		r.Dark = "Codev: " + err.Error()
	}
	for _, m := range roster.members {
		if !query.Wants(m.ref()) {
			continue
		}
		b := r.describe(m)
		if err != nil {
			b.Status, b.Problem, b.Dark = builder.Unknown, err.Error(), r.Dark
		}
		r.Builders = append(r.Builders, b)
	}
	return r.Report
}

// reporter makes one report.
type reporter struct {
	source.Report
	farm      farm
	query     source.Query
	harnesses harnesses
	listed    *listings
	notes     map[string]note
}

func (r *reporter) describe(m *member) builder.Builder {
	b := builder.Builder{
		ID: m.ref().ID, Machine: builder.LocalMachine, Workspace: m.workspace, Architect: cmp.Or(m.architect, builder.MainArchitect),
		Source: Name, Agent: filepath.Base(r.harnesses.command(m)[0]), Title: builder.OneLine(m.title()), Status: builder.Stopped,
		WorktreePath: cmp.Or(m.worktree, m.workspace), Branch: m.branch, ConversationID: m.conversation, Role: builder.Role(roleOf(m.kind)),
		Protocol: builder.NoProtocol, IssueID: m.issue, HeldMessages: m.held, Handle: m.handle(), SharedFolder: m.worktree == "",
	}
	b.LastActivity, _ = parseTime(m.started)
	if m.issue != "" {
		b.IssueTitle = b.Title
	}
	if m.kind == architectKind {
		b.Unsupported = "Codev brings its architects back with their workspace: recover one of its builders, or run `afx workspace start`"
		b.Elsewhere = "Codev shows an architect only in its dashboard"
	} else {
		r.describeProject(&b, m)
	}

	living, err := m.living()
	switch {
	case err != nil:
		b.Status, b.Problem = builder.Unknown, err.Error()
	case len(living) > 0:
		r.describeLive(&b, living)
		noted := r.notes[b.Handle]
		b.Unread = b.Ending == builder.Finished && b.Gate == "" && (!noted.Read || noted.Terminal != m.terminal)
	default:
		r.describeStopped(&b, m)
	}
	return b
}

func (r *reporter) describeProject(b *builder.Builder, m *member) {
	b.Protocol = m.kind
	if p := projectOf(m.worktree); p.number != "" && m.kind != "task" {
		b.Protocol = p.protocol
	}
	b.WorktreeMissing = m.worktree != "" && !safefile.Exists(filepath.Join(m.worktree, ".git"))
	if b.Protocol != "task" && m.worktree != "" && !b.WorktreeMissing {
		own, err := m.ownStatus(r.listed)
		r.Problems = append(r.Problems, own.slips...)
		// Until there is a file, its folder is awaited.
		r.Files = append(r.Files, cmp.Or(own.path, filepath.Join(m.worktree, "codev", "projects", "*")))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			b.Unsupported = "it has no status.yaml of its own, without which Codev does not recover a builder"
		case err != nil:
			b.Problem = err.Error()
		default:
			b.Protocol, b.Phase, b.Gate, b.LastActivity = own.Protocol, own.Phase, own.waitingGate(), own.updated
			if own.finished() {
				b.Ending = builder.Finished
			}
		}
	}
	if !slices.Contains(revivableProtocols, b.Protocol) {
		b.Unsupported = "Codev cannot resume a builder of the protocol " + b.Protocol
	}
	if b.Agent == "claude" && m.worktree != "" {
		b.ConversationID = resumable(m.worktree)
	}
}

func (r *reporter) describeLive(b *builder.Builder, living []liveTerminal) {
	b.PID = living[0].process.PID
	lastOutput := living[0].started
	log := r.farm.terminalLog(living[0].id)
	if info, err := os.Stat(log); err == nil {
		lastOutput = info.ModTime()
	}
	for _, t := range living {
		b.Processes = append(b.Processes, t.process)
	}
	var reported builder.Status
	if b.Gate != "" {
		reported = builder.Waiting
	} else if b.Ending == builder.Finished {
		reported = builder.Idle
	}
	status, deadline := builder.LiveStatus(reported, lastOutput, r.query.Now, time.Duration(r.query.Config.StallAfter))
	if status == builder.Stalled || r.query.Viewed && !r.SamplesAgain(r.query, lastOutput) {
		r.Files = append(r.Files, log)
	}
	// An architect is meant to wait for its user.
	if status == builder.Stalled && b.Role == builder.RoleArchitect {
		status = builder.Idle
	}
	b.Status, b.LastOutput = status, lastOutput
	r.OutdatedAt(deadline)
}

func (r *reporter) describeStopped(b *builder.Builder, m *member) {
	if noted := r.notes[b.Handle]; noted.Terminal == m.terminal {
		if b.LastError = noted.LastError; noted.Stopped && b.Ending == "" {
			b.Ending = builder.StoppedByUser
		}
	}
	switch {
	case b.Unsupported != "" || b.WorktreeMissing:
	case b.Agent != "claude":
		b.Notice = "it will start afresh: Codev resumes only Claude's conversations, and this is " + b.Agent
	case b.ConversationID == "":
		b.Notice = "it will start afresh: Codev finds no conversation of Claude's for its worktree"
	default:
		// Between its gates a builder is meant to be at work.
		b.MidTurn = b.Gate == "" && b.Ending != builder.Finished
	}
}
