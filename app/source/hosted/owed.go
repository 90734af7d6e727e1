package hosted

import (
	"os"
	"slices"
	"time"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/store"
)

// sentFile's time is when the agent was last given a message that begins a turn.
func (f folder) sentFile() string { return f.file("sent") }

func (f folder) noteSent() {
	_ = os.WriteFile(f.sentFile(), []byte("\n"), 0o600) // a message needs no disk
}

// owedUntil returns how long an agent that says it is idle is still taken to owe the answer to its last message. Between the
// message and its turn it is idle too, as it is between two turns. Its transcript tells, and the time is for one that does not.
func (r *liveReport) owedUntil(record store.Record, known facts) time.Time {
	const enoughSteps = 100
	dir := r.source.folder(record.Key)
	info, err := os.Stat(dir.sentFile())
	if err != nil || info.ModTime().Before(record.Revived) {
		return time.Time{}
	}
	sent := info.ModTime().Truncate(time.Millisecond)
	steps, more := r.source.keeper.Steps(r.files, known.conversation(record), enoughSteps)
	begun := slices.ContainsFunc(steps, func(step agent.Step) bool { return step.FromUser && !step.At.Before(sent) }) ||
		more && len(steps) > 0 && steps[0].At.After(sent)
	if begun && (!known.last.Unfinished || known.last.Aborted) {
		return time.Time{}
	}
	r.Files = append(r.Files, known.last.File)
	return later(sent, known.report.written).Add(dueFor)
}
