package codev

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store/keep"
	"github.com/muster-app/muster/platform"
)

// conversationOf returns a builder's conversation, as far as that is known without a search.
func conversationOf(b builder.Builder, env platform.Environment) keep.Conversation {
	spec := agent.Spec{Name: b.Agent, BuiltIn: true}
	return keep.Conversation{
		Key: b.Copies, Agent: spec.Agent(), ID: b.ConversationID,
		Place: agent.Place{Dir: b.WorktreePath, Workspace: b.Workspace, Env: env},
	}
}

// searched is conversationOf for every agent: the worktree is the builder's alone, so its newest conversation is the builder's.
func searched(files *agent.Files, b builder.Builder, env platform.Environment) keep.Conversation {
	conversation := conversationOf(b, env)
	if conversation.ID != "" || b.SharedFolder {
		return conversation
	}
	if recent := agent.Recent(conversation.Agent, files, conversation.Place, time.Time{}); len(recent) > 0 {
		conversation.ID = recent[0].ID
	}
	return conversation
}

// Conversation implements source.Source.
func (s *Source) Conversation(ctx context.Context, b builder.Builder) (keep.Conversation, error) {
	files := agent.NewFiles()
	defer files.Close()
	conversation := searched(files, b, system.Env(ctx))
	if conversation.ID == "" && !b.SharedFolder {
		conversation.ID = s.keeper.Copy(conversation.Key).Latest()
	}
	return conversation, nil
}

// Keep implements source.Source.
func (s *Source) Keep(ctx context.Context, b builder.Builder) error {
	conversation, err := s.Conversation(ctx, b)
	if err != nil {
		return err
	}
	return s.keeper.Update(ctx, conversation)
}

// Dismiss implements source.Source.
func (s *Source) Dismiss(ctx context.Context, b builder.Builder) error {
	m, err := s.farm(ctx).find(ctx, b.Handle)
	if err != nil {
		return err
	}
	noted, _ := s.notes.Get(b.Handle) // most have none
	if noted.Terminal != m.terminal {
		noted = note{Terminal: m.terminal}
	}
	noted.Dismissed = time.Now()
	return s.notes.Put(b.Handle, noted)
}

// readyResume puts a lost transcript back, and fails if another agent is in the conversation.
func (s *Source) readyResume(ctx context.Context, b builder.Builder, census *agent.Census) (notes []string, err error) {
	conversation := conversationOf(b, system.Env(ctx))
	if err := agent.Alone(ctx, census, b.Agent, conversation.Place, conversation.ID, time.Now()); err != nil {
		return nil, err
	}
	return s.keeper.PutBack(ctx, conversation, agent.Launch{Place: conversation.Place})
}

// resumable returns the conversation that Codev would resume: the newest of Claude's in the worktree.
func resumable(home, worktree string) string {
	// Codev's own spelling of the folder, which differs from Claude's for some characters.
	dir := filepath.Join(home, ".claude", "projects", strings.NewReplacer("/", "-", ".", "-").Replace(worktree))
	entries, _ := os.ReadDir(dir)
	var transcripts []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".jsonl") {
			transcripts = append(transcripts, info)
		}
	}
	if len(transcripts) == 0 {
		return ""
	}
	newest := slices.MaxFunc(transcripts, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return strings.TrimSuffix(newest.Name(), ".jsonl")
}
