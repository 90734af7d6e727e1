package hosted

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
)

// remember puts a spawn's agent in its record with no secret, and returns the secrets by the variables that stand for them.
func (s *Source) remember(ctx context.Context, record *store.Record, spawn source.Spawn) (agent.Secrets, error) {
	state, err := s.store.Read(ctx)
	if err != nil {
		return nil, err
	}
	var others []agent.Spec
	for _, other := range state.Records {
		if other.Key != record.Key {
			others = append(others, other.Agent)
		}
	}
	var secrets agent.Secrets
	record.Agent, secrets = spawn.Agent.Remember(spawn.Env, spawn.Keep, others...)

	inTexts := maps.Clone(secrets)
	inTexts.Add(agent.SecretsIn(spawn.Arguments.Prompt)...)
	redact := inTexts.Redactor()
	record.Title = redact(record.Title)
	record.Task = redact(record.Task)
	record.Cleaned = true
	return secrets, nil
}

// unmetNeeds names the secrets of a command that a revive would not find in the login shell.
func unmetNeeds(ctx context.Context, spec agent.Spec, secrets agent.Secrets) (warnings []string) {
	if len(spec.Needs()) == 0 {
		return nil
	}
	login, _ := system.LoginEnv(ctx) // with no answer, every one is named
	for _, name := range slices.Sorted(slices.Values(spec.Needs())) {
		if login[name] != secrets[name] {
			warnings = append(warnings, fmt.Sprintf("the command holds a secret, which is not stored (%s); "+
				"to come back after a restart it needs %s exported in your shell's start-up file", spec.Where(name), name))
		}
	}
	return warnings
}
