package news

import (
	"time"

	"github.com/muster-app/muster/app/builder"
)

// Runs finds the runs that end after a time.
type Runs struct {
	Since time.Time
	// ended says of each run in the last snapshot whether it had ended.
	ended map[string]bool
}

// See takes in a snapshot, and returns the runs to tell of.
func (w *Runs) See(snapshot builder.Snapshot) (news []builder.Run) {
	ended := map[string]bool{}
	for _, run := range snapshot.Runs {
		ended[run.ID] = run.Status != builder.RunRunning
		// The user has just done those two, and is looking.
		expected := run.Status == builder.RunCancelled || run.Mode.RunsPatch() && run.Status == builder.RunSucceeded
		hadEnded, known := w.ended[run.ID]
		if ended[run.ID] && !hadEnded && !expected && (known || run.StartedAt.After(w.Since)) {
			news = append(news, run)
		}
	}
	w.ended = ended
	return news
}
