package builder

import (
	"cmp"
	"slices"
	"strings"
)

// SmallPrint is what a row in a window says beside its status and its marks, the most telling first.
func (b Builder) SmallPrint() []string {
	facts := []string{b.Gate, b.HandoffWords()}
	// The status of such a row says already that it is handed off.
	if b.HandedOffTo != "" && b.Status == Stopped && b.Handoff != nil {
		facts = []string{b.Handoff.progress()}
	}
	facts = append(facts, b.Agent, b.Phase)
	if b.Detail != nil && b.Detail.Standing != nil && !b.Detail.Standing.Merged {
		facts = append(facts, b.Detail.Standing.Words()...)
	}
	if b.Source != OwnSource {
		facts = append(facts, b.Source)
	}
	switch {
	case b.Dark != "":
	case b.WorktreeMissing:
		facts = slices.Insert(facts, 0, "its worktree is gone")
	case b.Problem != "" || b.LastError != "":
		facts = append(facts, cmp.Or(b.Problem, b.LastError))
	case b.Attention.Is(HasError):
		facts = slices.Insert(facts, 0, b.Attention.Text)
	case b.Background:
		facts = append(facts, "background work")
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

func (h Handoff) progress() string {
	switch h.State {
	case HandoffPickedUp:
		return "picked up"
	case HandoffUnsettled:
		return "unsettled"
	}
	return ""
}

// Mark is the word for how a builder's last turn went, if the user has yet to deal with that.
func (b Builder) Mark() string {
	switch {
	case b.Attention.Is(HasError):
		return "failed"
	case b.Attention.Is(IsInterrupted):
		return "interrupted"
	case b.Unread:
		return "unread"
	}
	return ""
}

// Details words what a builder has beside its status, such as its phase, its held mail and its branch's standing.
func (b Builder) Details() (details []string) {
	if b.Source != OwnSource {
		details = append(details, b.Source)
	}
	if b.OutOfMemory {
		details = append(details, "out of memory")
	}
	if b.Phase != "" {
		details = append(details, b.Phase)
	}
	if b.Gate != "" {
		details = append(details, "awaits "+b.Gate)
	}
	if b.HeldMessages > 0 {
		details = append(details, Count(b.HeldMessages, "held message"))
	}
	if words := strings.Trim(b.HandoffWords(), "()"); words != "" {
		details = append(details, words)
	}
	if mark := b.Mark(); mark != "" {
		details = append(details, mark)
	}
	if b.Background {
		details = append(details, "background work")
	}
	if b.DevServer {
		details = append(details, "dev server")
	}
	if b.Detail != nil {
		details = append(details, b.Detail.Standing.Words()...)
	}
	return details
}
