package desk

import (
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/windows/kit/widgets"
)

const (
	// draftLife is how long a draft is kept that nobody comes back to.
	draftLife = 30 * 24 * time.Hour
	saveAfter = time.Second
)

type draft struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

func (d *Desk) draftsFile() string { return filepath.Join(d.Data, "drafts.json") }

// Draft returns what the user has typed under a name and not sent, also in an earlier window.
func (d *Desk) Draft(name string) string {
	if d.drafts == nil {
		d.drafts = map[string]draft{}
		saved, _ := safefile.ReadJSON[map[string]draft](d.draftsFile()) // most users have none
		maps.Copy(d.drafts, saved)
		maps.DeleteFunc(d.drafts, func(_ string, one draft) bool { return time.Since(one.At) > draftLife })
	}
	return d.drafts[name].Text
}

// SetDraft keeps a text, or with none forgets it.
func (d *Desk) SetDraft(name, text string) {
	if d.Draft(name) == text {
		return
	}
	d.drafts[name] = draft{Text: text, At: time.Now()}
	if strings.TrimSpace(text) == "" {
		delete(d.drafts, name)
	}
	if !d.unsaved {
		d.unsaved = true
		time.AfterFunc(saveAfter, func() { d.ToUI(d.saveDrafts) })
	}
}

func (d *Desk) saveDrafts() {
	if d.unsaved {
		d.unsaved = false
		_ = safefile.WriteJSON(d.draftsFile(), d.drafts) // they last as long as the windows all the same
	}
}

// KeepDraft gives a dialog's input what was last typed in it. It returns what forgets that, once it has been used.
func (d *Desk) KeepDraft(name string, field *widgets.Field) (used func()) {
	field.SetText(d.Draft(name))
	field.Watch(func(text string) { d.SetDraft(name, text) })
	return func() {
		// The user may have begun another meanwhile.
		if d.Draft(name) == field.Text {
			d.SetDraft(name, "")
		}
	}
}
