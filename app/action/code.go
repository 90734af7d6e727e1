package action

import (
	"errors"

	"github.com/muster-app/muster/app/builder"
)

// Code is the kind of an error, for a program to decide by. It is the same on both sides of the API.
type Code string

// The codes. Codes says what each means.
const (
	CodeFailed        Code = "failed"
	CodeInvalid       Code = "invalid"
	CodeUnknownAction Code = "unknown-action"
	CodeNotFound      Code = "not-found"
	CodeTaken         Code = "taken"
	CodeUnreachable   Code = "unreachable"
	CodeOtherMachine  Code = "other-machine"
	CodeUnreadable    Code = "unreadable"
	CodeStopped       Code = "stopped"
	CodeBusy          Code = "busy"
	CodeNoWorktree    Code = "no-worktree"
	CodeUntrusted     Code = "untrusted"
	CodeHandedOff     Code = "handed-off"
	CodeUnsupported   Code = "unsupported"
	CodeNothingToDo   Code = "nothing-to-do"
	CodeChanged       Code = "changed"
)

// Codes returns every code with its meaning.
func Codes() map[Code]string {
	return map[Code]string{
		CodeFailed:        "The action was tried, or its request was judged, and the message has the cause.",
		CodeInvalid:       "The request cannot be read.",
		CodeUnknownAction: "No action has that name.",
		CodeNotFound:      "No builder has that id.",
		CodeTaken:         "A builder has that id already.",
		CodeUnreachable:   "The machine cannot be reached, and nothing was done.",
		CodeOtherMachine:  "This works only on the machine that has the files.",
		CodeUnreadable:    "The builder's state or the workspace's folder cannot be read.",
		CodeStopped:       "The builder, its dev server or the run is not running.",
		CodeBusy:          "Something is under way, or waits for the user.",
		CodeNoWorktree:    "The builder has no worktree of its own, or that is gone or has lost its repository.",
		CodeUntrusted:     "The builder has a teammate's files that the user has not trusted.",
		CodeHandedOff:     "A teammate owns the builder.",
		CodeUnsupported:   "Muster cannot do this for this kind of builder or run.",
		CodeChanged:       "The builder no longer asks what the answer was meant for, and nothing was answered.",
		CodeNothingToDo:   "What the action would work on is not there, or it has been done already.",
	}
}

// CodeOf returns an error's code, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	var coded interface{ ErrorCode() Code }
	if errors.As(err, &coded) && coded.ErrorCode() != "" {
		return coded.ErrorCode()
	}
	if _, absent := errors.AsType[*builder.NotFoundError](err); absent {
		return CodeNotFound
	}
	return CodeFailed
}
