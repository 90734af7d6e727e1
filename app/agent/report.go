package agent

import (
	"strings"

	"github.com/muster-app/muster/app/builder"
)

// ReportVariable names the file to which an agent's hooks append one line for
// each event: "working|waiting|idle [CONVERSATION]". tmux appends "title TEXT",
// and the supervisor "ending" when it is told to end.
const ReportVariable = "MUSTER_REPORT"

// ReadLine is what Muster appends to the report once the user has seen a finished turn.
const ReadLine = "read\n"

// Event is one thing that an agent said of itself. Either part may be empty.
type Event struct {
	State        builder.Status
	Conversation string
	// Home says that it shows no conversation, which it also does on its way to one.
	Home bool
}

// Progress is what is known of an agent's conversation.
type Progress struct {
	Conversation string `json:"id,omitempty"`
	// State is what the agent last reported.
	State builder.Status `json:"state,omitempty"`
	// Used is true once something has been said in the conversation.
	Used bool `json:"used,omitempty"`
	// Heard is true once the agent has reported, so that Used can be believed.
	Heard bool `json:"heard,omitempty"`
	// Unread is true from the end of a turn until the user acts on it.
	Unread bool `json:"unread,omitempty"`
	// Spoke is true once this run of the agent has reported, so that State is its own.
	Spoke bool `json:"-"`
	// Up is true once this run is in its conversation, and can be given a message.
	Up bool `json:"-"`
}

// Blank reports whether the conversation is known to be empty, so that starting anew loses nothing.
func (p Progress) Blank() bool { return p.Heard && !p.Used }

// MidTurn reports whether the agent's last turn was unfinished.
func (p Progress) MidTurn() bool { return p.State == builder.Working || p.State == builder.Waiting }

// validID admits only what is safe as a file name and as an argument.
func validID(id string) bool {
	return id != "" && len(id) <= 128 && id[0] != '-' &&
		!strings.ContainsFunc(id, func(r rune) bool { return !isAlphanumeric(r) && r != '-' && r != '_' })
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// Fold applies a run's report to what was known when the run began.
func (p Progress) Fold(report string, traits Traits) Progress {
	ending := false
	for line := range strings.Lines(report) {
		if line == ReadLine {
			p.Unread = false
		}
		inTurn := p.Spoke && p.MidTurn()
		line, whole := strings.CutSuffix(line, "\n")
		word, rest, _ := strings.Cut(line, " ")
		switch state := builder.Status(word); {
		case !whole, ending, word == "ending":
			// An agent that is told to end calls its cut turn "idle".
			ending = true
		case word == "title" && traits.ReadTitle != nil:
			if event, ok := traits.ReadTitle(rest); ok {
				p = p.apply(event)
			}
		case state == builder.Working, state == builder.Waiting, state == builder.Idle:
			p = p.apply(Event{State: state, Conversation: rest})
		case word == "loaded":
			p.Heard = true
		}
		p.Unread = p.Unread || inTurn && p.State == builder.Idle
	}
	return p
}

func (p Progress) apply(event Event) Progress {
	if event.Home && (p.Conversation != "" || p.Used) {
		return p
	}
	if validID(event.Conversation) {
		p = p.movedTo(event.Conversation)
	}
	if event.State != "" {
		p.State = event.State
	} else if !p.Spoke {
		p.State = builder.Idle
	}
	p.Used, p.Unread = p.Used || p.MidTurn(), p.Unread && !p.MidTurn()
	p.Heard, p.Spoke, p.Up = true, true, true
	return p
}

// movedTo follows the agent into a conversation. Codex names only an id's first part.
func (p Progress) movedTo(id string) Progress {
	if strings.HasPrefix(p.Conversation, id) {
		return p
	}
	if p.Conversation != "" {
		p.Used, p.Unread = false, false
	}
	p.Conversation = id
	return p
}
