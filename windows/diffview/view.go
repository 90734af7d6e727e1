// Package diffview shows a patch by file, in colour, unified or side by side, with a review's marks where it has any.
package diffview

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/muster-app/muster/app/feature/review/comment"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/widgets"
)

// Content is what a View shows.
type Content struct {
	Files Files
	// Against says what the patch is relative to, and Empty what to say of one with no file.
	Against, Empty string
	// Cut says that there was more.
	Cut bool
	// The rest is as in comment.Review.
	Comments []comment.Comment
	Viewed   map[string]string
	Texts    map[string]string
}

// Review is what the user can do to a builder's work. The view only asks, and is then given new content.
type Review interface {
	// Comment is given all of a request but its builder and its text.
	Comment(comment.Request)
	Edit(comment.Comment)
	Resolve(comment.Comment)
	// MarkViewed takes the mark away where the version is "".
	MarkViewed(file, version string)
	// WantText asks for a file to be among the content's Texts.
	WantText(file string)
}

// View belongs to Fyne's goroutine.
type View struct {
	*fyne.Container
	window *desk.Window
	// review is nil for a patch that is only looked at.
	review  Review
	content Content
	files   []*file
	byFile  map[string][]*comment.Comment
	// split is true for the two sides side by side.
	split bool
	// folded has the user's own choices, each for one version of a file, and revealed the further lines that they have asked for.
	folded   map[[2]string]bool
	revealed map[string][][2]int

	// places has what each line shows, and starts the line at which each file begins. current is the file at the top.
	places  []place
	starts  []int
	current int
	// colours are by hunk. colouring is true while some are being made.
	colours   map[hunkName][][]widgets.Span
	colouring bool

	text   *widgets.Document
	tree   *tree
	bar    *bar
	finder *finder
}

// New returns a view of nothing. Its bar has some further parts at its left and at its right.
func New(window *desk.Window, review Review, left, right []fyne.CanvasObject) *View {
	v := &View{window: window, review: review, text: widgets.NewDocument(), split: window.Draft(splitSetting) != ""}
	v.text.Side = 8
	v.text.End = 6
	v.text.OnView = v.scrolled
	v.text.OnFold = v.fold
	v.text.OnButton = v.press
	v.text.OnKey = v.typedKey
	v.text.OnRune = v.typedRune
	if review != nil {
		v.text.OnGutter = v.comment
		v.text.Entries = func() []widgets.Entry { return []widgets.Entry{{Label: "Comment…", Do: v.comment}} }
	}
	v.tree = newTree(v)
	v.finder = newFinder(v)
	v.text.OnFind = v.finder.open
	v.bar = newBar(v, left, right)
	least := func() fyne.Size { return fyne.NewSize(360, 160) }
	// The order of the objects is that of the Tab key.
	v.Container = container.New(widgets.Arranged{Least: least, Arrange: v.arrange},
		slices.Concat([]fyne.CanvasObject{v.bar.ground, v.tree.frame, v.text.Frame}, v.bar.parts(), v.finder.parts())...)
	v.Clear()
	return v
}

// Clear shows nothing, and forgets what the user has folded and revealed.
func (v *View) Clear() {
	v.folded = map[[2]string]bool{}
	v.revealed = map[string][][2]int{}
	v.colours = map[hunkName][][]widgets.Span{}
	v.places = nil
	v.text.Reset(nil)
	v.Set(Content{})
}

// Set shows other content. What is in view stays there.
func (v *View) Set(content Content) {
	v.content = content
	v.files = content.shownFiles()
	v.byFile = map[string][]*comment.Comment{}
	for i, one := range content.Comments {
		v.byFile[one.File] = append(v.byFile[one.File], &content.Comments[i])
	}
	v.tree.build()
	v.Arrange()
	v.lay()
}

// lay sets the lines again.
func (v *View) lay() {
	var top place
	if len(v.places) > 0 {
		top = v.places[v.text.Top()]
	}
	below := 0
	if top.file != nil {
		below = v.text.Top() - v.starts[v.fileAt(v.text.Top())]
	}
	l := layout{View: v, kept: map[hunkName][][]widgets.Span{}}
	l.setAll()
	v.places = l.places
	v.starts = l.starts
	v.colours = l.kept
	v.text.SetAt(l.lines, v.lineLike(top, below))
	v.finder.count()
	widgets.Refit(v.tree.scroll)
}

// lineLike finds a place of an earlier layout, which was some lines below its file's heading. Its old number holds as the file grows.
func (v *View) lineLike(was place, below int) int {
	if was.file == nil || len(v.files) == 0 {
		return 0
	}
	i, same := slices.BinarySearchFunc(v.files, was.file.name, func(f *file, name string) int { return strings.Compare(f.name, name) })
	if !same {
		return v.starts[min(i, len(v.starts)-1)]
	}
	end := len(v.places)
	if i+1 < len(v.starts) {
		end = v.starts[i+1]
	}
	found := min(v.starts[i]+below, end-1)
	wanted, isCode := was.row(was.rows[0] < 0)
	for line, nearest := v.starts[i], math.MaxInt; line < end && isCode; line++ {
		one, has := v.places[line].row(wanted.before == 0)
		distance := max(one.after-wanted.after, wanted.after-one.after)
		if has && one.text == wanted.text && one.before == wanted.before && distance < nearest {
			found = line
			nearest = distance
		}
	}
	return found
}

func (v *View) fileAt(line int) int {
	return max(0, sort.Search(len(v.starts), func(i int) bool { return v.starts[i] > line })-1)
}

func (v *View) scrolled() {
	v.setCurrent(v.fileAt(v.text.Top()))
	v.colourInView()
}

func (v *View) setCurrent(file int) {
	v.current = file
	v.tree.reveal()
	v.bar.ground.Refresh()
}

func (v *View) goTo(file int) {
	if file >= 0 && file < len(v.files) {
		v.text.ScrollTo(v.starts[file])
		v.setCurrent(file) // the last files cannot reach the top
	}
}

func (v *View) commentsOn(f *file) []*comment.Comment { return slices.Clone(v.byFile[f.name]) }

func (v *View) isViewed(f *file) bool { return v.content.Viewed[f.name] == f.version }

func (v *View) isFolded(f *file) bool {
	if folded, chosen := v.folded[[2]string{f.name, f.version}]; chosen && v.text.Found == "" {
		return folded
	}
	return v.isViewed(f) && v.text.Found == ""
}

// fold takes a click on a file's heading or on a gap, by the number of its line. With none, it takes Enter.
func (v *View) fold(number string) {
	const step = 20
	line, err := strconv.Atoi(number)
	if err != nil {
		line = min(v.text.Caret().Line, len(v.places)-1)
	}
	switch at := v.places[line]; {
	case at.gap[0] > 0:
		v.reveal(at.file, [2]int{at.gap[0], at.gap[0] + step - 1}, [2]int{at.gap[1] - step + 1, at.gap[1]})
	case at.hunk != nil:
		v.comment()
	case slices.Contains(v.starts, line):
		v.folded[[2]string{at.file.name, at.file.version}] = !v.isFolded(at.file)
		v.lay()
	}
}

func (v *View) reveal(f *file, lines ...[2]int) {
	if v.review == nil {
		return
	}
	v.revealed[f.name] = append(v.revealed[f.name], lines...)
	v.review.WantText(f.name)
	v.lay()
}

func (v *View) press(line int, label string) {
	switch at := v.places[line]; label {
	case markViewed, markUnviewed:
		v.toggleViewed(v.fileAt(line))
	case showAll:
		v.reveal(at.file, [2]int{at.gap[0], cmp.Or(at.gap[1], math.MaxInt)})
	case editButton:
		v.review.Edit(*at.comment)
	case resolveButton:
		v.review.Resolve(*at.comment)
	}
}

// toggleViewed shows the mark at once, and goes on to the next file.
func (v *View) toggleViewed(i int) {
	if v.review == nil || i >= len(v.files) {
		return
	}
	f := v.files[i]
	version := f.version
	if v.isViewed(f) {
		version = ""
	}
	viewed := map[string]string{}
	maps.Copy(viewed, v.content.Viewed)
	viewed[f.name] = version
	v.content.Viewed = viewed
	delete(v.folded, [2]string{f.name, f.version})
	wasCurrent := i == v.current
	v.lay()
	if version != "" && wasCurrent {
		v.goTo(min(i+1, len(v.files)-1))
	}
	v.review.MarkViewed(f.name, version)
}

// comment asks for one on the selected lines of one file: on those that it now has or, with none of those, on the removed ones.
func (v *View) comment() {
	if v.review == nil {
		return
	}
	var present, removed comment.Request
	var first *file
	for _, part := range v.text.Chosen() {
		at := v.places[part.Line]
		one, isCode := at.row(part.Right)
		if first != nil && (at.file != first || at.gap[0] > 0) {
			break
		}
		if !isCode {
			continue
		}
		first = at.file
		request, number := &present, one.after
		if number == 0 {
			request, number = &removed, one.before
		}
		request.File = first.name
		request.Line = cmp.Or(request.Line, number)
		request.EndLine = number
		request.Quote = append(request.Quote, one.text)
	}
	removed.Removed = true
	switch {
	case present.Line > 0:
		v.review.Comment(present)
	case removed.Line > 0:
		v.review.Comment(removed)
	default:
		v.window.Bar.Tell("Select some lines first, or click a line's number.")
	}
}
