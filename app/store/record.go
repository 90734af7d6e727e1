package store

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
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
	Entry
	Role      builder.Role `json:"role"`
	Architect string       `json:"architect"`
	Issue     string       `json:"issue,omitempty"`
	Task      string       `json:"task,omitempty"` // the opening prompt
	Intent    Intent       `json:"intent"`
	// Asleep, with the intent Stopped, has it started again when it is next wanted.
	Asleep bool `json:"asleep,omitempty"`
	// Director is the key of the architect that has spawned it.
	Director string `json:"director,omitempty"`
	// Group is the same for the builders that were given one task.
	Group string `json:"group,omitempty"`

	// Dir is the agent's folder within Top.
	Dir string `json:"dir"`

	Agent agent.Spec `json:"agent"`
	// Conversation is as it stood when the latest run began; the run's report continues it.
	Conversation agent.Progress `json:"conversation"`
	// Active is the last activity before the latest run.
	Active time.Time `json:"active,omitzero"`
	// Revived is when it was last started again, from which the age limit counts too.
	Revived   time.Time `json:"revived,omitzero"`
	LastError string    `json:"lastError,omitempty"`
	// SpawnCut remembers that the intent was Creating when a stop replaced it.
	SpawnCut bool `json:"spawnCut,omitempty"`
	// Cleaned is absent from the records of a release that did not look for secrets inside arguments and prompts.
	Cleaned bool `json:"cleaned,omitempty"`
	// Needs are the variables that took the place of the secrets in such a record, until it has started with them.
	Needs []string `json:"needs,omitempty"`
}

// NewKey returns a key that no record has.
func NewKey() string { return strings.ToLower(rand.Text()[:12]) }

// SpawnUnfinished reports whether its spawn has not recorded its end. Its agent may have started all the same.
func (r Record) SpawnUnfinished() bool { return r.Intent == Creating || r.SpawnCut }

// Place returns where the builder's agent works.
func (r Record) Place() agent.Place {
	return agent.Place{Dir: r.Dir, Workspace: r.Workspace, Env: r.Agent.Settings}
}

func (r Record) valid() bool {
	return r.Key != "" && !strings.ContainsAny(r.Key, "./") && r.ID != "" && r.Workspace != "" && r.Top != "" && len(r.Agent.Program) > 0
}
