package agent

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/muster-app/muster/app/base/safefile"
	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/app/config"
	"github.com/muster-app/muster/platform"
)

// settledAfter is how long a new process may take to get its terminal, or to become the program that it was started for.
const settledAfter = 5 * time.Second

// Census follows the processes that are agents of the user's own, or may yet become one: a shell can exec any program.
// It looks at every other only once, and so at those of Muster's builders.
type Census struct {
	Paths config.Paths
	// Daemons has it count agents that have no terminal too.
	Daemons bool

	mu       sync.Mutex // guards births and followed
	births   platform.Births
	followed map[int]counted
}

type counted struct {
	platform.ProcessInfo
	// settled is true where only another program could change whether it counts.
	counts, settled bool
}

// Take returns the processes that count now. With no census, that is the whole table.
func (c *Census) Take(ctx context.Context) (table []platform.ProcessInfo, err error) {
	if c == nil {
		return system.Processes(ctx)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	rows, known := c.births.Next()
	if known {
		for pid := range c.followed {
			if row, err := platform.Inspect(pid); err == nil {
				rows = append(rows, row)
			}
		}
	} else if rows, err = system.Processes(ctx); err != nil {
		c.births = platform.Births{}
		return nil, err
	}
	earlier := c.followed
	c.followed = map[int]counted{}
	for _, row := range rows {
		if one := c.judge(row, earlier[row.PID]); one.counts || !one.settled {
			c.followed[row.PID] = one
		}
	}
	for _, pid := range slices.Sorted(maps.Keys(c.followed)) {
		if one := c.followed[pid]; one.counts {
			table = append(table, one.ProcessInfo)
		}
	}
	return table, nil
}

func (c *Census) judge(row platform.ProcessInfo, was counted) counted {
	one := counted{ProcessInfo: row, settled: time.Since(row.Started()) > settledAfter}
	switch {
	case was.settled && was.Process == row.Process && was.Name == row.Name:
		one.counts = true
	case !c.mayCount(row):
	case slices.Contains(row.Argv(), c.Paths.Supervisor()), safefile.Within(row.Environment()[ReportVariable], c.Paths.Data):
		one.settled = true
	default:
		one.counts = true
	}
	return one
}

func (c *Census) mayCount(row platform.ProcessInfo) bool {
	if row.Foreground > 0 && row.ReadsTerminal() {
		return true
	}
	if !c.Daemons {
		return false
	}
	name, _, _ := Recognize(row.Argv())
	return name != ""
}
