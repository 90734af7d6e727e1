package git

import (
	"context"
	"strconv"
	"strings"
)

// wholeFile is more lines of context than a file is expected to have.
const wholeFile = 1 << 24

// unambiguous returns a patch whose every hunk fits only one place of its file, forwards and in reverse. git applies a hunk
// wherever its lines are found, so with the usual three lines of context it may patch a similar place once the right one has changed.
// Past the limit, it returns "".
func unambiguous(ctx context.Context, c call, from, to string, limit int) (patch string, err error) {
	take := func(lines, limit int) (string, error) {
		output := &limitedText{limit: limit}
		c.output = output
		err := c.run(ctx, "diff-tree", "-p", "-M", "--binary", "-U"+strconv.Itoa(lines), from, to)
		if output.cut {
			return "", nil
		}
		return output.text.String(), err
	}
	if patch, err = take(3, limit); patch == "" || err != nil {
		return "", err
	}
	whole, err := take(wholeFile, 8*limit)
	if whole == "" || err != nil {
		return patch, err
	}
	files := hunksIn(whole)
	for lines := 6; lines < wholeFile && isAmbiguous(hunksIn(patch), files); lines *= 2 {
		wider, err := take(lines, limit)
		if wider == "" || err != nil {
			return patch, err
		}
		patch = wider
	}
	return patch, nil
}

// hunk is a hunk's lines before and after the change. Each of the two begins with a line break.
type hunk struct{ before, after strings.Builder }

// hunksIn returns the hunks of a patch of git's, by the header line of their file.
func hunksIn(patch string) map[string][]*hunk {
	hunks := map[string][]*hunk{}
	var file string
	var current *hunk
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			file, current = line, nil
		case strings.HasPrefix(line, "@@ "):
			current = &hunk{}
			current.before.WriteByte('\n')
			current.after.WriteByte('\n')
			hunks[file] = append(hunks[file], current)
		case current == nil:
		case line[0] == '-':
			current.before.WriteString(line[1:])
		case line[0] == '+':
			current.after.WriteString(line[1:])
		case line[0] == ' ':
			current.before.WriteString(line[1:])
			current.after.WriteString(line[1:])
		}
	}
	return hunks
}

// isAmbiguous compares hunks with their whole files, which are one hunk each.
func isAmbiguous(hunks, files map[string][]*hunk) bool {
	repeats := func(text, part string) bool {
		return len(part) > 1 && strings.Index(text, part) != strings.LastIndex(text, part)
	}
	for file, parts := range hunks {
		if len(files[file]) != 1 {
			continue
		}
		whole := files[file][0]
		for _, part := range parts {
			if repeats(whole.before.String(), part.before.String()) || repeats(whole.after.String(), part.after.String()) {
				return true
			}
		}
	}
	return false
}
