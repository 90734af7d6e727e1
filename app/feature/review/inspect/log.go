package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/store"
	"github.com/muster-app/muster/app/store/keep"
)

// LogRequest asks for a builder's conversation.
type LogRequest struct {
	builder.Ref
	// Key chooses an entry of the trash. Without it, that is looked in only if no builder has the id.
	Key string `json:"key,omitempty"`
	// Last asks for its last reply only.
	Last bool `json:"last,omitempty"`
}

// Conversation is the words of a builder and its user.
type Conversation struct {
	Turns []Turn `json:"turns"`
}

// Turn is one message. Role is "user" or "assistant".
type Turn struct {
	Role string    `json:"role"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// Log returns a builder's conversation, also if it is stopped or in the trash.
var Log = action.Action[LogRequest, Conversation]{
	Name: "log",
	Description: "Returns a builder's conversation, or with `last` its last reply. `key` chooses an entry of the trash. " +
		"It leaves a turn unread.",
	Run: func(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request LogRequest) (Conversation, error) {
		conversation, err := conversationOf(ctx, host, snapshot, request)
		if err != nil {
			return Conversation{}, err
		}
		turns, err := readLog(ctx, host, conversation)
		if err != nil {
			return Conversation{}, fmt.Errorf("the conversation of %s cannot be shown: %w", request.ID, err)
		}
		if request.Last {
			turns = lastReply(turns)
		}
		return Conversation{Turns: turns}, nil
	},
}

func conversationOf(ctx context.Context, host *action.Host, snapshot builder.Snapshot, request LogRequest) (keep.Conversation, error) {
	b, absent := snapshot.Find(request.Ref)
	if absent == nil && request.Key == "" {
		from, err := host.SourceOf(b)
		if err != nil {
			return keep.Conversation{}, err
		}
		return from.Conversation(ctx, b)
	}
	state, err := host.Store.Read(ctx)
	if err != nil {
		return keep.Conversation{}, err
	}
	for _, record := range slices.Backward(state.Records) {
		if record.Intent == store.Removed && record.Ref() == request.Ref && (request.Key == "" || request.Key == record.Key) {
			spawner, err := action.Offering[source.Spawner](host)
			if err != nil {
				return keep.Conversation{}, err
			}
			return spawner.Conversation(ctx, builder.Builder{Handle: record.Key})
		}
	}
	return keep.Conversation{}, &builder.NotFoundError{Ref: request.Ref}
}

func readLog(ctx context.Context, host *action.Host, conversation keep.Conversation) ([]Turn, error) {
	if agent.RecorderOf(conversation.Agent) == nil {
		return nil, errors.New("only those of the built-in agents can be read; `muster peek` shows its screen")
	}
	turns := []Turn{}
	if conversation.ID == "" {
		return turns, nil
	}
	said, err := keep.Keeper{Paths: host.Paths}.Log(ctx, conversation)
	switch {
	case errors.Is(err, agent.ErrNoConversation) && conversation.Blank:
		return turns, nil
	case errors.Is(err, agent.ErrNoConversation):
		return nil, errors.New("its agent has no transcript of " + conversation.ID + ", and Muster has no copy")
	}
	for _, turn := range said {
		role := "assistant"
		if turn.FromUser {
			role = "user"
		}
		turns = append(turns, Turn{Role: role, Text: turn.Text, At: turn.At.UTC()})
	}
	return turns, err
}

func lastReply(turns []Turn) []Turn {
	for _, turn := range slices.Backward(turns) {
		if turn.Role == "assistant" {
			return []Turn{turn}
		}
	}
	return []Turn{}
}
