package builder

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Usage is what a builder takes. Each part is zero where its agent does not report it.
type Usage struct {
	// Tokens are all that its conversation has sent and received, cached ones too.
	Tokens int64 `json:"tokens,omitempty"`
	// Context is how many of them its latest reply had before it, and Window how many the model can have.
	Context int64 `json:"context,omitempty"`
	Window  int64 `json:"window,omitempty"`
	// Cost is in US dollars, as the agent itself reckons it.
	Cost float64 `json:"cost,omitempty"`
	// Memory is what its processes have resident, in bytes.
	Memory int64 `json:"memory,omitempty"`
}

func tokenWords(n int64) string {
	value, prefix := humanize.ComputeSI(float64(n))
	return humanize.FtoaWithDigits(value, 1) + prefix
}

// Words are its parts, such as "1.2M tokens", "34% of context" and "230 MB".
func (u Usage) Words() (words []string) {
	if u.Tokens > 0 {
		words = append(words, tokenWords(u.Tokens)+" tokens")
	}
	if u.Context > 0 && u.Window > 0 {
		words = append(words, fmt.Sprintf("%d%% of context", 100*u.Context/u.Window))
	} else if u.Context > 0 {
		words = append(words, tokenWords(u.Context)+" in context")
	}
	if u.Cost > 0 {
		words = append(words, fmt.Sprintf("$%.2f", u.Cost))
	}
	if u.Memory > 0 {
		words = append(words, Size(u.Memory))
	}
	return words
}
