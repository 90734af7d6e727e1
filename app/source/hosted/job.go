package hosted

import (
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
)

// job is what runs under a supervisor: a builder's agent, or its dev server.
type job struct {
	// key names its folder and its tmux session.
	key                  string
	id, title            string
	workspace, architect string
	agent                agent.Spec
	// portsOf is the handle of the builder whose ports it gets. An architect works in the user's own folder, and gets none.
	portsOf string
	// instructions are added to its agent's own.
	instructions string
}

func jobOf(record store.Record) job {
	j := job{
		key: record.Key, id: record.ID, title: record.Title,
		workspace: record.Workspace, architect: record.Architect, agent: record.Agent,
	}
	if record.Role == builder.RoleArchitect {
		j.instructions = agent.Skill
	} else {
		j.portsOf = record.Key
	}
	return j
}
