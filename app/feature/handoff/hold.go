package handoff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/handoff/loaded"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/tool/git"
)

// hold keeps every agent out of a worktree until the user has trusted its files. It is none while Files is empty.
type hold struct {
	// Files would be loaded or run, and differ from those of Base, the user's own commit.
	Files []string `json:"files"`
	Base  string   `json:"base,omitempty"`
	// Offer is the handoff whose note and conversation the agent is yet to get. A take-back has none.
	Offer *Record `json:"offer,omitempty"`
	// Prompt is what the user added to that, and InCodev is true where Codev would have hosted the builder.
	Prompt  string `json:"prompt,omitempty"`
	InCodev bool   `json:"inCodev,omitempty"`
	// Ignored are the earlier worktrees, in the trash, whose ignored files are yet to move in.
	Ignored []string `json:"ignored,omitempty"`
}

func (h hold) holds() bool { return len(h.Files) > 0 }

// holdOf returns the hold of a builder's worktree. One that is damaged, or lost with git's folder at a new clone, still holds.
// The ownership may be none.
func (t ownership) holdOf(top string) hold {
	h, isMarked := hold{}, false
	if file, err := git.UntrustedFile(top); err == nil && top != "" {
		h, err = safefile.ReadJSON[hold](file)
		isMarked = !errors.Is(err, fs.ErrNotExist)
	}
	if h.holds() || !isMarked && !t.Untrusted {
		return h
	}
	h = hold{Files: []string{"(the list of files is lost; read its diff)"}}
	if t.Record.State == builder.HandoffPickedUp {
		h.Offer = &t.Record
	}
	return h
}

func (h hold) put(ctx context.Context, repository, top, branch string) error {
	if !h.holds() {
		return nil
	}
	file, err := git.UntrustedFile(top)
	if err != nil {
		return err
	}
	if err := git.MarkBranch(ctx, repository, branch, true); err != nil {
		return err
	}
	return safefile.WriteJSON(file, h)
}

func liftHold(ctx context.Context, repository, top, branch string) error {
	file, err := git.UntrustedFile(top)
	if err != nil {
		return err
	}
	if err := git.MarkBranch(ctx, repository, branch, false); err != nil {
		return err
	}
	return safefile.RemoveAll(file)
}

// inspection is work that is about to enter a workspace.
type inspection struct {
	ownership ownership
	origin    remote
	record    Record
	arrival   arrival
	// command is what would be started there, where that is known, and inCodev is true if Codev would set the worktree up.
	command []string
	inCodev bool
}

// hold compares the work with the user's own base. It fails where git itself would run some of the work while unpacking it.
func (in inspection) hold(ctx context.Context) (h hold, err error) {
	h.Base = git.OwnBase(ctx, in.ownership.Workspace, in.record.Base)
	comparison, err := in.compare(ctx, h.Base)
	if err != nil {
		return h, err
	}
	programs, err := git.ProgramsOf(ctx, in.ownership.Workspace)
	if err != nil {
		return h, err
	}
	switch unasked, err := comparison.Named(programs.Unasked); {
	case err != nil:
		return h, err
	case len(unasked) > 0:
		return h, fmt.Errorf("your settings have git use %s in order to check files out, and the work changes that; "+
			"read it with `git show %s`, and add --trust if you agree", builder.FewOf(unasked), in.arrival.commit())
	}
	settings, err := project.Load(in.ownership.Workspace)
	if err != nil {
		return h, err
	}
	commands := slices.Concat(in.command, programs.Others, settings.Setup, settings.Teardown,
		ownScripts(ctx, in.ownership.Workspace, programs.Hooks))
	h.Files, err = comparison.Loaded(loaded.Loaders{Commands: commands, Folder: programs.HooksPath, Setup: in.inCodev &&
		len(settings.Setup) > 0})
	return h, err
}

func (in inspection) compare(ctx context.Context, base string) (c loaded.Comparison, err error) {
	repository := in.origin.Repository
	c.Read = func(objects []string) (map[string]string, error) {
		return git.ReadObjects(ctx, repository, objects, loaded.MaxText)
	}
	c.Own = []git.Tree{{}}
	if base != "" {
		if c.Own[0], err = git.ReadTree(ctx, repository, base); err != nil {
			return c, err
		}
	}
	// What the user sent, or has trusted, is their own too, for as long as git keeps it.
	if in.ownership.Work != "" && !in.ownership.Untrusted {
		if sent, err := git.OpenPacked(ctx, repository, in.ownership.Work); err == nil {
			trees, _ := sent.Trees(ctx, repository)
			c.Own = append(c.Own, trees...)
		}
	}
	if in.arrival.work != nil {
		if c.Arriving, err = in.arrival.work.Trees(ctx, repository); err != nil {
			return c, err
		}
	}
	if in.arrival.pushed != "" {
		pushed, err := git.ReadTree(ctx, repository, in.arrival.pushed)
		c.Arriving = append(c.Arriving, pushed)
		return c, err
	}
	return c, nil
}

// ownScripts returns the user's hooks and the agents' settings that no commit has. They may run files of whatever worktree they are in.
func ownScripts(ctx context.Context, workspace, hooks string) (texts []string) {
	paths := agent.OwnSettings(workspace, system.Env(ctx))
	entries, _ := os.ReadDir(hooks) // there may be none
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".sample") {
			paths = append(paths, filepath.Join(hooks, entry.Name()))
		}
	}
	for _, path := range paths {
		if text, _, _ := agent.ReadFrom(path, 0, loaded.MaxText); !strings.ContainsRune(text, 0) {
			texts = append(texts, text)
		}
	}
	return texts
}
