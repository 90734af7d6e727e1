package store

import (
	"cmp"
	"crypto/rand"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/tool/git"
)

// Version is the format of the database and of a record.
const Version = 1

// Intent is what the user wants of a builder. It is on disk before the action starts.
type Intent string

// The intents.
const (
	Creating Intent = "creating"
	Running  Intent = "running"
	Stopped  Intent = "stopped"
	Removed  Intent = "removed"
)

// Record is all that is stored of a builder or an architect that Muster hosts.
type Record struct {
	Version int `json:"version"`
	// Key names the builder's folder and tmux session. An id would not do: it can
	// be used again after a cleanup, and tmux rewrites some.
	Key       string       `json:"key"`
	ID        string       `json:"id"`
	Workspace string       `json:"workspace"`
	Role      builder.Role `json:"role"`
	Architect string       `json:"architect"`
	Title     string       `json:"title"`
	Issue     string       `json:"issue,omitempty"`
	Task      string       `json:"task,omitempty"` // the opening prompt
	Intent    Intent       `json:"intent"`
	Created   time.Time    `json:"created"`

	// Top is the worktree or folder that the builder works in, and Dir the agent's folder within it.
	Top string `json:"top"`
	Dir string `json:"dir"`
	// Worktree is set where Top is the builder's own.
	Worktree *git.Worktree `json:"worktree,omitempty"`

	Agent agent.Spec `json:"agent"`
	// Conversation is as it stood when the latest run began; the run's report continues it.
	Conversation agent.Progress `json:"conversation"`
	// Active is the last activity before the latest run.
	Active time.Time `json:"active,omitzero"`
	// Revived is when it was last started again, from which the age limit counts too.
	Revived   time.Time `json:"revived,omitzero"`
	LastError string    `json:"lastError,omitempty"`
	Salvage   *Salvage  `json:"salvage,omitempty"`
	// SpawnCut remembers that the intent was Creating when a stop replaced it.
	SpawnCut bool `json:"spawnCut,omitempty"`
	// Leftover marks an entry of the trash that was a worktree and never a builder.
	Leftover bool `json:"leftover,omitempty"`
	// Cleaned is absent from the records of a release that did not look for secrets inside arguments and prompts.
	Cleaned bool `json:"cleaned,omitempty"`
	// Needs are the variables that took the place of the secrets in such a record, until it has started with them.
	Needs []string `json:"needs,omitempty"`
}

// Salvage is what a cleanup kept.
type Salvage struct {
	At time.Time `json:"at"`
	// Path is the worktree's place in the trash, or empty if the folder was left where it is.
	Path     string       `json:"path,omitempty"`
	Holdings git.Holdings `json:"holdings"`
	// Unfinished is true if the user had not ended the builder before the cleanup.
	Unfinished bool `json:"unfinished,omitempty"`
	// With is the key of the entry for a worktree that the builder's agent had made for itself. A restore brings both back.
	With string `json:"with,omitempty"`
}

// NewKey returns a key that no record has.
func NewKey() string { return strings.ToLower(rand.Text()[:12]) }

// Ref returns the builder's name.
func (r Record) Ref() builder.Ref { return builder.Ref{Workspace: r.Workspace, ID: r.ID} }

// SpawnUnfinished reports whether its spawn has not recorded its end. Its agent may have started all the same.
func (r Record) SpawnUnfinished() bool { return r.Intent == Creating || r.SpawnCut }

// Place returns where the builder's agent works.
func (r Record) Place() agent.Place {
	return agent.Place{Dir: r.Dir, Workspace: r.Workspace, Env: r.Agent.Settings}
}

func (r Record) valid() bool {
	return r.Key != "" && !strings.ContainsAny(r.Key, "./") && r.ID != "" && r.Workspace != "" && r.Top != "" && len(r.Agent.Program) > 0
}

// LeftoverRecord returns the trash's entry for a worktree that is no builder's, and that a restore takes to top.
func LeftoverRecord(workspace, top, title string) Record {
	return Record{
		Key: NewKey(), ID: cmp.Or(builder.Slug(filepath.Base(top)), "leftover"), Workspace: workspace, Role: builder.RoleBuilder,
		Title: title, Intent: Removed, Created: time.Now(), Top: top, Dir: top, Leftover: true,
		Worktree: &git.Worktree{Repository: workspace, Path: top, Branch: git.Branch(top)}, Agent: agent.Spec{Program: []string{"true"}},
	}
}
