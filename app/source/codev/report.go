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

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
)

// commitLag covers the moment between a write to the database's log and its becoming readable.
const commitLag = time.Second

var revivableProtocols = []string{"spir", "aspir", "air", "pir", "bugfix"}

// Report implements source.Source. It never asks Tower, which may be down.
func (s *Source) Report(ctx context.Context, query source.Query) source.Report {
	r := reporter{
		env: system.Env(ctx), farm: findFarm(query.Config, system.Env(ctx)), query: query, harnesses: harnesses{}, keeper: s.keeper,
		files: agent.NewFiles(),
	}
	defer r.files.Close()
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
	env platform.Environment
	source.Report
	farm      farm
	query     source.Query
	harnesses harnesses
	listed    *listings
	notes     map[string]note
	keeper    keep.Keeper
	files     *agent.Files
}

func (r *reporter) describe(m *member) builder.Builder {
	b := builder.Builder{
		ID: m.ref().ID, Machine: builder.LocalMachine, Workspace: m.workspace, Architect: cmp.Or(m.architect, builder.MainArchitect),
		Source: Name, Agent: filepath.Base(r.harnesses.command(m)[0]), Title: builder.OneLine(m.title()), Status: builder.Stopped,
		WorktreePath: cmp.Or(m.worktree, m.workspace), Branch: m.branch, ConversationID: m.conversation, Role: builder.Role(roleOf(m.kind)),
		Protocol: builder.NoProtocol, IssueID: m.issue, HeldMessages: m.held, Handle: m.handle(), SharedFolder: m.worktree == "",
		Copies: "codev-" + config.ShortHash(m.handle()),
	}
	b.LastActivity, _ = parseTime(m.started)
	if m.held > 0 {
		b.HeldElsewhere = "Codev holds them; use `afx inbox`"
	}
	if m.issue != "" {
		b.IssueTitle = b.Title
	}
	if m.kind == architectKind {
		b.Unsupported = "Codev brings its architects back with their workspace: recover one of its builders, or run `afx workspace start`"
		b.Elsewhere = "Codev shows an architect only in its dashboard"
	} else {
		r.describeProject(&b, m)
	}

	last := r.keeper.LastTurn(r.files, conversationOf(b, r.env))
	b.LastReply = last.LastReply()
	living, err := m.living()
	switch {
	case err != nil:
		b.Status, b.Problem = builder.Unknown, err.Error()
	case len(living) > 0:
		r.describeLive(&b, living, last)
		noted := r.notes[b.Handle]
		b.Unread = b.Ending == builder.Finished && b.Gate == "" && (!noted.Read || noted.Terminal != m.terminal)
	default:
		r.describeStopped(&b, m, last)
	}
	if !b.Signs.Setback.At.After(r.notes[b.Handle].Dismissed) {
		b.Signs.Setback = builder.Setback{}
	}
	return b
}

func (r *reporter) describeProject(b *builder.Builder, m *member) {
	b.Protocol = m.kind
	if p := projectOf(m.worktree); p.number != "" && m.kind != "task" {
		b.Protocol = p.protocol
	}
	b.WorktreeMissing = m.worktree != "" && !safefile.Exists(filepath.Join(m.worktree, ".git"))
	b.Rebuildable = b.WorktreeMissing && checkpoint.Book{Paths: r.keeper.Paths, Key: b.Handle}.Exists()
	if m.worktree != "" && !b.WorktreeMissing {
		own, err := m.ownStatus(r.listed)
		r.Problems = append(r.Problems, own.slips...)
		// Until there is a file, its folder is awaited.
		r.Files = append(r.Files, cmp.Or(own.path, filepath.Join(m.worktree, "codev", "projects", "*")))
		switch {
		case errors.Is(err, fs.ErrNotExist): // as for a task that follows no protocol
			b.Unsupported = "it has no status.yaml of its own, without which Codev does not recover a builder"
		case err != nil:
			b.Problem = err.Error()
		default:
			b.Phase, b.Gate, b.LastActivity = own.Phase, own.waitingGate(), own.updated
			// Whatever protocol a task follows, Codev resumes none.
			if m.kind != "task" {
				b.Protocol = own.Protocol
			}
			if own.finished() {
				b.Ending = builder.Finished
			}
		}
	}
	if !slices.Contains(revivableProtocols, b.Protocol) {
		b.Unsupported = "Codev cannot resume a builder of the protocol " + b.Protocol
	}
	if b.Agent == "claude" && m.worktree != "" {
		b.ConversationID = resumable(r.env.Home(), m.worktree)
		if b.ConversationID == "" {
			b.ConversationID = r.keeper.Copy(conversationOf(*b, r.env).Key).Latest()
		}
	}
}

func (r *reporter) describeLive(b *builder.Builder, living []liveTerminal, last agent.LastTurn) {
	b.PID = living[0].process.PID
	lastOutput := living[0].started
	log := r.farm.terminalLog(living[0].id)
	if info, err := os.Stat(log); err == nil {
		lastOutput = info.ModTime()
	}
	for _, t := range living {
		b.Processes = append(b.Processes, t.process)
	}
	stallAfter := time.Duration(r.query.Config.StallAfter)
	// Only Claude's conversation is found at little cost. Another's is sought once it matters.
	if last.At.IsZero() && b.Gate == "" && r.query.Now.Sub(lastOutput) > stallAfter {
		last = r.keeper.LastTurn(r.files, searched(r.files, *b, r.env))
		b.LastReply = last.LastReply()
	}
	reported, setback := agent.Observe(last, living[0].started)
	b.Signs.Setback = setback
	if reported == builder.Idle {
		r.Files = append(r.Files, last.File)
	} else if kind, known := agent.BuiltIn(b.Agent); known && reported != "" {
		r.Files = append(r.Files, kind.Traits().StateFiles(r.files, conversationOf(*b, r.env).Place)...)
	}
	if b.Gate != "" {
		reported = builder.Waiting
	} else if b.Ending == builder.Finished {
		reported = builder.Idle
	}
	status, deadline := builder.LiveStatus(reported, lastOutput, r.query.Now, stallAfter)
	if status == builder.Stalled || r.query.Viewed && !r.SamplesAgain(r.query, lastOutput) {
		r.Files = append(r.Files, log)
	}
	// An architect is meant to wait for its user.
	if status == builder.Stalled && b.Role == builder.RoleArchitect {
		status = builder.Idle
	}
	b.Status = status
	b.LastOutput = lastOutput
	r.OutdatedAt(deadline)
}

func (r *reporter) describeStopped(b *builder.Builder, m *member, last agent.LastTurn) {
	if noted := r.notes[b.Handle]; noted.Terminal == m.terminal {
		b.LastError = noted.LastError
		if noted.Stopped && b.Ending == "" {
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
		_, b.Signs.Setback = agent.Observe(last, r.query.Now)
		// Where its transcript does not say, a builder between its gates is meant to be at work.
		if last.At.IsZero() && b.Gate == "" && b.Ending != builder.Finished {
			b.Signs.Setback = builder.Setback{At: b.LastActivity, Cut: true, Restart: b.LastActivity.Before(platform.LifeBegan())}
		}
		b.MidTurn = b.Signs.Setback.Cut
	}
}
