package browser

// mode is how much moves when a project becomes the active one.
type mode int

const (
	// highlightOnly moves nothing.
	highlightOnly mode = iota
	// expand, after a switch or a refocus, also opens the project and its environment and scrolls to them.
	expand
	// reset, after an explicit choice, also closes every other root.
	reset
)

// activate makes a project the active one, and returns the roots to scroll to, in order.
func (o *outline) activate(path string, how mode) (reveal []key) {
	project, in := o.project(path)
	changed := o.active != path
	o.active = path
	if in == "" || how == highlightOnly {
		return nil
	}
	bound := o.environmentOf(project)
	for n := range o.expanded {
		if how == reset && n.root != path && n.root != bound.Path {
			delete(o.expanded, n)
		}
	}
	o.expand(rootOf(path))
	if changed || how == reset {
		reveal = append(reveal, key{rootRow, in, rootOf(path)})
	}
	// The environment comes last, so that it stays in view where a long one leaves no room for both.
	if bound.Path != "" {
		o.expand(rootOf(bound.Path))
		reveal = append(reveal, key{rootRow, environments, rootOf(bound.Path)})
	}
	for _, root := range reveal {
		delete(o.Collapsed, root.section)
	}
	return reveal
}
