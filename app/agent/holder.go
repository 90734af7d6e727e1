package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/muster-app/muster/platform"
)

// OpenError says that another process has a conversation open, or may have.
type OpenError struct {
	Agent string
	PID   int
	// Proven is false where that process only runs in the conversation's folder.
	Proven bool
}

func (e *OpenError) Error() string {
	if e.Proven {
		return fmt.Sprintf("its conversation is open in another %s (pid %d); quit that one first", e.Agent, e.PID)
	}
	return fmt.Sprintf("the %s that runs in its folder (pid %d) may have resumed its conversation; quit that one first", e.Agent, e.PID)
}

// Alone fails if some process has a conversation open, or may have. It needs no tray, and counts hosted agents and daemons too.
// left is when its builder was last known to be in it. With a census, a hosted agent counts only where it names its conversation in a file.
func Alone(ctx context.Context, census *Census, name string, place Place, id string, left time.Time) error {
	kind, known := builtIn[name]
	if !known || id == "" {
		return nil
	}
	files := NewFiles()
	defer files.Close()
	var told []int
	if sessions := kind.Traits().Sessions; sessions != nil {
		for _, session := range sessions(files, place) {
			if session.Conversation == id {
				return &OpenError{Agent: name, PID: session.PID, Proven: true}
			}
			told = append(told, session.PID)
		}
	}
	table, err := census.Take(ctx)
	if err != nil {
		return fmt.Errorf("cannot tell whether its conversation is open elsewhere: %w", err)
	}
	for _, process := range table {
		if slices.Contains(told, process.PID) {
			continue
		}
		recognized, _, words := Recognize(process.Argv())
		if recognized != name || !process.Mine() || hasTold(table, process, told) {
			continue
		}
		switch arguments := ParseArguments(kind, words); {
		case holds(process, arguments, table, id):
			return &OpenError{Agent: name, PID: process.PID, Proven: true}
		case mayHold(kind, files, Transcript{Place: place, ID: id}, left, process, arguments):
			return &OpenError{Agent: name, PID: process.PID}
		}
	}
	return nil
}

// hasTold reports whether a process is the launcher of one that has said where it is.
func hasTold(table []platform.ProcessInfo, process platform.ProcessInfo, told []int) bool {
	return slices.ContainsFunc(table, func(child platform.ProcessInfo) bool {
		return child.Parent == process.PID && slices.Contains(told, child.PID)
	})
}

// holds goes by the locks of a process that has any, and otherwise by the id that it was started with.
func holds(process platform.ProcessInfo, arguments Arguments, table []platform.ProcessInfo, id string) bool {
	held := HeldConversations(process.OpenFiles())
	if len(held) > 0 || arguments.Conversation != id {
		return slices.Contains(held, id)
	}
	// A launcher's child has the same arguments, and knows better.
	return !slices.ContainsFunc(table, func(child platform.ProcessInfo) bool {
		return child.Parent == process.PID && len(HeldConversations(child.OpenFiles())) > 0
	})
}

// mayHold is for an agent in the conversation's folder that was started by hand and names none. It may have been told
// to take the latest, or have been led to this one since, which has then been written to.
func mayHold(kind Agent, files *Files, t Transcript, left time.Time, process platform.ProcessInfo, arguments Arguments) bool {
	place, id := t.Place, t.ID
	dir, err := platform.WorkingDir(process.PID)
	if err != nil || dir != place.Dir || arguments.Headless || process.Environment()[ReportVariable] != "" {
		return false
	}
	if kind.Traits().LockOf != nil {
		return false
	}
	written, _ := kind.Transcript(files, place, id) // one that is not there is nobody's
	if (len(arguments.Unrepeatable) > 0 || kind.Traits().HidesArguments) && !written.IsZero() {
		recent := Recent(kind, files, place, process.Started())
		return len(recent) == 0 || recent[0].ID == id
	}
	return written.After(process.Started().Add(time.Second)) && written.After(left)
}
