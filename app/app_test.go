package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/app/api"
	"github.com/muster-app/muster/app/api/wire"
	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/app/feature/cleanup"
	"github.com/muster-app/muster/app/feature/lifecycle"
	"github.com/muster-app/muster/app/feature/recovery"
	"github.com/muster-app/muster/app/feature/review/gate"
	"github.com/muster-app/muster/app/feature/review/inspect"
	"github.com/muster-app/muster/app/feature/workspace/project"
	"github.com/muster-app/muster/app/source"
	"github.com/muster-app/muster/app/source/fake"
	"github.com/muster-app/muster/platform"
)

// scene is an app on a fake source and a system that runs nothing.
type scene struct {
	*App
	t         *testing.T
	source    *fake.Source
	workspace string
	// ran are the commands that the app has asked for.
	ran []system.Command
}

func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	home := t.TempDir()
	paths, err := config.Paths{ConfigDir: home, Data: home}.Prepare()
	expect.OK(t, err)
	workspace, err := filepath.EvalSymlinks(t.TempDir())
	expect.OK(t, err)
	s := &scene{t: t, source: &fake.Source{}, workspace: workspace}
	s.App = New(Deps{Paths: paths, Sources: []source.Source{s.source}, System: system.System{
		Env: func() platform.Environment { return platform.Environment{"FROM": "the process"} },
		LoginEnv: func(context.Context) (platform.Environment, error) {
			return platform.Environment{"FROM": "the login"}, nil
		},
		ForgetLoginEnv: func() {},
		Processes:      func() ([]platform.ProcessInfo, error) { return nil, nil },
		Run: func(_ context.Context, command system.Command) error {
			s.ran = append(s.ran, command)
			return nil
		},
	}})
	return s
}

// put gives the source a builder that has just been active.
func (s *scene) put(b builder.Builder) builder.Ref {
	b.Workspace = s.workspace
	b.WorktreePath = filepath.Join(s.workspace, b.ID)
	b.LastActivity = time.Now()
	s.source.Put(b)
	return b.Ref()
}

// overHTTP returns the app as a window has it.
func (s *scene) overHTTP() action.Doer {
	// The test's own folder may be too long a path for a socket.
	dir, err := os.MkdirTemp("", "muster")
	expect.OK(s.t, err)
	s.t.Cleanup(func() { _ = os.RemoveAll(dir) })
	listener, err := net.Listen("unix", dir+"/api")
	expect.OK(s.t, err)
	go func() { _ = api.Serve(s.t.Context(), listener, api.Handler(s.Fleet)) }()
	return wire.NewClient(dir + "/api")
}

func TestEveryActionIsDeclaredWhole(t *testing.T) {
	for name, entry := range Actions() {
		if !strings.HasSuffix(entry.Description, ".") {
			t.Errorf("%s needs a description in full sentences", name)
		}
		locksBuilder := entry.Lock == action.LockBuilder || entry.Lock == action.LockBuilderAsFound
		if locksBuilder && !entry.Request.Implements(reflect.TypeFor[action.Named]()) {
			t.Errorf("%s locks a builder, but its request names none", name)
		}
	}
}

func TestTheDoorChecksAgainUnderTheLock(t *testing.T) {
	s := newScene(t)
	ref := s.put(builder.Builder{ID: "a", Status: builder.Idle})
	unlock, err := source.LockBuilder(t.Context(), s.Paths, ref)
	expect.OK(t, err)
	// Another action has the builder, and stops it just after the first check has seen it run.
	s.source.Reported = sync.OnceFunc(func() {
		s.put(builder.Builder{ID: "a", Status: builder.Stopped})
		unlock()
	})
	_, err = lifecycle.Send.Do(t.Context(), s, lifecycle.SendRequest{Ref: ref, Text: "hello"})
	expect.Equal(t, "the code", action.CodeOf(err), action.CodeStopped)
	expect.Equal(t, "the calls", s.source.Calls(), "")
}

func TestAnActionWaitsForItsBuildersLockAndCanBeCancelled(t *testing.T) {
	s := newScene(t)
	ref := s.put(builder.Builder{ID: "a", Status: builder.Idle})
	unlock, err := source.LockBuilder(t.Context(), s.Paths, ref)
	expect.OK(t, err)
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := lifecycle.Stop.Do(ctx, s, ref); err == nil {
		t.Fatal("a locked builder was stopped")
	}
	screen, err := inspect.Peek.Do(t.Context(), s, ref)
	expect.OK(t, err)
	expect.Equal(t, "what a look, which needs no lock, shows", screen.Text, "the screen of a")
	expect.Equal(t, "the calls", s.source.Calls(), "")
}

func TestARefusalHasTheSameCodeOnBothSidesOfTheAPI(t *testing.T) {
	s := newScene(t)
	s.put(builder.Builder{ID: "stopped", Status: builder.Stopped})
	s.put(builder.Builder{ID: "theirs", Status: builder.Stopped, HandedOffTo: "bob"})
	s.put(builder.Builder{ID: "unknown", Status: builder.Unknown})
	s.put(builder.Builder{ID: "own-terminal", Status: builder.Idle, InUsersTerminal: true})
	s.put(builder.Builder{ID: "gated", Status: builder.Waiting, Gate: "spec"})
	s.put(builder.Builder{ID: "homeless", Status: builder.Stopped, WorktreeMissing: true})
	for _, door := range []action.Doer{s.Fleet, s.overHTTP()} {
		for _, test := range []struct {
			name, id, fields string
			want             action.Code
		}{
			{"send", "stopped", `,"text":"hi"`, action.CodeStopped},
			{"send", "theirs", `,"text":"hi"`, action.CodeHandedOff},
			{"send", "unknown", `,"text":"hi"`, action.CodeUnreadable},
			{"send", "own-terminal", `,"text":"hi"`, action.CodeUnsupported},
			{"send", "gated", `,"typo":1`, action.CodeInvalid},
			{"stop", "nobody", "", action.CodeNotFound},
			{"explode", "stopped", "", action.CodeUnknownAction},
			{"continue", "gated", "", action.CodeBusy},
			{"dismiss", "gated", "", action.CodeNothingToDo},
			{"start", "homeless", "", action.CodeNoWorktree},
			{"open", "stopped", `,"machine":"far"`, action.CodeOtherMachine},
			// The fake source offers no optional interface.
			{"approve", "gated", "", action.CodeUnsupported},
		} {
			request := fmt.Appendf(nil, `{"workspace":%q,"id":%q%s}`, s.workspace, test.id, test.fields)
			_, err := door.Do(t.Context(), test.name, request)
			expect.Equal(t, fmt.Sprintf("%s %s through %T (%v)", test.name, test.id, door, err), action.CodeOf(err), test.want)
		}
	}
	expect.Equal(t, "the calls", s.source.Calls(), "")
}

func TestABuilderIsStoppedStartedToldAndCleanedUp(t *testing.T) {
	s := newScene(t)
	ctx := t.Context()
	ref := s.put(builder.Builder{ID: "a", Status: builder.Idle, Unread: true})
	stopped, err := lifecycle.Stop.Do(ctx, s, ref)
	expect.OK(t, err)
	expect.Equal(t, "its next step", recovery.NextStep(stopped.Builder), recovery.StepStart)
	for range 2 {
		started, err := lifecycle.Start.Do(ctx, s, lifecycle.StartRequest{Ref: ref})
		expect.OK(t, err)
		expect.Equal(t, "its status", started.Status, builder.Idle)
	}
	_, err = lifecycle.Send.Do(ctx, s, lifecycle.SendRequest{Ref: ref, Text: "hello"})
	expect.OK(t, err)
	_, err = cleanup.Cleanup.Do(ctx, s, cleanup.Request{Ref: ref})
	expect.OK(t, err)
	expect.Equal(t, "the calls", s.source.Calls(), "read a, stop a, revive a, send a hello, cleanup a")
}

func TestNoSecondAgentStartsInAConversation(t *testing.T) {
	s := newScene(t)
	s.put(builder.Builder{ID: "open", Status: builder.Idle, ConversationID: "c"})
	ref := s.put(builder.Builder{ID: "twin", Status: builder.Stopped, Ending: builder.StoppedByUser, ConversationID: "c"})
	_, err := lifecycle.Start.Do(t.Context(), s, lifecycle.StartRequest{Ref: ref})
	expect.Contains(t, fmt.Sprint(err), "is open in open")
	expect.Equal(t, "the calls", s.source.Calls(), "")
}

func TestTheQueuePausesAfterThreeFailuresAndTriesTheOthersFirstNextTime(t *testing.T) {
	s := newScene(t)
	expect.File(t, s.Paths.ConfigFile(), "revive_at_once = 1")
	signedOut := errors.New("it is signed out")
	s.source.ReviveErrors = map[string]error{"a": signedOut, "b": signedOut, "c": signedOut}
	var request recovery.Request
	for _, id := range []string{"a", "b", "c", "d"} {
		request.Builders = append(request.Builders, s.put(builder.Builder{ID: id, Status: builder.Stopped}))
	}
	for _, want := range []string{"failed failed failed paused", "failed failed failed recovered"} {
		results, err := recovery.Recover.Do(t.Context(), s.Fleet, request)
		expect.OK(t, err)
		var states []string
		for _, result := range results.Results {
			states = append(states, string(result.State))
		}
		expect.Equal(t, "the states", strings.Join(states, " "), want)
	}
}

func TestOnlyThoseWithASetbackAreToldToContinue(t *testing.T) {
	s := newScene(t)
	expect.File(t, s.Paths.ConfigFile(), `continue_message = "Go on."`)
	cut := builder.Signs{Setback: builder.Setback{Cut: true, Restart: true, Command: "make"}}
	s.put(builder.Builder{ID: "cut", Status: builder.Idle, Signs: cut})
	s.put(builder.Builder{ID: "fine", Status: builder.Idle})
	_, err := inspect.Dismiss.Do(t.Context(), s, s.put(builder.Builder{ID: "dismissed", Status: builder.Idle, Signs: cut}))
	expect.OK(t, err)
	snapshot, err := s.Snapshot(t.Context())
	expect.OK(t, err)
	lifecycle.ContinueAll(t.Context(), s, lifecycle.Continuable(snapshot))
	expect.Equal(t, "the calls", s.source.Calls(), "dismiss dismissed, send cut The machine restarted in the middle of your turn. "+
		"This was cut off, and may not have finished: `make`. Go on.")
}

func TestAnAnswerIsBoundToTheGateThatWasShown(t *testing.T) {
	s := newScene(t)
	ref := s.put(builder.Builder{ID: "a", Status: builder.Waiting, Gate: "plan"})
	_, err := gate.RequestChanges.Do(t.Context(), s, gate.Answer{Ref: ref, Gate: "spec", Text: "Shorter"})
	expect.Contains(t, fmt.Sprint(err), "has moved on from spec to plan")
	expect.Equal(t, "the calls", s.source.Calls(), "")
	_, err = gate.RequestChanges.Do(t.Context(), s, gate.Answer{Ref: ref, Gate: "plan", Text: "Shorter"})
	expect.OK(t, err)
	expect.Contains(t, s.source.Calls(), "The gate plan is not approved yet", "Shorter")
}

func TestASetupRunsOnlyOnceTrustedAndWithTheLoginsEnvironment(t *testing.T) {
	s := newScene(t)
	ctx := t.Context()
	ref := s.put(builder.Builder{ID: "a", Status: builder.Idle})
	expect.File(t, filepath.Join(s.workspace, "a", "README"), "")
	expect.File(t, filepath.Join(s.workspace, config.ProjectFile), `setup = ["npm ci"]`)
	_, err := project.Setup.Do(ctx, s, ref)
	expect.Contains(t, fmt.Sprint(err), "you have not trusted")
	expect.Equal(t, "the commands", len(s.ran), 0)

	settings, err := project.Load(s.workspace)
	expect.OK(t, err)
	_, err = project.Trust.Do(ctx, s, project.TrustRequest{Path: s.workspace, Digest: settings.Commands(s.Store).Digest})
	expect.OK(t, err)
	_, err = project.Setup.Do(ctx, s, ref)
	expect.OK(t, err)
	expect.Equal(t, "the commands", len(s.ran), 1)
	expect.Equal(t, "the command", s.ran[0].Argv[2]+" from "+s.ran[0].Env["FROM"], "npm ci from the login")
}

func TestReadingASnapshotErasesNothing(t *testing.T) {
	s := newScene(t)
	kept := []string{filepath.Join(s.Paths.Conversation("key"), "file"), filepath.Join(s.Paths.Data, "history", "has-patches")}
	for _, path := range kept {
		expect.File(t, path, "words")
	}
	expect.File(t, s.Paths.ConfigFile(), "keep_conversations = false\n[history]\nstore_patches = false")
	_, err := s.Snapshot(t.Context())
	expect.OK(t, err)
	for _, path := range kept {
		_, err := os.Stat(path)
		expect.OK(t, err)
	}
	expect.OK(t, s.eraseUnwanted(t.Context()))
	for _, path := range kept {
		_, err := os.Stat(path)
		expect.Equal(t, path+" is gone", os.IsNotExist(err), true)
	}
}
