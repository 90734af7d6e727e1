package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// blobID returns the name that git would give to a file's or a link's very bytes, in a repository whose names have this length.
func blobID(path string, length int) (string, error) {
	sum := sha1.New()
	if length == 2*sha256.Size {
		sum = sha256.New()
	}
	if target, err := os.Readlink(path); err == nil {
		fmt.Fprintf(sum, "blob %d\x00%s", len(target), target)
		return hex.EncodeToString(sum.Sum(nil)), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	fmt.Fprintf(sum, "blob %d\x00", info.Size())
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// filtersOf returns the filter that each of some paths has, where it has one.
func filtersOf(ctx context.Context, git call, paths []string) (map[string]string, error) {
	git.input = strings.NewReader(strings.Join(paths, "\x00"))
	listing, err := git.text(ctx, "check-attr", "-z", "--stdin", "filter")
	filters := map[string]string{}
	for answer := range slices.Chunk(strings.Split(listing, "\x00"), 3) {
		if len(answer) == 3 && !slices.Contains([]string{"unspecified", "unset", "set"}, answer[2]) {
			filters[answer[0]] = answer[2]
		}
	}
	return filters, err
}

// notAsCheckedOut returns those of HEAD's files that a checkout would not give back byte for byte. One with other line
// endings, or from git-lfs or git-crypt, it would. One that a filter strips, such as a notebook with its output, it would not.
func (c checkout) notAsCheckedOut(ctx context.Context, names []string) (unproved []string, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	dir, removeDir, err := tempDir()
	if err != nil {
		return names, err
	}
	defer removeDir()
	trial := c.git.with("core.splitIndex=false", "core.sparseCheckout=false").silent()
	trial.env = maps.Clone(trial.env)
	trial.env["GIT_INDEX_FILE"] = filepath.Join(dir, "index")
	trial.selfContained = true
	if err := trial.run(ctx, "read-tree", "HEAD"); err != nil {
		return names, err
	}
	filters, err := filtersOf(ctx, trial, names)
	if err != nil {
		return names, err
	}
	trial.selfContained = len(filters) == 0
	files := filepath.Join(dir, "files")
	for len(names) > 0 {
		batch := c.firstBatch(names)
		names = names[len(batch):]
		trial.input = strings.NewReader(strings.Join(batch, "\x00"))
		if failure := trial.run(ctx, "checkout-index", "-z", "--stdin", "--prefix="+files+"/"); failure != nil {
			err = failure
		}
		for _, name := range batch {
			if !sameBytes(filepath.Join(c.dir, name), filepath.Join(files, name)) {
				unproved = append(unproved, name)
			}
		}
		_ = os.RemoveAll(files)
	}
	return unproved, err
}

// firstBatch returns as many of the files as may lie in the temporary folder at once.
func (c checkout) firstBatch(names []string) []string {
	room := int64(64 << 20)
	for i, name := range names {
		if info, err := os.Lstat(filepath.Join(c.dir, name)); err == nil {
			room -= info.Size()
		}
		if room < 0 {
			return names[:max(1, i)]
		}
	}
	return names
}

func sameBytes(a, b string) bool {
	first, firstErr := blobID(a, 2*sha256.Size)
	second, secondErr := blobID(b, 2*sha256.Size)
	return firstErr == nil && secondErr == nil && first == second
}
