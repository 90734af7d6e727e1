package action

import (
	"cmp"
	"fmt"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
)

// Rule says why an action does not apply to a builder.
type Rule func(builder.Builder) error

// Require finds a builder, and returns the first rule's refusal of it.
func Require(snapshot builder.Snapshot, ref builder.Ref, rules ...Rule) error {
	b, err := snapshot.Find(ref)
	err = cmp.Or(Reachable(snapshot.Machine(ref.Machine)), err)
	for _, rule := range rules {
		if err == nil {
			err = rule(b)
		}
	}
	return err
}

// Reachable refuses a machine that is dark.
func Reachable(peer builder.Machine) error {
	if peer.Dark {
		return Refuse(CodeUnreachable, peer.Name+" is unreachable", "%s; nothing was done", peer.Darkness())
	}
	return nil
}

// Local refuses a builder whose files are on another machine.
func Local(b builder.Builder) error {
	if b.Ref().Machine != "" {
		return Refuse(CodeOtherMachine, "it is on "+b.Machine, "the files of %s are on %s; open its terminal, or a shell there",
			b.ID, b.Machine)
	}
	return nil
}

// Readable refuses a builder whose state is unknown.
func Readable(b builder.Builder) error {
	if b.Status == builder.Unknown {
		full := fmt.Sprintf("the state of %s is unknown: %s", b.ID, b.Problem)
		return &Refusal{Code: CodeUnreadable, Brief: "its state is unknown", Full: full, unanswered: b.Unanswered}
	}
	return nil
}

// Running refuses a builder that is not known to run.
func Running(b builder.Builder) error {
	if b.Status == builder.Stopped {
		return Refuse(CodeStopped, "it is stopped", "%s is stopped; `muster start %[1]s` starts it", b.ID)
	}
	return Readable(b)
}

// RunningOrAsleep is Running for an action that wakes a builder.
func RunningOrAsleep(b builder.Builder) error {
	if b.Asleep {
		return nil
	}
	return Running(b)
}

// InTurn reports whether an agent may be at more work. A command that only prints says nothing of that.
func InTurn(b builder.Builder) bool {
	_, builtIn := agent.BuiltIn(b.Agent)
	reports := builtIn && !b.Unreported
	return b.Status == builder.Waiting || reports && (b.Status == builder.Working || b.Status == builder.Stalled)
}

// BetweenTurns refuses a builder whose agent may be reading or writing its files.
func BetweenTurns(b builder.Builder) error {
	if InTurn(b) {
		return Refuse(CodeBusy, "it is in the middle of a turn", "%s is in the middle of a turn; wait for its end, or stop it", b.ID)
	}
	return nil
}

// HasFolder refuses a builder whose worktree is gone, or has lost its repository.
func HasFolder(b builder.Builder) error {
	if b.WorktreeMissing {
		return Refuse(CodeNoWorktree, "its worktree is gone",
			"the worktree of %s, %s, is gone; put it back, run `muster rebuild %[1]s`, or clean it up",
			b.ID, b.WorktreePath)
	}
	if b.Unlinked {
		return Refuse(CodeNoWorktree, "its repository has moved", "git does not work in the worktree of %s: %s", b.ID, b.Problem)
	}
	return nil
}

// Trusted refuses a builder with files of a teammate's that the user has yet to agree to.
func Trusted(b builder.Builder) error {
	if len(b.Untrusted) == 0 {
		return nil
	}
	return Refuse(CodeUntrusted, "review its files first", "%s has a teammate's files that would be loaded or run (%s); "+
		"`muster pickup %[1]s` shows them, and `muster pickup %[1]s --trust` agrees and starts it", b.ID, builder.FewOf(b.Untrusted))
}

// OwnWorktree refuses a builder that has no worktree of its own.
func OwnWorktree(b builder.Builder) error {
	if b.SharedFolder {
		return Refuse(CodeNoWorktree, "no worktree of its own", "%s has no worktree of its own: it works in %s, which is yours",
			b.ID, b.WorktreePath)
	}
	return HasFolder(b)
}

// Hosted refuses a builder whose terminal is the user's own.
func Hosted(b builder.Builder) error {
	if b.InUsersTerminal {
		return Refuse(CodeUnsupported, "it is in your own terminal",
			"%s runs in the terminal that you started it in; look or type it there", b.ID)
	}
	return nil
}

// Lit refuses a workspace that cannot be read.
func Lit(snapshot builder.Snapshot, workspace string) error {
	if dark := snapshot.Plot(workspace).Dark; dark != "" {
		return Refuse(CodeUnreadable, "its folder cannot be read", "%s: %s", workspace, dark)
	}
	return nil
}

// Owned refuses a builder that is a teammate's.
func Owned(b builder.Builder) error {
	if b.HandedOffTo == "" {
		return nil
	}
	why := "owned by @" + b.HandedOffTo + "; use Take Back to resume control"
	return Refuse(CodeHandedOff, why, "%s is %s (`muster takeback %[1]s`)", b.ID, why)
}
