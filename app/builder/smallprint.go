package builder

import (
	"cmp"
	"slices"
	"strings"
)

// Names returns what a row calls the builder, and what follows that. An id that was made from the title would only crowd that out.
func (b Builder) Names() (name, title string) {
	if slug := Slug(b.Title); slug != "" && b.ID == slug && strings.Contains(slug, "-") {
		return OneLine(b.Title), ""
	}
	return OneLine(b.ID), OneLine(b.Title)
}

// SmallPrint is what a row in a window says beside its status and its marks, the most telling first.
func (b Builder) SmallPrint() []string {
	if b.Dark == "" && b.Attention.Is(HasError, AsksPermission, AsksQuestion, AtDialog) {
		return append([]string{b.Attention.Text}, b.Facts()...)
	}
	return b.Facts()
}

// Facts are the small print but for why it needs the user.
func (b Builder) Facts() []string {
	facts := []string{b.Gate, b.HandoffWords()}
	// The status of such a row says already that it is handed off.
	if b.HandedOffTo != "" && b.Status == Stopped && b.Handoff != nil {
		facts = []string{b.Handoff.progress()}
	}
	if b.DevFailure != "" {
		facts = append(facts, b.DevFailure)
	}
	facts = append(facts, b.Detail.words()...)
	facts = append(facts, b.Agent, b.Phase)
	if b.Group != "" {
		facts = append(facts, "in a group")
	}
	if b.Detail != nil && b.Detail.Standing != nil && !b.Detail.Standing.Merged {
		facts = append(facts, b.Detail.Standing.Words()...)
	}
	switch {
	case b.RunsIn != "":
		facts = append(facts, "in "+b.RunsIn)
	case b.Source != OwnSource:
		facts = append(facts, b.Source)
	}
	if !b.ContinuesAt.IsZero() {
		facts = slices.Insert(facts, 0, "continues at "+Clock(b.ContinuesAt, b.LastActivity))
	}
	if b.Moving {
		facts = slices.Insert(facts, 0, "moves into Muster after this turn")
	}
	switch {
	case b.Dark != "":
	case b.WorktreeMissing:
		facts = slices.Insert(facts, 0, "its worktree is gone")
	case b.Problem != "" || b.LastError != "":
		facts = append(facts, cmp.Or(b.Problem, b.LastError))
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
	if b.DevFailure != "" {
		details = append(details, b.DevFailure)
	}
	if b.Detail != nil {
		details = slices.Concat(details, b.Detail.Standing.Words(), b.Detail.words())
		for _, port := range b.Detail.Listening {
			details = append(details, Address(port))
		}
	}
	return details
}
