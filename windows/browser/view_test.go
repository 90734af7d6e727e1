package browser

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/muster-app/muster/app/base/expect"
	"github.com/muster-app/muster/app/feature/research/environment"
	"github.com/muster-app/muster/app/feature/research/filetree"
	"github.com/muster-app/muster/app/tool/git"
	"github.com/muster-app/muster/windows/kit/desk"
	"github.com/muster-app/muster/windows/kit/look"
)

func open(t *testing.T, data string) *View {
	t.Helper()
	test.NewTempApp(t).Settings().SetTheme(look.Theme{})
	size := fyne.NewSize(1080, 700)
	window := (&desk.Desk{Data: data, ToUI: func(func()) {}}).NewWindow("environments", size, func() {})
	v := New(window)
	window.SetPage(&v.Page)
	window.SetContent(v.Content)
	window.Resize(size)
	v.Draw()
	return v
}

var sample = reading{listings: map[node]filetree.Listing{}, catalog: environment.Catalog{
	Environments: []environment.Environment{
		{Slug: "a", Name: "A", Path: "/a", Source: environment.Open, Color: "#61afef", BoundProjectCount: 1},
		{Slug: "b", Name: "B", Path: "/b", Source: environment.Resolved, Color: "#c678dd"},
	},
	Projects: []environment.Project{
		{Name: "P", Path: "/p", Binding: "a", EnvironmentSlug: "a", EnvironmentPath: "/a"}, {Name: "Unbound", Path: "/u"},
	},
	Dev: []environment.Project{{Name: "D", Path: "/d"}},
}}

func equal[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func texts(rows []row) string {
	var all []string
	for _, r := range rows {
		all = append(all, strings.TrimSpace(r.text+" "+r.mark.Letter()))
	}
	return strings.Join(all, ", ")
}

func TestEachHighlightMode(t *testing.T) {
	for _, c := range []struct {
		before, path string
		how          mode
		want         string
	}{
		{"/d", "/p", reset, "open [/a /p], lit [/a#61afef /p#fff676], scrolled [/p /a], collapsed []"},
		{"/d", "/p", expand, "open [/a /b /d /p], lit [/a#61afef /p#fff676], scrolled [/p /a], collapsed []"},
		{"/p", "/p", expand, "open [/a /b /d /p], lit [/a#61afef /p#fff676], scrolled [/a], collapsed [research]"},
		{"/d", "/p", highlightOnly, "open [/b /d], lit [/a#61afef /p#fff676], scrolled [], collapsed [environments research]"},
		{"/p", "/u", reset, "open [/u], lit [/u#fff676], scrolled [/u], collapsed [environments]"},
		{"/p", "/elsewhere", reset, "open [/b /d], lit [], scrolled [], collapsed [environments research]"},
	} {
		o := outline{catalog: sample.catalog, active: c.before, expanded: map[node]int{rootOf("/b"): 1, rootOf("/d"): 2}}
		o.Collapsed = map[section]bool{environments: true, research: true}
		var opened, lit, scrolled []string
		for _, root := range o.activate(c.path, c.how) {
			scrolled = append(scrolled, root.path)
		}
		for _, root := range slices.Concat(o.roots(environments), o.roots(research), o.roots(development)) {
			if o.expanded[root.node] != 0 {
				opened = append(opened, root.path)
			}
			if root.wash != "" {
				lit = append(lit, root.path+root.wash)
			}
		}
		slices.Sort(opened)
		equal(t, fmt.Sprint(c.path, " in mode ", c.how),
			fmt.Sprintf("open %v, lit %v, scrolled %v, collapsed %v", opened, lit, scrolled, slices.Sorted(maps.Keys(o.Collapsed))), c.want)
	}
}

func TestEachMenu(t *testing.T) {
	v := open(t, t.TempDir())
	v.show(sample)
	const elsewhere, paths = "Reveal in File Manager,Open in Terminal", "Copy Path,Copy Relative Path"
	for k, labels := range map[key]string{
		{rootRow, environments, rootOf("/a")}: elsewhere + ",Copy Path,,Remove from Workspace",
		{rootRow, environments, rootOf("/b")}: elsewhere + ",Copy Path,,Add to Workspace",
		{rootRow, research, rootOf("/p")}: "New File…,New Folder…,,Bind to Environment…,Unbind,," + elsewhere +
			",Copy Path,,Remove from Workspace",
		{rootRow, development, rootOf("/d")}:       "New File…,New Folder…,," + elsewhere + ",Copy Path,,Remove from Workspace",
		{folderRow, research, node{"/p", "/p/f"}}:  "New File…,New Folder…,,Rename…,Delete…,," + paths + ",," + elsewhere,
		{fileRow, research, node{"/p", "/p/f"}}:    "Rename…,Delete…,," + paths + ",," + elsewhere + ",Open in Editor,Open to the Side",
		{goneRow, research, node{"/p", "/p/f"}}:    "Restore,," + paths,
		{problemRow, research, node{"/p", "/p/f"}}: "Open in Editor,Copy Path,,Remove from Workspace",
		{section: environments}:                    "New Environment…,Add Existing…,,Move Section Up,Move Section Down",
	} {
		var got []string
		for _, entry := range v.menu(row{key: k}) {
			got = append(got, entry.Label)
		}
		equal(t, fmt.Sprint(k), strings.Join(got, ","), labels)
	}
	for root, copied := range map[string]string{"/a": "x/y", "/b": "/b/x/y"} {
		v.menu(row{key: key{goneRow, environments, node{root, root + "/x/y"}}})[3].Do()
		equal(t, "the relative path", fyne.CurrentApp().Clipboard().Content(), copied)
	}
	v.addExisting(environments, t.TempDir())
	expect.Contains(t, v.window.Bar.Shown().Text, "has no research-environment.toml")
}

func TestSectionsAreMigratedOnceAndRemembered(t *testing.T) {
	data := t.TempDir()
	if err := os.WriteFile(data+"/sections.json", []byte(`{"order": ["fleet", "old", "research", "dev"]}`), 0o644); err != nil {
		t.Fatal(err)
	}
	v := open(t, data)
	equal(t, "at first", texts(v.rows()[2:]),
		"Research Environments, No environments yet, Research Projects, No projects yet, Development Projects, No dev projects open")
	for _, y := range []float32{v.tree.find(key{section: environments}).box.Y + 5, 2000} {
		v.tree.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(50, y)}})
	}
	v.tree.DragEnd()
	v.shift(fleet, +1)
	v.toggle(v.tree.find(key{section: development}).row)
	equal(t, "opened again", fmt.Sprint(open(t, data).arrangement), "{[research fleet dev environments] map[dev:true]}")
}

func TestGitStatusRisesAndTheFilterKeepsTheWayDown(t *testing.T) {
	top := t.TempDir()
	script := exec.Command("sh", "-ec",
		`git init -q; mkdir -p p/deep/er p/old; cd p; echo '*.log' > .gitignore; touch clean gone deep/er/edited old/x ../outside
		git add -A; git -c user.name=a -c user.email=a@example.invalid commit -qm a
		mkdir fresh; touch fresh/one staged deep/a.log; git add staged; echo more | tee deep/er/edited ../outside; rm -r gone old`)
	script.Dir, script.Env = top, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + top}
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	root := top + "/p"
	o := outline{
		catalog: environment.Catalog{Dev: []environment.Project{{Name: "p", Path: root}}}, expanded: map[node]int{},
		listings: map[node]filetree.Listing{},
		marks:    map[string]git.Marks{root: git.ReadMarks(t.Context(), root)},
	}
	for _, dir := range []string{"", "/deep", "/fresh"} {
		o.expand(node{root, root + dir})
		o.listings[node{root, root + dir}] = filetree.List(root + dir)
	}
	equal(t, "the tree", texts(o.members(development)),
		"p M, deep M, er M, a.log, fresh ?, one ?, .gitignore, clean, staged A, gone D, old D")
	equal(t, "an ignored file", o.marks[root].Of("deep/a.log"), git.Ignored)
	o.filter = "ONE"
	equal(t, "filtered", texts(o.members(development)), "p M, fresh ?, one ?, gone D")
}

func TestTypingGoesOnAtTheEndOfTheFilterOnceThatHasTheFocus(t *testing.T) {
	v := open(t, t.TempDir())
	test.TypeOnCanvas(v.window.Canvas(), "größer")
	v.typedKey(fyne.KeyBackspace)
	v.window.Canvas().Focus(v.search)
	test.Type(v.search, "n")
	equal(t, "the filter", v.filter, "größen")
}
