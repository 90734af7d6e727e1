package slow

import (
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Backoff returns pauses that double from first to longest. They vary a little, so that those who failed together do not try together.
func Backoff(first, longest time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: first, MaxInterval: longest, Multiplier: 2, RandomizationFactor: 0.1}
}
