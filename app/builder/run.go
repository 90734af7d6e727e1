package builder

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// RunStatus is how a headless run stands.
type RunStatus string

// The statuses of a run.
const (
	RunRunning     RunStatus = "running"
	RunSucceeded   RunStatus = "succeeded"
	RunFailed      RunStatus = "failed"
	RunCancelled   RunStatus = "cancelled"
	RunInterrupted RunStatus = "interrupted"
)

// Mode is what a run may do.
type Mode string

// The modes. The last two run a stored patch instead of a goal.
const (
	ReadOnly Mode = "read-only"
	Propose  Mode = "propose"
	Write    Mode = "write"
	Apply    Mode = "apply-approved-patch"
	Rollback Mode = "rollback-approved-patch"
)

// RunsPatch reports whether the mode runs a stored patch.
func (m Mode) RunsPatch() bool { return m == Apply || m == Rollback }

// Outcome is the finer word for how a run ended.
type Outcome string

// The outcomes. The first four are successes.
const (
	Answered         Outcome = "answered"
	Proposed         Outcome = "proposed"
	Applied          Outcome = "applied"
	RolledBack       Outcome = "rolled-back"
	OutcomeFailed    Outcome = "failed"
	Rejected         Outcome = "rejected"
	ValidationFailed Outcome = "validation-failed"
	AutoRolledBack   Outcome = "auto-rolled-back"
	NoProvider       Outcome = "no-provider"
)

// Status returns the status of a run that ended by itself.
func (o Outcome) Status() RunStatus {
	if slices.Contains([]Outcome{Answered, Proposed, Applied, RolledBack}, o) {
		return RunSucceeded
	}
	return RunFailed
}

// PatchStats are git's count of a patch.
type PatchStats struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

func (s *PatchStats) String() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%s +%d −%d", Count(s.Files, "file"), s.Added, s.Removed)
}

// Run is one headless invocation of an agent, from goal to result.
type Run struct {
	ID         string      `json:"id"`
	Agent      string      `json:"agent"`
	Goal       string      `json:"goal"`
	Mode       Mode        `json:"mode"`
	Status     RunStatus   `json:"status"`
	Outcome    Outcome     `json:"outcome,omitempty"`
	StartedAt  time.Time   `json:"startedAt"`
	Workspace  string      `json:"workspace"`
	DurationMs int64       `json:"durationMs"`
	Steps      int         `json:"steps"`
	Patch      *PatchStats `json:"patch,omitempty"`
	// PatchStored is true where the patch itself is kept. NoPatch says why it is not, if there was one.
	PatchStored bool   `json:"patchStored,omitempty"`
	NoPatch     string `json:"noPatch,omitempty"`
	// FilesChanged is true where the run has left the user's files changed.
	FilesChanged bool `json:"filesChanged,omitempty"`
	// Dir is the folder that it works in. Read it through Folder.
	Dir string `json:"dir,omitempty"`
	// Kept is a folder with what a proposal has made and its patch lacks, such as files that git ignores.
	Kept string `json:"kept,omitempty"`

	// Applied is true while the run's patch is in the user's files, as far as the history knows.
	// Pending marks a proposal that stays until the user applies or discards it. Only the history's own actions fill these in.
	Applied bool `json:"applied,omitempty"`
	Pending bool `json:"pending,omitempty"`
	// Of is the run whose patch this one applies or rolls back. It too is filled in by those.
	Of string `json:"of,omitempty"`
}

// Folder returns the folder that the run works in.
func (r Run) Folder() string { return cmp.Or(r.Dir, r.Workspace) }

// KeptNote says where the rest of a proposal is, or is "".
func (r Run) KeptNote() string {
	if r.Kept == "" {
		return ""
	}
	return "what it has made outside a patch stays in " + r.Kept + " until you discard the run"
}

// Word is the run's outcome if it ended by itself, and else its status.
func (r Run) Word() string { return cmp.Or(string(r.Outcome), string(r.Status)) }

// Duration words how long the run took.
func (r Run) Duration() string {
	took := time.Duration(r.DurationMs) * time.Millisecond
	if took < 10*time.Second {
		return fmt.Sprintf("%.1fs", took.Seconds())
	}
	return took.Round(time.Second).String()
}

// Warning is what the user must know of a run that did not succeed, or "".
func (r Run) Warning() string {
	if r.FilesChanged && r.Status != RunSucceeded && r.Status != RunRunning {
		return "It did not succeed, but has left files changed."
	}
	return ""
}
