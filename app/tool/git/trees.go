package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"strings"
)

// Version is what a tree has at one path.
type Version struct {
	Mode   string `json:"mode,omitempty"`
	Object string `json:"object,omitempty"`
}

// IsLink reports whether its content is a symbolic link's target.
func (v Version) IsLink() bool { return v.Mode == linkMode }

// Tree is a state of a worktree's files, by path.
type Tree map[string]Version

// ReadTree lists a commit's or a tree's files and submodules.
func ReadTree(ctx context.Context, repository, name string) (Tree, error) {
	return call{dir: repository}.tree(ctx, name)
}

func (c call) tree(ctx context.Context, name string) (Tree, error) {
	listing, err := c.text(ctx, "ls-tree", "-r", "-z", "--full-tree", name)
	tree := Tree{}
	for _, entry := range splitNUL(listing) {
		about, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			tree[path] = Version{Mode: fields[0], Object: fields[2]}
		}
	}
	return tree, err
}

// Trees returns the three states of the packed worktree: its HEAD, its index and its folder.
func (p Packed) Trees(ctx context.Context, repository string) ([]Tree, error) {
	head, err := ReadTree(ctx, repository, p.Head)
	if err != nil {
		return nil, err
	}
	index, err := ReadTree(ctx, repository, p.Commit+":"+packedIndex)
	if err != nil {
		return nil, err
	}
	folder := maps.Clone(index)
	for _, path := range p.deleted {
		delete(folder, path)
	}
	for _, file := range p.files {
		folder[file.path] = Version{Mode: file.mode, Object: file.blob}
	}
	return []Tree{head, index, folder}, nil
}

// ReadObjects returns the start of each of some blobs, by name. A submodule's commit is left out.
func ReadObjects(ctx context.Context, repository string, objects []string, limit int64) (map[string]string, error) {
	contents := map[string]string{}
	if len(objects) == 0 {
		return contents, nil
	}
	output, stop := call{dir: repository}.fed(objects).piped(ctx, "cat-file", "--batch")
	defer stop()
	reader := bufio.NewReader(output)
	for _, object := range objects {
		header, err := reader.ReadString('\n')
		if err != nil {
			return nil, err
		}
		var name, kind string
		var size int64
		if _, missing := fmt.Sscan(header, &name, &kind, &size); missing != nil {
			continue
		}
		var content strings.Builder
		if _, err := io.CopyN(&content, reader, min(size, limit)); err != nil {
			return nil, err
		}
		// The rest, and the line break that follows each.
		if _, err := io.CopyN(io.Discard, reader, size-int64(content.Len())+1); err != nil {
			return nil, err
		}
		contents[object] = content.String()
	}
	return contents, nil
}
