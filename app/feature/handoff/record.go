// Package handoff passes a builder between teammates who share only a git remote. One record there says who owns
// it, and every change of owner is a compare-and-swap push of that record.
package handoff

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/tool/git"
)

// Version is the format of a record, and of the work that it names.
const Version = 1

const (
	recordRefs, workRefs = "refs/muster/handoffs/", "refs/muster/work/"
	recordFile           = "handoff.json"
	conversationFile     = "conversation.json"

	maxRecord       = 64 << 10
	maxConversation = 32 << 20
	// MaxNote and maxTask are in bytes.
	MaxNote = 4 << 10
	maxTask = 16 << 10
)

// Record is a builder's owner, and what another needs to take it up. Anyone who can push can write one.
type Record struct {
	Version int `json:"version"`
	// Nonce makes each record a new commit: git takes the push of an identical one for a success, whatever the lease.
	Nonce string `json:"nonce"`
	// Seq rises with each change, so that an answer that was slow in coming undoes nothing.
	Seq int `json:"seq"`
	// State is offered, picked-up, taken-back or closed. In each, To is the owner.
	State builder.HandoffState `json:"state"`
	From  string               `json:"from"`
	To    string               `json:"to"`
	// Holder tells which of the owner's machines has the builder. It is empty while that is on offer.
	Holder string    `json:"holder,omitempty"`
	Note   string    `json:"note,omitempty"`
	Time   time.Time `json:"time"`

	Builder string `json:"builder"`
	Title   string `json:"title,omitempty"`
	Task    string `json:"task,omitempty"`
	Issue   string `json:"issue,omitempty"`
	// Protocol is Codev's, for a builder of Codev's.
	Protocol string `json:"protocol,omitempty"`
	Agent    string `json:"agent"`
	// Command is set where Agent is not one that every Muster knows.
	Command []string `json:"command,omitempty"`

	Branch string `json:"branch"`
	Base   string `json:"base,omitempty"`
	Commit string `json:"commit"`
	// Work is the packed worktree. It is named as text: as a parent, it would be fetched with the record.
	Work string `json:"work"`
	// Pushed is where the remote had Branch at the time, so that what is pushed later can be told from it.
	Pushed string `json:"pushed,omitempty"`
	// Landed says that the base had Commit already, so that finding it there closes nothing.
	Landed       bool `json:"landed,omitempty"`
	Conversation bool `json:"conversation,omitempty"`
}

// parseRecord reads somebody else's record, and refuses one with a field that could be taken for a path or a flag.
func parseRecord(content []byte) (r Record, err error) {
	var header struct{ Version int }
	if json.Unmarshal(content, &header) == nil && header.Version > Version {
		return r, fmt.Errorf("it has version %d, and this Muster knows %d; upgrade Muster", header.Version, Version)
	}
	if err := json.Unmarshal(content, &r); err != nil || r.Version != Version {
		return Record{}, errors.New("it is malformed; ask its sender to hand off again")
	}
	var fromErr, toErr error
	r.From, fromErr = Name(r.From)
	r.To, toErr = Name(r.To)
	if err := cmp.Or(fromErr, toErr, builder.CheckID(r.Builder), git.CheckBranchName(r.Branch), r.checkRest()); err != nil {
		return Record{}, fmt.Errorf("it is malformed: %w", err)
	}
	r.Title = builder.Shorten(builder.OneLine(r.Title), 200)
	r.Note = builder.Printable(r.Note)
	r.Task = builder.Printable(r.Task)
	return r, nil
}

func (r Record) checkRest() error {
	states := []builder.HandoffState{builder.HandoffOffered, builder.HandoffPickedUp, builder.HandoffTakenBack, builder.HandoffClosed}
	for field, good := range map[string]bool{
		"state": slices.Contains(states, r.State), "nonce": isKey(r.Nonce), "seq": r.Seq > 0 && r.Seq < math.MaxInt32,
		"note": len(r.Note) <= MaxNote, "task": len(r.Task) <= maxTask, "agent": builder.CheckID(r.Agent) == nil,
		"commit": git.IsCommitID(r.Commit), "work": git.IsCommitID(r.Work), "pushed": r.Pushed == "" || git.IsCommitID(r.Pushed),
		"base": r.Base == "" || git.CheckBranchName(r.Base) == nil, "protocol": r.Protocol == "" || isKey(r.Protocol),
		"issue":   r.Issue == "" || builder.CheckID(r.Issue) == nil,
		"command": !strings.ContainsRune(strings.Join(r.Command, ""), 0) && (len(r.Command) == 0 || !strings.HasPrefix(r.Command[0], "-")),
	} {
		if !good {
			return fmt.Errorf("its %s is not valid", field)
		}
	}
	return nil
}

func isKey(text string) bool {
	return text != "" && len(text) <= 64 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// Name gives a person's name its one spelling: in lower case, and with no @.
func Name(given string) (string, error) {
	name := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(given), "@"))
	if builder.CheckID(name) != nil {
		return "", fmt.Errorf("%q is not a user's name, such as @bob", builder.Shorten(given, 80))
	}
	return name, nil
}

// next returns the record after a change of its state.
func (r Record) next(state builder.HandoffState, holder string) Record {
	r.Version = Version
	r.Nonce = store.NewKey()
	r.Seq++
	r.State = state
	r.Holder = holder
	r.Time = time.Now().UTC().Truncate(time.Second)
	return r
}

// whoHasIt words a record for somebody who thought otherwise.
func (r Record) whoHasIt() string {
	return fmt.Sprintf(map[builder.HandoffState]string{
		builder.HandoffOffered: "it is handed off to @%s", builder.HandoffPickedUp: "@%s has picked it up",
		builder.HandoffTakenBack: "@%s has taken it back", builder.HandoffClosed: "@%s has finished with it",
	}[r.State], r.To)
}

// threadEntry is the note as the builder's thread keeps it.
func (r Record) threadEntry() string {
	return builder.Incoming{From: r.From, Note: r.Note}.ThreadEntry()
}
