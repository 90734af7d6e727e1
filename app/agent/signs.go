package agent

import (
	"time"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// The longest that a builder's texts are in a snapshot.
const (
	replyLength   = 280
	failureLength = 300
	commandLength = 300
)

// Brief makes an agent's text fit for a row, a record or a notification: one line, with no secret that its shape gives away.
func Brief(text string, length int) string {
	if text == "" {
		return ""
	}
	// Further than is shown, since a secret that is cut in two is recognised no more.
	return builder.Shorten(builder.OneLine(redacted(builder.Shorten(text, 4*length))), length)
}

func redacted(text string) string {
	secrets := Secrets{}
	secrets.Add(SecretsIn(text)...)
	return secrets.Redact(text)
}

// LastReply returns the beginning of the agent's last words.
func (t LastTurn) LastReply() string { return Brief(t.Reply, replyLength) }

// Ended is how a run ended, for one that has.
type Ended struct {
	// Reported is when the run last reported anything.
	Reported time.Time
	// Restart is true if the machine has restarted since the run began.
	Restart bool
}

// SetbackOf decides whether a conversation's last turn failed or was cut off. ended is nil while the agent runs. It is pure.
func SetbackOf(p Progress, last LastTurn, ended *Ended) builder.Setback {
	// A power cut may take the report's last lines, and the user may have gone on by hand. The transcript then knows better.
	newer := ended != nil && last.At.After(ended.Reported)
	cut := ended != nil && p.MidTurn()
	if newer && !last.Aborted {
		cut = last.Unfinished
	}
	switch {
	case p.Dismissed && !newer:
		return builder.Setback{}
	// A resume may write a cut turn anew. Only a later turn that has ended replaces it.
	case p.Setback != builder.Setback{} && (last.Aborted || last.Unfinished || !last.At.After(p.Setback.At)):
		return p.Setback
	case cut:
		at := last.At
		if at.IsZero() {
			at = ended.Reported
		}
		return builder.Setback{At: at, Cut: true, Command: Brief(last.Command, commandLength), Restart: ended.Restart}
	case last.Failure != "" && (ended != nil || !p.Spoke || !p.MidTurn()):
		return builder.Setback{At: last.At, Failure: Brief(last.Failure, failureLength)}
	}
	return builder.Setback{}
}

// SignsOf gathers what decides a builder's attention. since is when the agent last reported.
func SignsOf(p Progress, last LastTurn, setback builder.Setback, since time.Time) builder.Signs {
	signs := builder.Signs{Since: since}
	switch {
	case setback != builder.Setback{}:
		signs.Setback = setback
	case p.Status() != builder.Waiting && !last.At.IsZero():
		signs.Since = last.At
	}
	switch {
	case p.AtDialog:
		signs.Ask.Kind = builder.AtDialog
	case p.State == builder.Waiting && last.Call.Tool != "":
		signs.Ask = abridge(last.Call.request().ask(""))
	}
	return signs
}

// Observe says from its transcript alone what an agent is doing that has run since a time. The status is empty if nothing is known.
// A turn that is unfinished and older than the agent was cut off.
func Observe(last LastTurn, started time.Time) (builder.Status, builder.Setback) {
	switch {
	case last.At.IsZero():
		return "", builder.Setback{}
	case last.Unfinished && last.At.After(started):
		return builder.Working, builder.Setback{}
	}
	return builder.Idle, SetbackOf(Progress{}, last, &Ended{Restart: last.At.Before(platform.LifeBegan())})
}
