package adopted

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/muster-app/muster/app/base/system"
	"github.com/muster-app/muster/platform"
)

// settledAfter is how long a new process may take to get its terminal, or to become one of Muster's own agents.
const settledAfter = 5 * time.Second

// scanner follows the processes that are agents started by hand, or may yet become one. It looks at any other only once.
type scanner struct {
	// supervisor is the script that runs Muster's own.
	supervisor string
	births     platform.Births
	followed   map[int]followed
}

type followed struct {
	platform.ProcessInfo
	// usersOwn is true where it has a terminal of the user's, and settled where only another program could change that.
	usersOwn, settled bool
}

// scan returns the processes in the user's own terminals.
func (s *scanner) scan(ctx context.Context) (table []platform.ProcessInfo, err error) {
	rows, known := s.births.Next()
	if known {
		for pid := range s.followed {
			if row, err := platform.Inspect(pid); err == nil {
				rows = append(rows, row)
			}
		}
	} else if rows, err = system.Processes(ctx); err != nil {
		s.births = platform.Births{}
		return nil, err
	}
	earlier := s.followed
	s.followed = map[int]followed{}
	for _, row := range rows {
		if one := s.judge(row, earlier[row.PID]); one.usersOwn || !one.settled {
			s.followed[row.PID] = one
		}
	}
	for _, pid := range slices.Sorted(maps.Keys(s.followed)) {
		if one := s.followed[pid]; one.usersOwn {
			table = append(table, one.ProcessInfo)
		}
	}
	return table, nil
}

func (s *scanner) judge(row platform.ProcessInfo, was followed) followed {
	one := followed{ProcessInfo: row, settled: time.Since(row.Started()) > settledAfter}
	switch {
	case row.Foreground <= 0: // it has no terminal
	case was.settled && was.Process == row.Process && was.Name == row.Name:
		one.usersOwn = true
	case !row.ReadsTerminal():
	case slices.Contains(row.Argv(), s.supervisor), row.Environment()["MUSTER_BUILDER"] != "":
		one.settled = true
	default:
		one.usersOwn = true
	}
	return one
}
