package machine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/platform"
)

// needsUser is a fault that trying again will not mend.
type needsUser struct{ error }

func (n needsUser) Unwrap() error { return n.error }

// installError is a fault that installing Muster there mends.
type installError struct{ error }

func needsInstall(format string, args ...any) error {
	return needsUser{installError{fmt.Errorf(format, args...)}}
}

// fixFor says what a fault needs of the user.
func fixFor(err error) builder.Fix {
	if _, install := errors.AsType[installError](err); install {
		return builder.FixByInstall
	}
	if _, byHand := errors.AsType[needsUser](err); byHand {
		return builder.FixByHand
	}
	return ""
}

// explain is pure: it words why a carrier ended, from its complaints and its exit status.
func explain(complaints string, status int) error {
	lines := strings.Split(strings.TrimSpace(complaints), "\n")
	last := strings.TrimSuffix(quotable(lines[len(lines)-1], 200), ".")
	has := func(text string) bool { return strings.Contains(complaints, text) }
	advise := func(format string, args ...any) error { return needsUser{fmt.Errorf(format, args...)} }
	switch {
	case has("IDENTIFICATION HAS CHANGED"), has("has changed and you have requested strict checking"):
		return advise("its host key has changed; run `ssh %s` to see why, and go on only if you expected that", targetMark)
	case has("Host key verification failed"):
		return advise("its host key is unknown, and Muster cannot ask; run `ssh %s` once, and accept the key", targetMark)
	case has("Permission denied ("), has("Too many authentication failures"):
		return advise("it wants a password, or a key that is not loaded, and Muster cannot ask; run `ssh-copy-id %s` or `ssh-add`",
			targetMark)
	case status == 127, has("executable file not found"), has("muster: not found"), has("muster: command not found"):
		return needsInstall("muster was not found there, or cannot start (%s); run `muster machine install %s`", last, nameMark)
	case last != "":
		return errors.New(last + platform.NetworkHint(last))
	case status > 0:
		return fmt.Errorf("its command ended with status %d", status)
	}
	return errors.New("the connection was closed")
}

// A stranger's text has no control characters by now, so it cannot hold these.
const targetMark, nameMark = "\x01", "\x02"

// reason words a fault of this machine's.
func (d Definition) reason(err error) string {
	target := d.Target
	if target == "" {
		target = "HOST"
	}
	return quotable(strings.NewReplacer(targetMark, target, nameMark, d.Name).Replace(err.Error()), 500)
}
