package news

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// GatherFor is how long a notification waits for others, and for a question that the user is answering already.
const GatherFor = 1500 * time.Millisecond

// The most that every desktop's notification shows without cutting it.
const (
	fittingLength = 140
	fittingLines  = 3
)

// relayPatience is how long notify_command may take.
const relayPatience = 30 * time.Second

// Notice is a notification as notify_command gets it. Only one about a builder's need has more than a title and a body.
type Notice struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	*builder.Ref
	Attention *builder.Attention `json:"attention,omitempty"`
	// Whole is true where the body has all that is asked, so that it can be allowed or denied from there.
	Whole bool `json:"whole,omitempty"`
}

// NoticeOf words what a builder needs.
func NoticeOf(b builder.Builder) Notice {
	ref := b.Ref()
	attention := b.Attention
	notice := Notice{Title: builder.OneLine(b.ID), Body: builder.Shorten(attention.Text, 2*fittingLength), Ref: &ref, Attention: attention}
	switch {
	case attention.Asks():
		notice.Title += " is waiting for you"
	case attention.Is(builder.HasError):
		notice.Title += " failed"
	case attention.Is(builder.FailedChecks):
		notice.Title += " fails a check"
	case attention.Is(builder.WantsChanges):
		notice.Title += " is asked for changes"
	default:
		notice.Title += " finished a turn"
	}
	if whole := wholeOf(attention); whole != "" {
		notice.Body = whole
		notice.Whole = true
	}
	notice.Body += "\n" + strings.TrimSuffix(ref.Place()+" · "+builder.Shorten(builder.OneLine(b.Title), 48), " · ")
	return notice
}

// wholeOf returns all of a request for permission, or "" if it does not fit or is no matter of yes or no.
func wholeOf(attention *builder.Attention) string {
	_, allows := attention.Choice(builder.Allow)
	_, denies := attention.Choice(builder.Deny)
	whole := ""
	switch {
	case attention.Kind != builder.AsksPermission || attention.Abridged || !allows || !denies:
	// Some desktops show a line break as a space, which would make two commands read as one.
	case attention.Command != "" && !strings.Contains(attention.Command, "\n"):
		whole = "Run " + attention.Command
	case attention.Change != "":
		whole = "Change " + attention.File + "\n" + attention.Change
	}
	if utf8.RuneCountInString(whole) > fittingLength || strings.Count(whole, "\n") >= fittingLines {
		return ""
	}
	return whole
}

// Relay gives a notice to the user's notify_command, if they have one, and waits for that.
func Relay(ctx context.Context, conf config.Config, notice Notice) error {
	if len(conf.NotifyCommand) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, relayPatience)
	defer cancel()
	env, err := system.LoginEnv(ctx)
	if err != nil {
		return err
	}
	program := conf.NotifyCommand[0]
	if rest, inHome := strings.CutPrefix(program, "~/"); inHome {
		program = env.Home() + "/" + rest
	}
	program, err = platform.FindProgram(program, platform.JoinPaths(system.Env(ctx)["PATH"], env["PATH"]), env.Home())
	if err != nil {
		return err
	}
	line, _ := json.Marshal(notice)
	_, complaints, err := system.Capture(ctx, system.Command{
		Argv: append([]string{program}, conf.NotifyCommand[1:]...), Dir: env.Home(), Env: env, Input: bytes.NewReader(append(line, '\n')),
	})
	if err != nil {
		return fmt.Errorf("%w: %s", err, builder.Shorten(builder.OneLine(complaints), 300))
	}
	return nil
}
