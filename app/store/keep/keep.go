// Package keep holds Muster's own copy of each builder's conversations, for every source.
package keep

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/muster-app/muster/app/agent"
	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/transcript"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/store/search"
)

// Conversation is a builder's conversation, as its source knows it.
type Conversation struct {
	// Key names the builder's copy.
	Key   string
	Agent agent.Agent
	Place agent.Place
	// ID is empty if the builder has none.
	ID string
	// Blank is true where nothing has been said in it, so that it has no transcript yet.
	Blank bool
}

// Keeper keeps the conversations of one Muster home.
type Keeper struct{ Paths config.Paths }

// Copy returns a builder's copy, which need not exist.
func (k Keeper) Copy(key string) transcript.Copy { return transcript.Copy(k.Paths.Conversation(key)) }

func (k Keeper) transcript(c Conversation) agent.Transcript {
	return agent.Transcript{Place: c.Place, ID: c.ID, Copy: k.Copy(c.Key)}
}

// Has reports whether there is a copy to put back.
func (k Keeper) Has(c Conversation) bool { return len(k.Copy(c.Key).Origins(c.ID)) > 0 }

// LastTurn says how a conversation ends, as far as Muster can read it.
func (k Keeper) LastTurn(files *agent.Files, c Conversation) agent.LastTurn {
	recorder := agent.RecorderOf(c.Agent)
	if recorder == nil || c.ID == "" {
		return agent.LastTurn{}
	}
	return recorder.LastTurn(files, k.transcript(c))
}

// Steps returns the end of a conversation, at a cost that does not follow its length.
func (k Keeper) Steps(files *agent.Files, c Conversation, most int) (steps []agent.Step, more bool) {
	recorder := agent.RecorderOf(c.Agent)
	if recorder == nil || c.ID == "" {
		return nil, false
	}
	return recorder.Steps(files, k.transcript(c), most)
}

// Update brings the copy up to date, unless the user keeps none.
func (k Keeper) Update(ctx context.Context, c Conversation) error {
	err := k.withCopy(ctx, c, func(recorder agent.Recorder, files *agent.Files) error {
		return recorder.Keep(files, k.transcript(c))
	})
	if err != nil {
		return fmt.Errorf("its conversation was not copied: %w", err)
	}
	return nil
}

// PutBack readies the agent's own transcript for a resume. It returns what the user should know of that.
func (k Keeper) PutBack(ctx context.Context, c Conversation, launch agent.Launch) (notes []string, err error) {
	launch.Conversation, launch.Support = c.ID, k.Paths.Support()
	err = k.withCopy(ctx, c, func(recorder agent.Recorder, files *agent.Files) error {
		keepErr := recorder.Keep(files, k.transcript(c))
		repair, err := recorder.PutBack(ctx, launch, k.Copy(c.Key))
		if repair.Fault != "" {
			notes = append(notes, repair.String())
		} else if keepErr != nil {
			notes = append(notes, "its conversation was not copied: "+keepErr.Error())
			return nil //nolint:nilerr // a copy that cannot be written is no reason to leave a whole transcript unused
		}
		return err
	})
	return notes, err
}

// Log returns the words of a conversation, after bringing its copy up to date.
func (k Keeper) Log(ctx context.Context, c Conversation) ([]agent.Turn, error) {
	t := k.transcript(c)
	files := agent.NewFiles()
	defer files.Close()
	recorder := agent.RecorderOf(c.Agent)
	// A copy that is behind must not pass for the conversation, where the agent still has that.
	if k.Update(ctx, c) != nil {
		if _, err := c.Agent.Transcript(files, c.Place, c.ID); err == nil {
			t.Copy = ""
		}
	}
	return recorder.Log(files, t)
}

// AllSaid returns the words of every conversation in a builder's copy, by their times. What two of them share is there once.
func (k Keeper) AllSaid(kind agent.Agent, key string) (all []agent.Turn) {
	recorder := agent.RecorderOf(kind)
	files := agent.NewFiles()
	defer files.Close()
	ids := k.Copy(key).Conversations()
	for _, id := range ids {
		if recorder != nil && len(k.Copy(key).Origins(id)) > 0 {
			said, _ := recorder.Log(files, agent.Transcript{ID: id, Copy: k.Copy(key)}) // a damaged one hides no other
			all = append(all, said...)
		}
	}
	if len(ids) < 2 {
		return all
	}
	slices.SortStableFunc(all, func(a, b agent.Turn) int { return a.At.Compare(b.At) })
	return slices.CompactFunc(all, func(a, b agent.Turn) bool { return a.At.Equal(b.At) && a.Text == b.Text })
}

// Usage returns what a conversation has used, as far as its agent reports that.
func (k Keeper) Usage(c Conversation) builder.Usage {
	meter, reports := c.Agent.(agent.Meter)
	if !reports || c.ID == "" {
		return builder.Usage{}
	}
	files := agent.NewFiles()
	defer files.Close()
	return meter.Usage(files, k.transcript(c))
}

// Openings returns the first thing that the user said in a conversation, and in each that is kept beside it.
func (k Keeper) Openings(c Conversation, otherIDs ...string) (openings []string) {
	recorder := agent.RecorderOf(c.Agent)
	if recorder == nil {
		return nil
	}
	files := agent.NewFiles()
	defer files.Close()
	for _, c.ID = range append(k.Copy(c.Key).Conversations(), append(otherIDs, c.ID)...) {
		if c.ID == "" {
			continue
		}
		if turns, _ := recorder.Log(files, k.transcript(c)); len(turns) > 0 && turns[0].FromUser {
			openings = append(openings, turns[0].Text)
		}
	}
	return openings
}

// withCopy does work on a conversation's copy, with that locked, if there is to be one.
func (k Keeper) withCopy(ctx context.Context, c Conversation, work func(agent.Recorder, *agent.Files) error) error {
	recorder := agent.RecorderOf(c.Agent)
	if recorder == nil || c.ID == "" {
		return nil
	}
	unlock, err := safefile.Lock(ctx, k.Paths.Lock("conversation-"+c.Key))
	if err != nil {
		return err
	}
	defer unlock()
	if k.switchedOff() {
		return k.EraseIfOff(ctx)
	}
	files := agent.NewFiles()
	defer files.Close()
	return work(recorder, files)
}

// switchedOff is false with a broken file, whose defaults erase nothing.
func (k Keeper) switchedOff() bool {
	conf, _, _ := config.Load(k.Paths.ConfigFile())
	return !conf.KeepConversations
}

// EraseIfOff erases every copy if the user keeps none.
func (k Keeper) EraseIfOff(ctx context.Context) error {
	if !safefile.Exists(k.Paths.Conversations()) || !k.switchedOff() {
		return nil
	}
	// The index first, since only the copies tell that it has to go.
	if err := search.Erase(ctx, k.Paths); err != nil {
		return err
	}
	return os.RemoveAll(k.Paths.Conversations())
}

// Erase erases one builder's copy.
func (k Keeper) Erase(key string) error { return os.RemoveAll(k.Paths.Conversation(key)) }
