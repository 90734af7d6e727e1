package hosted

import (
	"context"
	"os"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/safefile"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/platform"
)

// A dev server runs under the same supervisor as an agent, for a builder of any
// source. It has a folder and no record, so that it comes back only with its builder.
const devPrefix = "dev0"

func devRecord(b builder.Builder) store.Record {
	return store.Record{
		Key: devPrefix + config.ShortHash(b.Workspace+"\x00"+b.ID), ID: b.ID, Title: "dev server", Workspace: b.Workspace, Architect: b.Architect,
		Dir: b.WorktreePath, Agent: agent.Spec{Name: "the dev server"},
	}
}

// StartDev runs a shell command in a builder's folder, and returns once it has stayed up for a moment.
func (s *Source) StartDev(ctx context.Context, b builder.Builder, command string) error {
	record := devRecord(b)
	if err := safefile.MakeDir(string(s.folder(record.Key))); err != nil {
		return err
	}
	login, err := platform.LoginEnvironment(ctx)
	if err != nil {
		return err
	}
	given, err := s.prepare(record, agent.Launch{Place: agent.Place{Dir: record.Dir, Env: agent.WithoutCaller(login)}, Program: []string{"/bin/sh", "-c", command}})
	if err == nil {
		_, err = s.launch(ctx, record, given) // no work is lost with a dev server that has no scope
	}
	if err == nil {
		_, err = s.confirm(ctx, record, false)
	}
	return err
}

// StopDev ends a builder's dev server, if it has one.
func (s *Source) StopDev(ctx context.Context, b builder.Builder) error {
	record := devRecord(b)
	dir := s.folder(record.Key)
	if current, err := dir.readRun(); err == nil {
		if err := s.end(ctx, record, current); err != nil {
			return err
		}
	}
	return os.RemoveAll(string(dir))
}

// DevWasCut reports whether a builder's dev server was ended from outside, as by a restart, and not by its own fault or by the user.
func (s *Source) DevWasCut(b builder.Builder) bool {
	record := devRecord(b)
	known := s.freshFacts(record)
	ended := s.folder(record.Key).readExit(known.run)
	// A shutdown may reach the server before its supervisor, and a shell adds 128 to the signal that ended it.
	const signalled = 128
	return known.launched && len(known.living) == 0 && known.doubt == nil && !ended.quit &&
		(!ended.known || known.report.ending || ended.status > signalled)
}

// AttachDev returns the command that shows a builder's dev server.
func (s *Source) AttachDev(ctx context.Context, b builder.Builder, callerTmux string) (source.Command, error) {
	b.Handle = devRecord(b).Key
	return s.Attach(ctx, b, callerTmux)
}

// MarkDevServers is a live.Overlay.
func (s *Source) MarkDevServers(_ source.Query, snapshot *builder.Snapshot, _ *live.Triggers) {
	entries, _ := os.ReadDir(s.paths.DevServers())
	if len(entries) == 0 {
		return
	}
	for i, b := range snapshot.Builders {
		if current, err := s.folder(devRecord(b).Key).readRun(); err == nil {
			if living, _ := current.living(); slices.Contains(living, current.Agent) {
				snapshot.Builders[i].Dev = living
				snapshot.Builders[i].DevServer = true
			}
		}
	}
}
