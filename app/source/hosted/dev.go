package hosted

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/base/watch"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/live"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/tool/tmux"
)

// devPrefix begins the key of each dev server.
const devPrefix = "dev0"

// devJob is a builder's dev server. It has a folder and no record, so that it comes back only with its builder.
func devJob(b builder.Builder) job {
	return job{
		key: devPrefix + config.ShortHash(b.Workspace+"\x00"+b.ID), id: b.ID, title: "dev server",
		workspace: b.Workspace, architect: b.Architect, agent: agent.Spec{Name: "the dev server"}, portsOf: b.Handle,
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
	given, err := s.prepare(ctx, server, agent.Launch{Place: place, Program: []string{"/bin/sh", "-c", command}})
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
	if err != nil {
		// The caller has the cause, so the row need not show it.
		_ = os.RemoveAll(string(dir))
		return errors.New(agent.SecretsOf(login).Redact(err.Error()))
	}
	return nil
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
	return err == nil && wasCut(dir, current)
}

func wasCut(dir folder, current run) bool {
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
func (s *Source) MarkDevServers(ctx context.Context, _ source.Query, snapshot *builder.Snapshot, wake *watch.Triggers) live.Mark {
	entries, _ := os.ReadDir(s.paths.DevServers())
	if len(entries) == 0 {
		return nil
	}
	for i := range snapshot.Builders {
		s.markDevServer(ctx, &snapshot.Builders[i], wake)
	}
	return func(ctx context.Context, b *builder.Builder) { s.markDevServer(ctx, b, &watch.Triggers{}) }
}

func (s *Source) markDevServer(ctx context.Context, b *builder.Builder, wake *watch.Triggers) {
	key := devJob(*b).key
	dir := s.folder(key)
	current, err := dir.readRun()
	if err != nil {
		return
	}
	b.Dev, _ = current.living()
	b.DevServer = slices.Contains(b.Dev, current.Agent)
	if status := dir.readExit(current).status; len(b.Dev) == 0 && status != 0 && !wasCut(dir, current) {
		failure := fmt.Sprintf("its dev server ended with status %d: %s", status, s.devCause(ctx, key, current, wake))
		b.DevFailure = strings.TrimSuffix(failure, ": ")
	}
}

// devCause returns why a dev server has failed. Its dead pane is read once, since that starts tmux.
func (s *Source) devCause(ctx context.Context, key string, current run, wake *watch.Triggers) string {
	file := s.folder(key).exitFile(current.Token) + ".cause"
	if known, err := os.ReadFile(file); err == nil {
		return string(known)
	}
	panes, err := s.tmux.Panes(ctx)
	// After a restart, another session's pane may have its number.
	i := slices.IndexFunc(panes, func(pane tmux.Pane) bool { return pane.ID == current.Pane && pane.Session == key })
	cause := ""
	switch {
	case err != nil && !errors.Is(err, tmux.ErrNoServer), i >= 0 && !panes[i].Dead:
		wake.Deadline = builder.Sooner(wake.Deadline, time.Now().Add(settleTime))
		return ""
	case i >= 0:
		screen, _ := s.tmux.Screen(ctx, current.Pane, causeWithin)
		cause = agent.Brief(causeOn(screen), 300)
	}
	_ = os.WriteFile(file, []byte(cause), 0o600) // or it is read again
	return cause
}
