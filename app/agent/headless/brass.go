package headless

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

type brass struct {
	// applied counts the patches that have been applied, less those that have been undone.
	applied int
}

func (*brass) Command(job Job) ([]string, platform.Environment) {
	// The mode is always given, or the workspace's own settings would choose it. Nobody can answer a
	// question, so the user's choice of a mode that writes is the approval.
	what := map[builder.Mode][]string{
		builder.ReadOnly: {"--mode", "read-only", "--no-input"}, builder.Propose: {"--mode", "propose", "--no-input"},
		builder.Write: {"--mode", "write", "--yes"},
		builder.Apply: {"--apply-patch-file", job.PatchFile, "--yes"}, builder.Rollback: {"--rollback-patch-file", job.PatchFile, "--yes"},
	}[job.Mode]
	// Below a repository's root, git would pass over the patch's files, and Brass would call it applied.
	env := platform.Environment{"GIT_CEILING_DIRECTORIES": filepath.Dir(job.Dir)}
	return slices.Concat([]string{"--protocol-json", "--protocol-full-patches", "--cwd", job.Dir}, what, []string{"--", job.Goal}), env
}

// IsCut reports whether Brass has cut a patch short. Such a one applies halfway, and writes its mark into a file.
func IsCut(patch string) bool {
	rest, counted := strings.CutSuffix(strings.TrimSpace(patch), " chars")
	return counted && strings.HasSuffix(strings.TrimRight(rest, "0123456789"), "… truncated ")
}

type brassError struct {
	Tag                          Text `json:"_tag"`
	Cause, Reason, Message, Path Text
	Timeout                      int `json:"timeoutMs"`
}

func (e brassError) String() string {
	cause := string(cmp.Or(e.Cause, e.Reason, e.Message, e.Path))
	if e.Timeout > 0 {
		cause = fmt.Sprintf("no result within %d ms", e.Timeout)
	}
	return strings.TrimSuffix(string(e.Tag)+": "+cause, ": ")
}

type brassObservation struct {
	Type, Path, Summary Text
	Patch               string
	Command             []Text
	ExitCode            int
	Automatic           bool
	Error               brassError
}

type brassLine struct {
	Protocol, Type Text
	Version        int
	Event          struct {
		Type        Text
		Step        int
		Observation brassObservation
	}
	State brassState
}

type brassState struct {
	Goal         struct{ LLMAvailable *bool }
	Phase        Text
	Steps        int
	Observations []brassObservation
	Errors       []brassError
}

func (b *brass) Read(line []byte, r *Report) {
	switch l, _ := Decode[brassLine](line); {
	case l.Protocol != "brass-agent":
	case l.Version != 1:
		r.Fail(fmt.Sprintf("brass-agent speaks version %d of its protocol, and this Muster knows 1; upgrade Muster", l.Version))
	case l.Type == "event" && l.Event.Type == "agent.observation.recorded":
		seen := l.Event.Observation
		command := make([]string, len(seen.Command))
		for i, word := range seen.Command {
			command[i] = string(word)
		}
		r.AddStep(Step{
			Action:  string(seen.Type),
			Path:    string(seen.Path),
			Command: strings.Join(command, " "),
			Failed:  seen.ExitCode != 0 || seen.Type == "agent.error",
		})
		r.StepCount = max(r.StepCount, l.Event.Step)
		// Followed as they come: after a cancel there is no final state, and what was applied stays.
		b.follow(seen, r)
	case l.Type == "final-state":
		b.applied = 0
		r.StepCount = l.State.Steps
		for _, seen := range l.State.Observations {
			b.follow(seen, r)
		}
		for _, fault := range l.State.Errors {
			r.Fail(fault.String())
		}
		r.Outcome = l.State.outcome()
		r.Fail(map[builder.Outcome]string{
			builder.NoProvider: "Brass has no model provider, so there is no answer. " +
				"Set BRASS_LLM_PROVIDER and its key in your shell's start-up file.",
			builder.ValidationFailed: "The patch is applied, but the tests fail.",
			builder.AutoRolledBack:   "The tests failed, so Brass undid its patch.",
		}[r.Outcome])
	}
}

func (b *brass) follow(seen brassObservation, r *Report) {
	switch seen.Type {
	case "patch.applied":
		b.applied++
	case "patch.rolledBack":
		b.applied--
	case "agent.done":
		r.SetAnswer(string(seen.Summary))
	}
	r.Changed = b.applied != 0
	if strings.HasPrefix(string(seen.Type), "patch.") && seen.Patch != "" {
		r.Patch = seen.Patch
	}
}

// outcome is the true one. Most failures end in the phase "done", with exit 0.
func (s brassState) outcome() builder.Outcome {
	if s.Phase != "done" {
		return builder.OutcomeFailed
	}
	outcome := builder.Answered
	if s.Goal.LLMAvailable != nil && !*s.Goal.LLMAvailable {
		outcome = builder.NoProvider
	}
	var before brassObservation
	for _, seen := range s.Observations {
		if seen.Type == "agent.done" && before.Type == "agent.error" {
			outcome := builder.OutcomeFailed
			if before.Error.Tag == "ApprovalRejected" || before.Error.Tag == "PermissionDenied" {
				outcome = builder.Rejected
			}
			return outcome
		}
		outcome = seen.after(outcome)
		before = seen
	}
	return outcome
}

func (seen brassObservation) after(outcome builder.Outcome) builder.Outcome {
	switch {
	case seen.Type == "patch.rolledBack" && seen.Automatic:
		return builder.AutoRolledBack
	case seen.Type == "patch.rolledBack":
		return builder.RolledBack
	case seen.Type == "patch.applied":
		return builder.Applied
	case seen.Type == "shell.result" && seen.ExitCode != 0 && outcome == builder.Applied:
		return builder.ValidationFailed
	case seen.Type == "patch.proposed" && (outcome == builder.Answered || outcome == builder.NoProvider):
		return builder.Proposed
	}
	return outcome
}
