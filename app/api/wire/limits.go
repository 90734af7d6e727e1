package wire

import (
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/muster-app/muster/app/builder"
)

// limits bound what a client takes. A short text of many values can take a lot of memory, so both are counted.
type limits struct{ snapshotBytes, snapshotValues, rows, replyBytes, replyValues int }

// The tray may speak for many machines. One of those is trusted less.
var (
	trayLimits    = limits{snapshotBytes: 128 << 20, snapshotValues: 1 << 24, rows: 1 << 20, replyBytes: 1 << 30, replyValues: 1 << 28}
	machineLimits = limits{snapshotBytes: 8 << 20, snapshotValues: 200_000, rows: 5000, replyBytes: 64 << 20, replyValues: 1_000_000}
)

// ErrNotAPI says that an answer was not Muster's.
var ErrNotAPI = errors.New("what it sent is not Muster's API")

func (l limits) checkRows(snapshot builder.Snapshot) error {
	if len(snapshot.Builders)+len(snapshot.Architects)+len(snapshot.Plots) > l.rows {
		return fmt.Errorf("%w (more than %d builders and workspaces)", ErrNotAPI, l.rows)
	}
	return nil
}

// readWithin reads a body of JSON, and closes it.
func readWithin(body io.ReadCloser, mostBytes, mostValues int) ([]byte, error) {
	defer body.Close()
	text, err := io.ReadAll(io.LimitReader(body, int64(mostBytes)+1))
	if err != nil {
		return nil, err
	}
	if len(text) > mostBytes {
		return nil, fmt.Errorf("%w (an answer of more than %s)", ErrNotAPI, humanize.IBytes(uint64(mostBytes)))
	}
	return text, checkValues(text, mostValues)
}

// checkValues counts the commas and brackets of JSON that are outside its strings.
func checkValues(text []byte, most int) error {
	if len(text) <= most {
		return nil
	}
	values, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '[' || c == '{'):
			values++
		}
	}
	if values > most {
		return fmt.Errorf("%w (an answer of more than %d values)", ErrNotAPI, most)
	}
	return nil
}
