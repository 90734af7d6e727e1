package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/transcript"
)

// Transcript names a conversation with both places where it is written: the agent's folder and Muster's copy.
type Transcript struct {
	Place
	ID   string
	Copy transcript.Copy
}

// Recorder is an agent whose transcripts Muster can read and keep.
type Recorder interface {
	// Log returns the user's and the agent's words, also from before a compaction, and none that were undone.
	// It reads the copy if that has the conversation.
	Log(*Files, Transcript) ([]Turn, error)
	// LastTurn reads only the end. It reads the copy if the agent has lost the conversation.
	LastTurn(*Files, Transcript) LastTurn
	// Steps reads only the end too, and returns at most so many. more is true if there may be earlier ones.
	Steps(files *Files, t Transcript, most int) (steps []Step, more bool)
	// Folder returns where the agent last worked in the conversation, or "" if it does not say.
	Folder(*Files, Transcript) string
	// Keep brings the copy up to date, at a cost that follows what was added.
	Keep(*Files, Transcript) error
	// PutBack gives the agent what only the copy has, for a launch that is to resume it.
	PutBack(context.Context, Launch, transcript.Copy) (transcript.Repair, error)
}

// LastTurn is how a conversation ends.
type LastTurn struct {
	// At is when its last message was written. It is zero if there is none.
	At time.Time
	// Reply is the last thing that the agent said, in this turn or an earlier one.
	Reply string
	// Failure is why the turn failed.
	Failure string
	// Unfinished is true if the turn has no end. Call is then what it has got no result of, and Command the gist of that.
	Unfinished bool
	Call       Call
	Command    string
	// Aborted is true if the turn was called off: by the user, or by an agent that was told to end.
	Aborted bool
	// File is the one whose change may change all this.
	File string

	// Decided is true once a line has said how the turn stands. Earlier ones can only add the reply.
	Decided bool
}

// Decide notes how the turn stands, unless a later line has.
func (t *LastTurn) Decide(standing LastTurn) {
	if !t.Decided {
		standing.Reply = t.Reply
		standing.Decided = true
		*t = standing
	}
}

// NoteReply notes the agent's words, unless it has later ones.
func (t *LastTurn) NoteReply(texts []string) {
	if t.Reply == "" {
		t.Reply = strings.TrimSpace(strings.Join(texts, "\n\n"))
	}
}

// Complete reports whether no earlier line can add anything.
func (t *LastTurn) Complete() bool { return t.Decided && t.Reply != "" }

// Calling is a turn that waits for a tool.
func Calling(at time.Time, tool string, input json.RawMessage) LastTurn {
	call := Call{Tool: tool, Input: input}
	fields := call.fields()
	command := cmp.Or(fields.command(), strings.TrimSpace(tool+" "+fields.file()))
	return LastTurn{At: at, Unfinished: true, Call: call, Command: command}
}

// PlainFailure takes the message out of a server's answer that an agent has quoted whole.
func PlainFailure(text string) string {
	if start := strings.IndexByte(text, '{'); start >= 0 {
		var answer struct{ Error struct{ Message string } }
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&answer) == nil && answer.Error.Message != "" {
			return PlainFailure(answer.Error.Message)
		}
	}
	return strings.TrimSpace(text)
}

// LineFormat is an agent that keeps a conversation in files of JSON lines, and only adds to them.
type LineFormat interface {
	// TranscriptFiles returns a conversation's files in the agent's folder. The one that it writes to is last.
	TranscriptFiles(files *Files, place Place, id string) []string
	// ReadTurns returns the messages of some files. With whole, a compaction hides none.
	ReadTurns(paths []string, whole bool) (Turns, error)
	ReadLastTurn(path string) LastTurn
	// StepsBackward yields a file's last steps, from the last one up.
	StepsBackward(path string) iter.Seq[Step]
	ReadFolder(path string) string
}

// Truncater is a LineFormat that undoes turns by cutting them off its file, and then notes that in a line.
type Truncater interface {
	IsTruncation(line []byte) bool
}

// RecorderOf returns what reads and keeps an agent's transcripts, or nil if Muster does not know them.
func RecorderOf(agent Agent) Recorder {
	switch agent := agent.(type) {
	case Recorder:
		return agent
	case LineFormat:
		return lineRecorder{agent}
	}
	return nil
}

type lineRecorder struct{ format LineFormat }

func (r lineRecorder) Log(files *Files, t Transcript) ([]Turn, error) {
	paths := t.Copy.Paths(t.ID)
	if len(paths) == 0 {
		paths = r.format.TranscriptFiles(files, t.Place, t.ID)
	}
	if len(paths) == 0 {
		return nil, ErrNoConversation
	}
	return r.format.ReadTurns(paths, true)
}

func (r lineRecorder) LastTurn(files *Files, t Transcript) LastTurn {
	if paths := r.format.TranscriptFiles(files, t.Place, t.ID); len(paths) > 0 {
		if last := r.format.ReadLastTurn(paths[len(paths)-1]); last.Decided {
			last.File = paths[len(paths)-1]
			return last
		}
	}
	if paths := t.Copy.Paths(t.ID); len(paths) > 0 {
		return r.format.ReadLastTurn(paths[len(paths)-1])
	}
	return LastTurn{}
}

func (r lineRecorder) Steps(files *Files, t Transcript, most int) (steps []Step, more bool) {
	for _, paths := range [][]string{r.format.TranscriptFiles(files, t.Place, t.ID), t.Copy.Paths(t.ID)} {
		if len(paths) == 0 {
			continue
		}
		path := paths[len(paths)-1]
		steps, more = LastSteps(r.format.StepsBackward(path), most)
		if len(steps) > 0 || len(paths) > 1 {
			return steps, more || len(paths) > 1 || transcript.BeyondReach(path)
		}
	}
	return nil, false
}

func (r lineRecorder) Folder(files *Files, t Transcript) string {
	if paths := r.format.TranscriptFiles(files, t.Place, t.ID); len(paths) > 0 {
		return r.format.ReadFolder(paths[len(paths)-1])
	}
	return ""
}

func (r lineRecorder) Keep(files *Files, t Transcript) error {
	for _, path := range r.format.TranscriptFiles(files, t.Place, t.ID) {
		if err := t.Copy.Note(t.ID, path); err != nil {
			return err
		}
		if err := t.Copy.Follow(path, r.judge(t.ID)); err != nil {
			return err
		}
	}
	return nil
}

func (r lineRecorder) PutBack(_ context.Context, launch Launch, kept transcript.Copy) (repair transcript.Repair, err error) {
	for _, origin := range kept.Origins(launch.Conversation) {
		one, oneErr := kept.PutBack(origin, r.judge(launch.Conversation))
		if one.Fault != "" {
			repair = one
		}
		err = errors.Join(err, oneErr)
	}
	return repair, err
}

func (r lineRecorder) judge(id string) transcript.Judge {
	words := func(path string) (texts []string) {
		said, _ := r.format.ReadTurns([]string{path}, false) // a file that continues another is judged by itself
		for _, turn := range said {
			texts = append(texts, turn.Text)
		}
		return texts
	}
	foreign := func(line []byte) bool {
		var names struct {
			Type, SessionID, ID string
			Payload             struct{ ID string }
			Data                struct{ SessionID string }
		}
		_ = json.Unmarshal(line, &names) // a line of another shape names none
		switch names.Type {
		case "session_meta":
			names.SessionID = names.Payload.ID
		case "session.start":
			names.SessionID = names.Data.SessionID
		case "session":
			names.SessionID = names.ID
		}
		return names.SessionID != "" && names.SessionID != id
	}
	judge := transcript.Judge{Words: words, Foreign: foreign}
	if truncater, truncates := r.format.(Truncater); truncates {
		judge.Truncation = truncater.IsTruncation
	}
	return judge
}

// IsTranscript passes over what lies beside transcripts, such as a file that was set aside.
func IsTranscript(path string) bool {
	return slices.Contains([]string{".jsonl", ".json", ".zst"}, filepath.Ext(path))
}
