package platform

// A NodeQueue tells of changes to single files and folders, each of which it holds open, as macOS's kqueue does.
// It says neither what has changed nor, for a folder, which name, and nothing of the files within a folder.
type NodeQueue interface {
	// Watch has changed called, from the queue's goroutine, until release is.
	Watch(path string, changed func()) (release func(), err error)
	// Close ends the queue. Every watch must have been released.
	Close()
}
