package codev

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
)

// IDFor implements source.Receiver.
func (s *Source) IDFor(ctx context.Context, workspace, protocol, issue string) string {
	f := s.farm(ctx)
	if !slices.Contains(revivableProtocols, protocol) || issue == "" || leadingNumber(issue) != strings.TrimLeft(issue, "0") ||
		!safefile.Exists(f.database()) ||
		!safefile.Exists(filepath.Join(workspace, "codev")) && !safefile.Exists(filepath.Join(workspace, ".codev")) {
		return ""
	}
	if _, err := f.findAfx(ctx, workspace); err != nil {
		return ""
	}
	return protocol + "-" + leadingNumber(issue)
}

// SpawnOn implements source.Receiver.
func (s *Source) SpawnOn(ctx context.Context, workspace, protocol, issue, branch string) error {
	f := s.farm(ctx)
	tool, err := f.findAfx(ctx, workspace)
	if err == nil {
		_, err = s.wake(ctx, f, tool) // a builder needs no architect to start
	}
	if err != nil {
		return err
	}
	return tool.run(ctx, "spawn", leadingNumber(issue), "--protocol", protocol, "--branch", branch)
}

// Import implements source.Receiver. Codev resumes the newest of Claude's conversations in a worktree.
func (*Source) Import(ctx context.Context, b builder.Builder, turns []agent.Turn) error {
	kind, _ := agent.BuiltIn(b.Agent)
	carrier, carries := kind.(agent.Carrier)
	if !carries || b.Agent != "claude" {
		return errors.New("it is Claude's conversations only that Codev resumes, and this is " + b.Agent)
	}
	login, err := system.LoginEnv(ctx)
	if err != nil {
		return err
	}
	_, err = carrier.Import(ctx, agent.Launch{Place: agent.Place{Dir: b.WorktreePath, Env: login}}, turns)
	return err
}

// AddToThread implements source.Receiver. The thread is the builder's own file, and may have come from anybody.
func (*Source) AddToThread(b builder.Builder, note source.Note) error {
	entry := note.Entry
	root, err := os.OpenRoot(b.WorktreePath)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	name := filepath.Join("codev", "state", filepath.Base(b.WorktreePath)+"_thread.md")
	if _, err := root.Readlink(name); err == nil {
		return errors.New(name + " is a link")
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + entry + "\n")
	return errors.Join(err, file.Close())
}
