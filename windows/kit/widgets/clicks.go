package widgets

import "time"

// doubleClick is the longest gap within a double click.
const doubleClick = 400 * time.Millisecond

// Clicks tells a double click from a single one. Fyne's own way would delay every single one.
type Clicks struct{ last time.Time }

// Twice notes a click, and reports whether it closely follows one on the same thing.
func (c *Clicks) Twice(sameThing bool) bool {
	twice := sameThing && time.Since(c.last) < doubleClick
	c.last = time.Now()
	return twice
}
