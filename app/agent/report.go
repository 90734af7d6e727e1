package agent

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/muster-app/muster/app/builder"
)

// ReportVariable names the file to which an agent's hooks append one line for each event:
// "working|waiting|idle [CONVERSATION]", "transcript JSON-STRING", "limited JSON" or "at MILLISECONDS", which dates the next.
// tmux appends "title TEXT", the supervisor "ending" when it is told to end, and Muster the lines below.
const ReportVariable = "MUSTER_REPORT"

// AfterTurn follows the report's name in that of a shell script, which is run whenever the agent comes to rest.
const AfterTurn = ".after"

// Asked follows the report's name in that of a file with a line for each call that the agent has asked about in this turn:
// a name for the asking, a space, and a JSON object with tool_name and tool_input.
const Asked = ".asked"

// The lines that Muster itself appends to a report.
const (
	// ReadLine says that the user has seen a finished turn, and DismissedLine that they know of its failure or interruption too.
	ReadLine      = "read\n"
	DismissedLine = "dismissed\n"
	// SentLine says that a message is about to be entered.
	SentLine = "sent\n"
	// RestsLine says that the agent is idle though no turn was finished, as after Esc.
	RestsLine = "rests\n"
)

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
	// Dated is when it did, in Unix milliseconds, if it says so.
	Dated int64 `json:"dated,omitempty"`
	// Used is true once something has been said in the conversation.
	Used bool `json:"used,omitempty"`
	// Heard is true once the agent has reported, so that Used can be believed.
	Heard bool `json:"heard,omitempty"`
	// Unread is true from the end of a turn until the user acts on it.
	Unread bool `json:"unread,omitempty"`
	// Setback is how an earlier run's last turn went wrong, which a resume may erase from the transcript. It stands until the next turn.
	Setback builder.Setback `json:"setback,omitzero"`
	// Dismissed is true once the user has said that they know how the last turn went.
	Dismissed bool `json:"dismissed,omitempty"`
	// Ended counts the turns that have come to an end, as far as they were seen to.
	Ended int `json:"ended,omitempty"`
	// Due is true while a message has been given, and its turn has not been seen to begin.
	Due bool `json:"due,omitempty"`

	// Home, Transcript and Dir are where the agent itself has its files and works, if that is known.
	Home       string `json:"home,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	Dir        string `json:"dir,omitempty"`
	// Aside is the side conversation that the agent shows beside this one.
	Aside string `json:"aside,omitempty"`

	// Spoke is true once this run of the agent has reported, so that State is its own.
	Spoke bool `json:"-"`
	// Up is true once this run is in its conversation, and can be given a message.
	Up bool `json:"-"`
	// Turned is true once this run has begun a turn.
	Turned bool `json:"-"`
	// AtDialog is true while the agent says that it shows a dialog that is no part of a turn.
	AtDialog bool `json:"-"`
	// Background is true while a command of a finished turn runs on.
	Background bool `json:"-"`
}

// Blank reports whether the conversation is known to be empty, so that starting anew loses nothing.
func (p Progress) Blank() bool { return p.Heard && !p.Used }

// MidTurn reports whether the agent's last turn was unfinished.
func (p Progress) MidTurn() bool { return p.State == builder.Working || p.State == builder.Waiting }

// Status is the state as the user meets it.
func (p Progress) Status() builder.Status {
	if p.AtDialog {
		return builder.Waiting
	}
	return p.State
}

// At returns a place with what the agent has said of its own folders.
func (p Progress) At(place Place) Place {
	place.Home = p.Home
	place.Transcript = p.Transcript
	return place
}

// BetweenRuns returns what holds for the next run too.
func (p Progress) BetweenRuns() Progress {
	p.Spoke = false
	p.Up = false
	p.Turned = false
	p.AtDialog = false
	p.Background = false
	p.Due = false
	p.Aside = ""
	return p
}

// ValidID admits only what is safe as a file name and as an argument.
func ValidID(id string) bool {
	return id != "" && len(id) <= 128 && id[0] != '-' &&
		!strings.ContainsFunc(id, func(r rune) bool { return !IsAlphanumeric(r) && r != '-' && r != '_' })
}

// IsAlphanumeric is for ASCII only.
func IsAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// Fold applies a run's report to what was known when the run began.
func (p Progress) Fold(report string, traits Traits) Progress {
	ending := false
	for line := range strings.Lines(report) {
		// An agent that is told to end calls its cut turn "idle".
		ending = ending || line == "ending\n" || !strings.HasSuffix(line, "\n")
		switch {
		case line == ReadLine:
			p.Unread = false
		case line == DismissedLine:
			p.Unread = false
			p.Dismissed = true
			p.Setback = builder.Setback{}
		case ending:
		case line == SentLine:
			p.Due = true
		case line == RestsLine:
			if p.MidTurn() {
				p.Ended++
			}
			p.State = builder.Idle
		default:
			inTurn := p.Spoke && p.MidTurn()
			p = p.hear(strings.TrimSuffix(line, "\n"), traits)
			if inTurn && p.State == builder.Idle {
				p.Unread = true
				p.Ended++
			}
		}
	}
	return p
}

// hear applies a line of the agent's own. One that it does not know changes nothing.
func (p Progress) hear(line string, traits Traits) Progress {
	word, rest, _ := strings.Cut(line, " ")
	switch state := builder.Status(word); {
	case word == "title" && traits.ReadTitle != nil:
		if event, ok := traits.ReadTitle(rest); ok {
			return p.Apply(event)
		}
	case state == builder.Working, state == builder.Waiting, state == builder.Idle:
		return p.Apply(Event{State: state, Conversation: rest})
	case word == "transcript":
		var path string
		if json.Unmarshal([]byte(rest), &path) == nil && filepath.IsAbs(path) {
			p.Transcript = path
		}
	case word == "limited":
		p.Setback = limitIn(rest)
	case word == "at":
		p.Dated, _ = strconv.ParseInt(rest, 10, 64)
	case word == "loaded":
		p.Heard = true
	}
	return p
}

// limitIn reads the report of an agent that waits for a usage limit to be reset.
func limitIn(text string) builder.Setback {
	var limit struct {
		Message      string
		Since, Until int64
	}
	if json.Unmarshal([]byte(text), &limit) != nil {
		return builder.Setback{}
	}
	until := time.UnixMilli(limit.Until).Format("15:04 on 2 January")
	return builder.Setback{
		At:      time.UnixMilli(limit.Since).UTC(),
		Failure: Brief(limit.Message, failureLength) + " (it tries again at " + until + ")",
	}
}

// Apply returns the progress after an event.
func (p Progress) Apply(event Event) Progress {
	if event.Home && (p.Conversation != "" || p.Used) {
		return p
	}
	if ValidID(event.Conversation) {
		if strings.HasPrefix(p.Aside, event.Conversation) {
			return p
		}
		p = p.movedTo(event.Conversation)
	}
	inTurn := p.Spoke && p.MidTurn()
	if event.State != "" {
		p.State = event.State
	} else if !p.Spoke {
		p.State = builder.Idle
	}
	if p.MidTurn() {
		p.Used = true
		p.Turned = true
		p.Dismissed = p.Dismissed && inTurn
		p.Unread = false
		p.Due = false
		p.Setback = builder.Setback{}
	}
	p.Heard = true
	p.Spoke = true
	p.Up = true
	return p
}

// movedTo follows the agent into a conversation. Codex names only an id's first part.
func (p Progress) movedTo(id string) Progress {
	p.Aside = ""
	if strings.HasPrefix(p.Conversation, id) {
		return p
	}
	if p.Conversation != "" {
		p.Used = false
		p.Unread = false
		p.Setback = builder.Setback{}
	}
	p.Conversation = id
	return p
}
