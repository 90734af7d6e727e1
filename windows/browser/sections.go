package browser

import (
	"maps"
	"slices"
)

type section string

const (
	environments section = "environments"
	research     section = "research"
	development  section = "dev"
	fleet        section = "fleet"
)

var usualOrder = []section{environments, research, development, fleet}

var sections = map[section]struct{ title, empty string }{
	environments: {"Research Environments", "No environments yet"},
	research:     {"Research Projects", "No projects yet"},
	development:  {"Development Projects", "No dev projects open"},
	fleet:        {"Fleet", ""},
}

// arrangement is what is remembered of the sections.
type arrangement struct {
	Order     []section        `json:"order"`
	Collapsed map[section]bool `json:"collapsed"`
}

// completed returns a saved arrangement with each known section once. Where environments is missing, it goes just before research.
func (a arrangement) completed() arrangement {
	saved := slices.Clone(a.Order)
	whole := arrangement{Collapsed: map[section]bool{}}
	if at := slices.Index(saved, research); at >= 0 && !slices.Contains(saved, environments) {
		saved = slices.Insert(saved, at, environments)
	}
	for _, one := range append(saved, usualOrder...) {
		if slices.Contains(usualOrder, one) && !slices.Contains(whole.Order, one) {
			whole.Order = append(whole.Order, one)
		}
	}
	maps.Copy(whole.Collapsed, a.Collapsed)
	return whole
}

// move puts a section at a place, or as near to it as there is one.
func (a *arrangement) move(one section, to int) {
	rest := slices.DeleteFunc(slices.Clone(a.Order), func(other section) bool { return other == one })
	a.Order = slices.Insert(rest, max(0, min(to, len(rest))), one)
}
