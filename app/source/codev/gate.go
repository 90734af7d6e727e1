package codev

import (
	"context"
	"fmt"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// Approve approves the gate that a builder waits at, in its own worktree: from the root, porch may pick an inherited project.
func (s *Source) Approve(ctx context.Context, b builder.Builder) error {
	m, tool, err := s.memberAndAfx(ctx, b)
	if err != nil {
		return err
	}
	own, err := m.ownStatus(loadListings(s.paths))
	if err != nil {
		return err
	}
	// Both come from a file that the agent writes.
	if err := builder.CheckID(b.Gate); err != nil || builder.CheckID(own.ID) != nil {
		return fmt.Errorf("%s names a project or a gate that porch would misread; repair it", own.path)
	}
	if tool.program, err = platform.FindProgram("porch", tool.env["PATH"], m.workspace); err != nil {
		return err
	}
	tool.dir = m.worktree
	return tool.run(ctx, "approve", own.ID, b.Gate, "--a-human-explicitly-approved-this")
}

// Setup has Codev apply its links and post-spawn commands to a builder's worktree again.
func (s *Source) Setup(ctx context.Context, b builder.Builder) error {
	m, tool, err := s.memberAndAfx(ctx, b)
	if err != nil {
		return err
	}
	return tool.run(ctx, "setup", m.id)
}

func (s *Source) memberAndAfx(ctx context.Context, b builder.Builder) (*member, afx, error) {
	f := s.farm(ctx)
	m, err := f.find(ctx, b.Handle)
	if err != nil {
		return nil, afx{}, err
	}
	tool, err := f.findAfx(ctx, m.workspace)
	return m, tool, err
}
