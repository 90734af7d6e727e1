// Package checkpoint keeps the states that the builders' worktrees have been in, outside their repositories.
package checkpoint

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/tool/git"
)

// Version is the format of a builder's list.
const Version = 1

// mostFiles bounds the names that one checkpoint lists.
const mostFiles = 1000

// Cause is why a checkpoint was made.
type Cause string

// The causes.
const (
	AtSpawn      Cause = "spawn"
	AfterTurn    Cause = "turn"
	AtStop       Cause = "stop"
	BeforeRewind Cause = "before-rewind"
	AfterRewind  Cause = "rewind"
	AtFork       Cause = "fork"
)

// Checkpoint is a worktree's state at one moment of its builder's life.
type Checkpoint struct {
	// N counts from 0.
	N     int       `json:"n"`
	At    time.Time `json:"at"`
	Cause Cause     `json:"cause"`
	// Files differ from the checkpoint before, and LeftOut are not recorded.
	Files   []string `json:"files"`
	LeftOut []string `json:"leftOut,omitempty"`
	// Conversation is the one that the agent was in. At is the position in that.
	Conversation string `json:"conversation,omitempty"`
	// State names the worktree's. It is empty once the checkpoint has been thinned out.
	State string `json:"state,omitempty"`
}

// List is all of one builder's.
type List struct {
	Version     int          `json:"version"`
	Repository  string       `json:"repository"`
	Checkpoints []Checkpoint `json:"checkpoints"`
	// Turn names the latest turn that has one.
	Turn string `json:"turn,omitempty"`
	// Looked is the state in which the user has last seen the builder's changes, and Recorded the latest of any kind.
	Looked   string `json:"looked,omitempty"`
	Recorded string `json:"recorded,omitempty"`
}

// Book is one builder's checkpoints.
type Book struct {
	Paths config.Paths
	// Key is the builder's handle.
	Key string
}

func (b Book) file(names ...string) string {
	return filepath.Join(append([]string{b.Paths.Checkpoints(), b.Key}, names...)...)
}

// ListFile changes with each checkpoint.
func (b Book) ListFile() string { return b.file("list.json") }

// Exists reports whether it has any checkpoint.
func (b Book) Exists() bool { return safefile.Exists(b.ListFile()) }

func (b Book) lockFile() string { return b.Paths.Lock("checkpoints-" + b.Key) }

// Shelf returns where its objects are, for a repository.
func (b Book) Shelf(repository string) git.Shelf {
	return git.Shelf{Dir: b.file("objects"), Repository: repository}
}

// Read returns its list, which may be empty.
func (b Book) Read() (List, error) {
	list, err := safefile.ReadJSON[List](b.ListFile())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return List{}, nil
	case err != nil:
		return List{}, fmt.Errorf("its checkpoints cannot be read: %w; remove that file to begin them anew", err)
	case list.Version > Version:
		return List{}, errors.New("its checkpoints were stored by a newer Muster; upgrade this one")
	}
	return list, nil
}

// State returns one by its name. With none, it is the zero State.
func (b Book) State(name string) (git.State, error) {
	if name == "" {
		return git.State{}, nil
	}
	return safefile.ReadJSON[git.State](b.file("states", filepath.Base(name)+".json"))
}

// Numbered returns a checkpoint that can be gone back to.
func (l List) Numbered(n int) (Checkpoint, error) {
	switch i := slices.IndexFunc(l.Checkpoints, func(one Checkpoint) bool { return one.N == n }); {
	case i < 0:
		return Checkpoint{}, fmt.Errorf("it has no checkpoint %d; `muster checkpoints` lists those that it has", n)
	case l.Checkpoints[i].State == "":
		return Checkpoint{}, fmt.Errorf("its checkpoint %d has been thinned out to save room; choose another", n)
	default:
		return l.Checkpoints[i], nil
	}
}

// Latest returns the newest checkpoint, or the zero one.
func (l List) Latest() Checkpoint {
	if len(l.Checkpoints) == 0 {
		return Checkpoint{}
	}
	return l.Checkpoints[len(l.Checkpoints)-1]
}

// Open is a book that no other process changes meanwhile.
type Open struct {
	Book
	List
	// Close lets the others go on.
	Close safefile.Unlock
}

// Open waits for the book.
func (b Book) Open(ctx context.Context) (*Open, error) {
	unlock, err := safefile.Lock(ctx, b.lockFile())
	if err != nil {
		return nil, err
	}
	list, err := b.Read()
	if err != nil {
		unlock()
		return nil, err
	}
	return &Open{Book: b, List: list, Close: unlock}, nil
}

// Moment is what is known of a builder at a checkpoint.
type Moment struct {
	Cause        Cause
	Top          string
	Conversation string
	// Turn, if set, names the turn that has ended. It gets one checkpoint, however often it is told of.
	Turn string
}

// Take makes a checkpoint unless the user keeps none, and then sees to the budget of disk.
func (b Book) Take(ctx context.Context, moment Moment) error {
	conf, _, _ := config.Load(b.Paths.ConfigFile()) // a broken file leaves them on
	if !conf.Checkpoints {
		return nil
	}
	ctx = git.Background(ctx)
	open, err := b.Open(ctx)
	if err != nil {
		return err
	}
	was := open.Recorded
	if moment.Turn == "" || moment.Turn != open.Turn {
		_, _, err = open.Add(ctx, moment)
	}
	open.Close()
	if err == nil && open.Recorded != was {
		err = thin(ctx, b.Paths, conf.CheckpointBudget())
	}
	return err
}

// Add makes a checkpoint. But for a turn, it returns the latest one where nothing has changed since that.
func (o *Open) Add(ctx context.Context, moment Moment) (Checkpoint, git.State, error) {
	now := time.Now().UTC()
	name, state, err := o.record(ctx, moment.Top)
	if err != nil {
		return Checkpoint{}, state, fmt.Errorf("no checkpoint was made: %w", err)
	}
	latest := o.Latest()
	if latest.State == name && moment.Cause != AfterTurn {
		return latest, state, nil
	}
	one := Checkpoint{At: now, Cause: moment.Cause, Conversation: moment.Conversation, State: name, Files: []string{}}
	one.LeftOut = firstOf(state.LeftOut())
	if len(o.Checkpoints) > 0 {
		one.N = latest.N + 1
	}
	// Where the one before cannot be read, this one is whole all the same.
	if before, err := o.State(latest.State); err == nil && latest.State != "" {
		changed, _ := o.Shelf(o.Repository).Changed(ctx, before, state)
		one.Files = append(one.Files, firstOf(changed)...)
	}
	o.Checkpoints = append(o.Checkpoints, one)
	if moment.Turn != "" {
		o.Turn = moment.Turn
	}
	return one, state, o.save()
}

func firstOf(names []string) []string { return names[:min(len(names), mostFiles)] }

// NoteLook keeps the worktree's state as the one that the user has last seen.
func (o *Open) NoteLook(ctx context.Context, top string) error {
	name, _, err := o.record(ctx, top)
	if err != nil || name == o.Looked {
		return err
	}
	o.Looked = name
	return o.save()
}

// record stores a worktree's state under a name that its content gives it, so that one which is there already costs nothing.
func (o *Open) record(ctx context.Context, top string) (name string, state git.State, err error) {
	location, inRepository := git.Locate(top)
	if !inRepository || location.Top != top {
		return "", state, fmt.Errorf("%s is not a git worktree", top)
	}
	o.Repository = location.Repository
	last, _ := o.State(o.Recorded) // with none, all is stored again
	if state, err = o.Shelf(o.Repository).Record(ctx, top, last); err != nil {
		return "", state, err
	}
	content, err := json.Marshal(state)
	if err != nil {
		return "", state, err
	}
	name = fmt.Sprintf("%.12x", sha256.Sum256(content))
	if name == o.Recorded {
		return name, state, nil
	}
	o.Recorded = name
	if err := safefile.Ensure(o.file("states", name+".json"), content); err != nil {
		return "", state, err
	}
	o.measure()
	return name, state, nil
}

func (o *Open) save() error {
	o.Version = Version
	return safefile.WriteJSON(o.ListFile(), o.List)
}
