package platform

import (
	"sync"
	"time"
)

// restAfter is the quiet after which the memory that was used for work is given back.
// It outlasts the second look for agents that follows each change.
const restAfter = 5 * time.Second

var rest = sync.OnceValue(func() *time.Timer { return time.AfterFunc(restAfter, ReleaseMemory) })

// ReleaseMemoryAtRest calls ReleaseMemory once it has not been called itself for a while.
func ReleaseMemoryAtRest() { rest().Reset(restAfter) }
