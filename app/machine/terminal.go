package machine

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/muster-app/muster/app/action"
	"github.com/muster-app/muster/platform"
)

// TerminalRole is the command that another machine's terminal runs here, with an encoded action.Showing.
const TerminalRole = "show-terminal"

// encodeShowing gives letters and digits only, which stay one word through any number of shells.
func encodeShowing(showing action.Showing) string {
	text, _ := json.Marshal(showing)
	return hex.EncodeToString(text)
}

// DecodeShowing reads TerminalRole's argument.
func DecodeShowing(word string) (showing action.Showing, err error) {
	text, err := hex.DecodeString(word)
	if err = errors.Join(err, json.Unmarshal(text, &showing)); err != nil {
		return showing, fmt.Errorf("this command is for another machine's Muster; use `muster attach` (%w)", err)
	}
	return showing, nil
}

// TerminalCommand implements action.Fleet. The command is made from the machine's definition, and never from an answer of its.
func (f *Fleet) TerminalCommand(ctx context.Context, machine string, showing action.Showing) ([]string, error) {
	l, err := f.link(machine)
	if err != nil {
		return nil, err
	}
	argv := l.terminalArgv(TerminalRole, encodeShowing(showing))
	argv[0], err = platform.FindTool(ctx, argv[0])
	return argv, err
}
