package look

// The icons are outlines on the marks' grid.
var (
	Inbox        = outline("inbox", "M2 9l1.8-5.5h8.4L14 9v3.8H2zM2 9h3.4l1 1.6h3.2l1-1.6H14")
	Hierarchy    = outline("hierarchy", "M2.3 2.3h4.5v6H2.3zM9.2 2.3h4.5v3.2H9.2zM9.2 7.9h4.5v5.8H9.2zM2.3 10.7h4.5v3H2.3z")
	Recovery     = outline("recovery", "M2.7 8.6A5.4 5.4 0 1 0 4.2 4.3L2.6 5.8M2.5 2.6v3.3h3.3")
	History      = outline("history", "M8 2.2a5.8 5.8 0 1 0 0 11.6A5.8 5.8 0 0 0 8 2.2zM8 5v3.2l2.2 1.3")
	Incoming     = outline("incoming", "M8 2.2v7.3M5 6.7l3 3 3-3M2.5 10.5v3h11v-3")
	Environments = outline("environments", "M5.8 2.2h4.4M6.6 2.2v4.1L2.9 13.6h10.2L9.4 6.3V2.2M4.6 10.4h6.8")
	Trash        = outline("trash", "M2.5 4.4h11M6 4.4V2.4h4v2M3.9 4.4l.6 9.2h7l.6-9.2M6.7 7v4M9.3 7v4")
	Settings     = outline("settings", "M2 4.8h6.3M12 4.8h2M2 11.2h2M7.7 11.2H14M10.2 3a1.8 1.8 0 1 0 0 3.6A1.8 1.8 0 0 0 10.2 3z"+
		"M5.8 9.4a1.8 1.8 0 1 0 0 3.6A1.8 1.8 0 0 0 5.8 9.4z")
	Search   = outline("search", "M7 2.5a4.5 4.5 0 1 0 0 9A4.5 4.5 0 0 0 7 2.5zM10.4 10.4l3.3 3.3")
	Keyboard = outline("keyboard", "M1.7 4h12.6v8H1.7zM5.2 9.5h5.6M4.3 6.6h.4M7.8 6.6h.4M11.3 6.6h.4")
	Quit     = outline("quit", "M8 2v5.6M4.7 4.2a5.2 5.2 0 1 0 6.6 0")
	Close    = outline("close", "M4 4l8 8M12 4l-8 8")
	Folded   = outline("folded", "M6.2 4.2L10 8l-3.8 3.8")
	Unfolded = outline("unfolded", "M4.2 6.2L8 10l3.8-3.8")
	Bolt     = outline("bolt", "M9 2L3.8 9H8l-1 5 5.2-7H8z")
	Sidebar  = outline("sidebar", "M2.3 3h11.4v10H2.3zM6.2 3v10")
	Columns  = outline("columns", "M2 3h5v10H2zM9 3h5v10H9z")
	Enlarge  = outline("enlarge", "M9.5 2.5h4v4M13.5 2.5L9.2 6.8M6.5 13.5h-4v-4M2.5 13.5l4.3-4.3")
	Folder   = outline("folder", "M2 3.3h4.2l1.5 1.7H14v7.7H2z")
	File     = outline("file", sheet)
	TextFile = outline("text-file", sheet+"M6 8.3h4M6 10.8h4")
	CodeFile = outline("code-file", "M5.3 4.6L2 8l3.3 3.4M10.7 4.6L14 8l-3.3 3.4")
	DataFile = outline("data-file", "M2.3 3h11.4v10H2.3zM2.3 6.4h11.4M6.4 3v10")
	Picture  = outline("picture", "M2.3 3h11.4v10H2.3zM2.3 11l3.4-3.4 5 5.4M10.6 6h.3")
)

const sheet = "M3.6 2h5.5l3.3 3.3V14H3.6zM9 2v3.4h3.4"

func outline(name, path string) Mark {
	return Mark{name: name, path: path, Color: Muted, outlined: true}
}
