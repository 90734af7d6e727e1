package hosted

import (
	"context"
	"os"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/source"
)

// devPrefix begins the key of each dev server.
const devPrefix = "dev0"

// devJob is a builder's dev server. It has a folder and no record, so that it comes back only with its builder.
func devJob(b builder.Builder) job {
	return job{
		key: devPrefix + config.ShortHash(b.Workspace+"\x00"+b.ID), id: b.ID, title: "dev server",
		workspace: b.Workspace, architect: b.Architect, agent: agent.Spec{Name: "the dev server"},
	}
}

// StartDev implements source.DevServers.
func (s *Source) StartDev(ctx context.Context, b builder.Builder, command string) error {
	server := devJob(b)
	dir := s.folder(server.key)
	if err := safefile.MakeDir(string(dir)); err != nil {
		return err
	}
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return err
	}
	place := agent.Place{Dir: b.WorktreePath, Env: agent.WithoutCaller(login)}
	given, err := s.prepare(server, agent.Launch{Place: place, Program: []string{"/bin/sh", "-c", command}})
	if err != nil {
		return err
	}
	// Its warnings are of scopes, and no work is lost with a dev server.
	if _, err := s.launch(ctx, server, given); err != nil {
		return err
	}
	current, err := dir.readRun()
	if err != nil {
		return err
	}
	moment, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	if stillUp := current.Agent.WaitExit(moment) != nil; stillUp {
		return ctx.Err()
	}
	_, err = s.explainExit(ctx, server, current)
	return err
}

// StopDev implements source.DevServers.
func (s *Source) StopDev(ctx context.Context, b builder.Builder) error {
	server := devJob(b)
	dir := s.folder(server.key)
	if current, err := dir.readRun(); err == nil {
		if err := s.end(ctx, server, current); err != nil {
			return err
		}
	}
	return os.RemoveAll(string(dir))
}

// DevWasCut implements source.DevServers.
func (s *Source) DevWasCut(b builder.Builder) bool {
	dir := s.folder(devJob(b).key)
	current, err := dir.readRun()
	if err != nil {
		return false
	}
	living, doubt := current.living()
	ended := dir.readExit(current)
	if len(living) > 0 || doubt != nil || ended.quit {
		return false
	}
	// A shutdown may reach the server before its supervisor, and a shell adds 128 to the signal that ended it.
	const signalled = 128
	return !ended.known || ended.status > signalled || dir.readReport(agent.Progress{}, current, agent.Traits{}).ending
}

// AttachDev implements source.DevServers.
func (s *Source) AttachDev(ctx context.Context, b builder.Builder, callerTmux string) (source.Command, error) {
	return s.attach(ctx, b.ID, devJob(b).key, callerTmux)
}

// MarkDevServers is a live.Overlay.
func (s *Source) MarkDevServers(_ source.Query, snapshot *builder.Snapshot, _ *watch.Triggers) {
	entries, _ := os.ReadDir(s.paths.DevServers())
	if len(entries) == 0 {
		return
	}
	for i, b := range snapshot.Builders {
		if current, err := s.folder(devJob(b).key).readRun(); err == nil {
			if living, _ := current.living(); slices.Contains(living, current.Agent) {
				snapshot.Builders[i].Dev = living
				snapshot.Builders[i].DevServer = true
			}
		}
	}
}
