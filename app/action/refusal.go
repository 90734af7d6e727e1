package action

import (
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/builder"
)

// Refusal is why an action does not apply, in full for a command and in brief for a menu.
type Refusal struct {
	Code        Code
	Brief, Full string
	// unanswered marks one that rests on a reading which did not wait.
	unanswered bool
}

func (r *Refusal) Error() string { return r.Full }

// ErrorCode lets CodeOf read the code.
func (r *Refusal) ErrorCode() Code { return r.Code }

// Refuse returns a Refusal.
func Refuse(code Code, brief, format string, args ...any) error {
	return &Refusal{Code: code, Brief: brief, Full: fmt.Sprintf(format, args...)}
}

// WhyNot says in a few words why the action cannot be done now, or "" if it can.
func (a Action[Request, Result]) WhyNot(snapshot builder.Snapshot, request Request) string {
	if err := Reachable(snapshot.Machine(a.machine)); err != nil || a.Check == nil {
		return Briefly(err)
	}
	if a.machine != "" {
		snapshot = snapshot.On(a.machine)
	}
	return Briefly(a.Check(snapshot, request))
}

// Briefly words a refusal in as few words as it has, or nil as "".
func Briefly(err error) string {
	if refusal, brief := errors.AsType[*Refusal](err); brief {
		return refusal.Brief
	}
	if err != nil {
		return err.Error()
	}
	return ""
}
