package timeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/store/checkpoint"
	"github.com/muster-app/muster/app/tool/git"
)

// longestWords bounds a prompt or a reply in a listing.
const longestWords = 4000

// Turn is a prompt with its last reply and the checkpoint after that. It may lack either the words or the checkpoint.
type Turn struct {
	// N is the checkpoint's number, or -1.
	N int `json:"n"`
	// Began is when the prompt was given, and At when the turn was over.
	Began  time.Time `json:"began"`
	At     time.Time `json:"at"`
	Prompt string    `json:"prompt"`
	Reply  string    `json:"reply,omitempty"`
	// Files are those that it has changed, and LeftOut those that its checkpoint lacks.
	Files   []string `json:"files"`
	LeftOut []string `json:"leftOut,omitempty"`
	// Cause is spawn, turn, stop, before-rewind, rewind or fork.
	Cause checkpoint.Cause `json:"cause,omitempty"`
	// Thinned is true where the checkpoint has been dropped to save room.
	Thinned bool `json:"thinned,omitempty"`
}

// Words says what a turn was about.
func (t Turn) Words() string {
	return cmp.Or(t.Prompt, map[checkpoint.Cause]string{
		checkpoint.AtSpawn: "As it was spawned", checkpoint.AfterTurn: "After a turn", checkpoint.AtStop: "As it was stopped",
		checkpoint.BeforeRewind: "Before a rewind", checkpoint.AfterRewind: "After a rewind", checkpoint.AtFork: "As it was forked",
	}[t.Cause])
}

// TurnsRequest asks for a builder's checkpoints.
type TurnsRequest struct {
	Choice
	// All adds the turns that have none, such as one that is under way.
	All bool `json:"all,omitempty"`
}

// Turns is a builder's, oldest first.
type Turns struct {
	Checkpoints []Turn `json:"checkpoints"`
	// Bytes is what its checkpoints take, AllBytes what those of all builders do, and Budget what they may.
	Bytes    int64 `json:"bytes"`
	AllBytes int64 `json:"allBytes"`
	Budget   int64 `json:"budget"`
	// Off is true where the settings have no more made.
	Off bool `json:"off,omitempty"`
}

// Room words what the checkpoints take.
func (t Turns) Room() string {
	words := fmt.Sprintf("Its checkpoints take %s. Those of all builders take %s of %s.",
		builder.Size(t.Bytes), builder.Size(t.AllBytes), builder.Size(t.Budget))
	if t.Off {
		return "Checkpoints are switched off in config.toml. " + words
	}
	return words
}

// List returns a builder's checkpoints with the words of their turns.
var List = action.Action[TurnsRequest, Turns]{
	Name:        "checkpoints",
	Description: "Returns a builder's checkpoints, each with its turn's words and changed files. It also serves one in the trash.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request TurnsRequest) (Turns, error) {
		s, err := request.find(ctx, host, snapshot)
		if err != nil {
			return Turns{}, err
		}
		list, err := s.book(host).Read()
		if err != nil {
			return Turns{}, fmt.Errorf("%s: %w", s.ID, err)
		}
		conf, _ := host.Config() // with a broken file, the defaults hold
		return Turns{
			Checkpoints: slices.DeleteFunc(join(s.said(ctx, host, snapshot), list.Checkpoints),
				func(t Turn) bool { return t.N < 0 && !request.All }),
			Bytes: s.book(host).Bytes(), AllBytes: checkpoint.Bytes(host.Paths), Budget: conf.CheckpointBudget(),
			Off: !conf.Checkpoints,
		}, nil
	},
}

// exchanges gives each prompt its last reply. Prompts that follow each other with none between them are one.
func exchanges(said []agent.Turn) (turns []Turn) {
	for _, message := range said {
		last := len(turns) - 1
		if last < 0 || message.FromUser && turns[last].Reply != "" {
			turns = append(turns, Turn{N: -1, Began: message.At.UTC(), Files: []string{}})
			last++
		}
		turn := &turns[last]
		turn.At = message.At.UTC()
		if message.FromUser {
			turn.Prompt = builder.Shorten(strings.TrimSpace(turn.Prompt+"\n\n"+message.Text), longestWords)
		} else {
			turn.Reply = builder.Shorten(strings.TrimSpace(message.Text), longestWords)
		}
	}
	return turns
}

// join puts a conversation and its checkpoints into one line. It is pure.
func join(said []agent.Turn, checkpoints []checkpoint.Checkpoint) []Turn {
	turns := []Turn{}
	for _, one := range checkpoints {
		var before []agent.Turn
		before, said = splitAt(said, one.At)
		own := exchanges(before)
		if len(own) == 0 || one.Cause != checkpoint.AfterTurn && one.Cause != checkpoint.AtStop {
			own = append(own, Turn{Began: one.At})
		}
		last := &own[len(own)-1]
		last.N = one.N
		last.At = one.At
		last.Cause = one.Cause
		last.Files = one.Files
		last.LeftOut = one.LeftOut
		last.Thinned = one.State == ""
		turns = append(turns, own...)
	}
	return append(turns, exchanges(said)...)
}

// splitAt parts a conversation at a moment. A prompt that follows a reply there is the next turn's, which was waiting.
func splitAt(said []agent.Turn, at time.Time) (before, after []agent.Turn) {
	end := slices.IndexFunc(said, func(message agent.Turn) bool { return message.At.After(at) })
	if end < 0 {
		end = len(said)
	}
	for answered := end; answered > 0; answered-- {
		if !said[answered-1].FromUser {
			return said[:answered], said[answered:]
		}
	}
	return said[:end], said[end:]
}

// TurnRequest names one checkpoint.
type TurnRequest struct {
	Choice
	N int `json:"n"`
}

// Diff returns what one turn has changed.
var Diff = action.Action[TurnRequest, inspect.Changes]{
	Name:        "turn-diff",
	Description: "Returns the patch that leads to a checkpoint from the last one before it that is still kept.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request TurnRequest) (inspect.Changes, error) {
		s, err := request.find(ctx, host, snapshot)
		if err != nil {
			return inspect.Changes{}, err
		}
		changes, err := s.diff(ctx, host, request.N)
		if err != nil {
			return changes, fmt.Errorf("that turn of %s cannot be shown: %w", s.ID, err)
		}
		return changes, nil
	},
}

func (s subject) diff(ctx context.Context, host *action.Host, n int) (changes inspect.Changes, err error) {
	book := s.book(host)
	list, err := book.Read()
	if err != nil {
		return changes, err
	}
	after, err := stateOf(book, list, n)
	if err != nil {
		return changes, err
	}
	changes = inspect.Changes{Ref: s.Ref, Base: "its last commit"}
	before := git.State{Head: after.Head}
	for _, one := range slices.Backward(list.Checkpoints) {
		if one.N < n && one.State != "" {
			changes.Base = fmt.Sprint("checkpoint ", one.N)
			before, err = book.State(one.State)
			break
		}
	}
	if err == nil {
		changes.Patch, changes.Cut, err = book.Shelf(repositoryOf(s.Workspace, list)).Diff(ctx, before, after)
	}
	return changes, err
}

func stateOf(book checkpoint.Book, list checkpoint.List, n int) (git.State, error) {
	one, err := list.Numbered(n)
	if err != nil {
		return git.State{}, err
	}
	return book.State(one.State)
}

// repositoryOf returns the repository of some checkpoints, which may have moved since the last of them.
func repositoryOf(workspace string, list checkpoint.List) string {
	if location, found := git.Locate(workspace); found {
		return location.Repository
	}
	return list.Repository
}
