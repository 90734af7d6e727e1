package agent

import (
	"path/filepath"

	"github.com/muster-app/muster/platform"
)

// Locate looks afresh where an agent has its conversation and where it works, which is too slow to do for every snapshot.
// A wrapper may have given the agent other folders than place names, so the environments of its processes are tried too.
func Locate(kind Agent, place Place, run Run, reported Progress, processes func() []platform.ProcessInfo) Progress {
	files := NewFiles()
	defer files.Close()
	find := kind.Traits().FindTranscript
	if find != nil {
		reported.Transcript = ""
	}
	progress, found := followIn(kind, files, place, run, reported)
	if home := kind.Traits().Home; !found && home != nil {
		for _, process := range processes() {
			elsewhere := reported
			elsewhere.Home = home(Place{Dir: place.Dir, Env: process.Environment()})
			if there, found := followIn(kind, files, place, run, elsewhere); found {
				progress = there
				break
			}
		}
	}
	recorder := RecorderOf(kind)
	if recorder == nil || progress.Conversation == "" {
		return progress
	}
	if find != nil {
		progress.Transcript = find(files, progress.At(place), progress.Conversation)
	}
	if dir := recorder.Folder(files, Transcript{Place: progress.At(place), ID: progress.Conversation}); filepath.IsAbs(dir) {
		progress.Dir = dir
	}
	return progress
}

// followIn is Follow, and reports whether the agent's files bear out what it has reported.
func followIn(kind Agent, files *Files, place Place, run Run, reported Progress) (_ Progress, found bool) {
	place = reported.At(place)
	progress := kind.Follow(files, place, run, reported)
	if progress.Conversation == "" || !progress.Used {
		return progress, progress.Conversation != "" && progress.Up
	}
	_, err := kind.Transcript(files, place, progress.Conversation)
	return progress, err == nil
}
