package builder

import (
	"cmp"
	"slices"
	"strings"
)

// Question is all that a builder puts before the user, with the answers that it takes.
type Question struct {
	// Command is what it wants to run.
	Command string `json:"command,omitempty"`
	// File is what it wants to change, and Change the lines that would go and come.
	File   string `json:"file,omitempty"`
	Change string `json:"change,omitempty"`
	// Plan is the Markdown that it wants approved.
	Plan string `json:"plan,omitempty"`
	// Dialog is the question in its terminal's own words, where Muster has no better ones.
	Dialog  string   `json:"dialog,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
	// TakesText is true where it can be answered in the user's own words.
	TakesText bool `json:"takesText,omitempty"`
}

// Choice is one of the answers that a builder offers.
type Choice struct {
	Key    string `json:"key"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
	// Means is "allow" for the choice that agrees this once, and "deny" for the one that refuses.
	Means string `json:"means,omitempty"`
}

// What a choice can mean.
const (
	Allow = "allow"
	Deny  = "deny"
)

// Choice returns the one with a key or a meaning.
func (q Question) Choice(word string) (choice Choice, found bool) {
	word = strings.ToLower(word)
	i := slices.IndexFunc(q.Choices, func(one Choice) bool { return word != "" && (one.Key == word || one.Means == word) })
	if i < 0 {
		return Choice{}, false
	}
	return q.Choices[i], true
}

// Ask is what a source has found a waiting builder to ask.
type Ask struct {
	// Name is the same for as long as the question is. It is empty where the builder's dialog has not been seen.
	Name string
	Kind AttentionKind
	Text string
	// Whole is for the user who looks at this builder. Brief, for a snapshot, is cut short and has no secret.
	Whole, Brief Question
	// Abridged is true where the two differ.
	Abridged bool
}

// Need is an entry of the inbox: a builder that needs the user or, where Incoming is set, a teammate's that waits to be picked up.
type Need struct {
	Ref
	Title     string
	Attention Attention
	Incoming  *Incoming
}

// isIncoming is the kind of a Need that is no builder of the user's yet.
const isIncoming AttentionKind = "incoming"

// urgency puts first those that can do nothing until they are answered.
var urgency = map[AttentionKind]int{
	AsksPermission: 0, AsksQuestion: 0, AtDialog: 0, AtGate: 0, HasError: 1, IsInterrupted: 2, IsStalled: 3,
	FailedChecks: 4, WantsChanges: 4, isIncoming: 5, IsUnread: 6, WasMerged: 7,
}

// Inbox returns all that needs the user, on every machine, by urgency and then by age. Every count and list of those is this one.
func (s Snapshot) Inbox() (needs []Need) {
	for _, list := range [][]Builder{s.Builders, s.Architects} {
		for i := range list {
			if b := &list[i]; b.NeedsUser() {
				needs = append(needs, Need{Ref: b.Ref(), Title: b.Title, Attention: *b.Attention})
			}
		}
	}
	for _, entry := range s.Incoming {
		text := strings.TrimSuffix("From @"+entry.From+": "+OneLine(entry.Note), ": ")
		attention := Attention{ID: entry.Change, Kind: isIncoming, Text: text, Since: entry.At}
		needs = append(needs, Need{Ref: entry.Ref, Title: entry.Title, Attention: attention, Incoming: &entry})
	}
	slices.SortStableFunc(needs, func(a, b Need) int {
		return cmp.Or(urgency[a.Attention.Kind]-urgency[b.Attention.Kind], a.Attention.Since.Compare(b.Attention.Since))
	})
	return needs
}

// Word says in one what a builder with this kind of attention has done.
func (k AttentionKind) Word() string {
	switch k {
	case AsksPermission, AsksQuestion, AtDialog, AtGate:
		return "asks"
	case HasError, FailedChecks:
		return "failed"
	case IsUnread:
		return "replied"
	default:
		return string(k)
	}
}
