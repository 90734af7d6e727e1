package transcript

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
)

// Repair is what was wrong with a file that has been put back. Its zero value says that nothing was.
type Repair struct {
	// Fault is "missing", "empty", "cut short" or "replaced".
	Fault string
	// Aside is where the file that stood there is now.
	Aside string
}

// String words the repair for the user.
func (r Repair) String() string {
	if r.Fault == "" {
		return ""
	}
	words := "its transcript was " + r.Fault + ", so Muster put its own copy back"
	if r.Aside != "" {
		words += "; what stood there is now " + r.Aside
	}
	return words
}

// PutBack compares all of a file with its copy, and gives it what it lacks. No agent may have it open.
func (c Copy) PutBack(origin string, judge Judge) (Repair, error) {
	if err := c.follow(origin, judge, math.MaxInt64); err != nil {
		return Repair{}, err
	}
	ours, err := openLines(c.Of(origin))
	if err != nil {
		return Repair{}, err
	}
	defer ours.close()
	fault, err := faultOf(origin, ours)
	if fault == "" || err != nil {
		return Repair{}, err
	}
	repair := Repair{Fault: fault}
	if err := safefile.MakeDir(filepath.Dir(origin)); err != nil {
		return repair, err
	}
	if info, err := os.Stat(origin); err == nil && info.Size() > 0 {
		repair.Aside = AsideName(origin)
		if err := os.Rename(origin, repair.Aside); err != nil {
			return repair, err
		}
	}
	if err := replace(origin, ours.from(0), nil); err != nil {
		return repair, fmt.Errorf("its transcript is %s, and Muster's copy cannot be put back: %w", fault, err)
	}
	return repair, safefile.SyncDir(filepath.Dir(origin))
}

func faultOf(origin string, ours lineFile) (string, error) {
	theirs, err := openLines(origin)
	if err != nil || ours.size == 0 {
		return "", err
	}
	defer theirs.close()
	switch {
	case theirs.file == nil:
		return "missing", nil
	case theirs.size == 0:
		return "empty", nil
	case theirs.size > ours.size || !ours.agrees(theirs, 0, theirs.size):
		return "replaced", nil
	case theirs.size < ours.size:
		return "cut short", nil
	}
	return "", nil
}

// AsideName returns a name beside a file, whose ending keeps every agent from reading or expiring it.
func AsideName(path string) string {
	return path + time.Now().Format(".20060102-150405.000000") + ".displaced"
}
