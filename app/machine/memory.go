package machine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/builder"
	"github.com/muster-app/muster/app/config"
)

// memory keeps a machine's last known rows on the disk. It is only a cache: the machine has the truth.
type memory struct {
	file string
	// addedAt tells the machine from an earlier one of its name.
	addedAt time.Time
	writing *sync.Mutex
}

type remembered struct {
	AddedAt time.Time        `json:"addedAt"`
	Part    builder.Snapshot `json:"part"`
}

func memoryOf(paths config.Paths, e entry) memory {
	return memory{file: filepath.Join(paths.Data, "machines", e.Name+".json"), addedAt: e.AddedAt, writing: new(sync.Mutex)}
}

// recall returns nothing for a file that is absent or damaged.
func (m memory) recall() (builder.Machine, builder.Snapshot) {
	kept, err := safefile.ReadJSON[remembered](m.file)
	if err != nil || !kept.AddedAt.Equal(m.addedAt) || len(kept.Part.Machines) != 1 {
		return builder.Machine{}, builder.Snapshot{}
	}
	peer := kept.Part.Machines[0]
	if info, err := os.Stat(m.file); err == nil && !peer.Dark {
		peer.SeenAt = info.ModTime()
	}
	return peer, kept.Part
}

// keep writes the part only if it has changed. The file's time says when a lit machine was last seen.
func (m memory) keep(current func() builder.Snapshot) {
	m.writing.Lock()
	defer m.writing.Unlock()
	part := current()
	peer := part.Machines[0]
	if peer.Connecting {
		return
	}
	if !peer.Dark {
		peer.Since = time.Time{}
	}
	part.Machines = []builder.Machine{peer}
	part.Revives = nil
	text, _ := json.Marshal(remembered{AddedAt: m.addedAt, Part: part})
	if safefile.Ensure(m.file, text) == nil && !peer.Dark { // a full disk costs only the cache
		safefile.Touch(m.file)
	}
}

func (m memory) forget() { _ = os.Remove(m.file) }
