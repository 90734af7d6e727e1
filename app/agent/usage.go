package agent

import (
	"os"
	"sync"

	"github.com/muster-app/muster/app/base/transcript"
	"github.com/muster-app/muster/app/builder"
)

// Meter is an agent that says what its conversation has used.
type Meter interface {
	Usage(*Files, Transcript) builder.Usage
}

// Tally is the usage of a transcript, as far as that has been read.
type Tally struct {
	builder.Usage
	// last names the latest reply, and lastTokens is what it has added. An agent may write one again as it grows.
	last       string
	lastTokens int64
	read       int64
	file       os.FileInfo
}

// AddReply counts the tokens of one reply, of which some were its context.
func (t *Tally) AddReply(id string, tokens, context int64) {
	if tokens == 0 {
		return
	}
	if id == t.last {
		t.Tokens -= t.lastTokens
	}
	t.last = id
	t.lastTokens = tokens
	t.Tokens += tokens
	t.Context = context
}

// tallies lets a process that lives on read only what a transcript has gained.
var tallies = struct {
	sync.Mutex
	byPath map[string]Tally
}{byPath: map[string]Tally{}}

// UsageOfLines is Meter's Usage for files of lines. It reads the file that the agent writes to.
func UsageOfLines(format LineFormat, files *Files, t Transcript, count func(line []byte, tally *Tally)) builder.Usage {
	const mostKept = 200
	paths := append(t.Copy.Paths(t.ID), format.TranscriptFiles(files, t.Place, t.ID)...)
	if len(paths) == 0 {
		return builder.Usage{}
	}
	path := paths[len(paths)-1]
	info, err := os.Stat(path)
	if err != nil {
		return builder.Usage{}
	}
	tallies.Lock()
	defer tallies.Unlock()
	tally := tallies.byPath[path]
	if tally.file == nil || !os.SameFile(tally.file, info) || info.Size() < tally.read {
		tally = Tally{file: info}
	}
	tally.read = transcript.EachLineFrom(path, tally.read, func(line []byte) { count(line, &tally) })
	if len(tallies.byPath) >= mostKept {
		clear(tallies.byPath)
	}
	tallies.byPath[path] = tally
	return tally.Usage
}
