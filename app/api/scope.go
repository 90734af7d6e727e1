package api

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/locate"
)

// scope is what a stream shows.
type scope struct {
	// workspaces is sorted. If it is empty, the stream shows all.
	workspaces []string
	detail     bool
}

func scopeOf(r *http.Request) (scope, error) {
	query := r.URL.Query()
	var s scope
	for _, given := range query["workspace"] {
		if !filepath.IsAbs(given) {
			return s, failure(http.StatusBadRequest, "give each ?workspace= as an absolute path, percent-encoded")
		}
		path, _ := locate.Canonical(given) // it may be gone, or yet to come
		s.workspaces = append(s.workspaces, path)
	}
	slices.Sort(s.workspaces)
	var err error
	if s.detail, err = strconv.ParseBool(cmp.Or(query.Get("detail"), "false")); err != nil {
		return s, failure(http.StatusBadRequest, "?detail= takes true or false")
	}
	return s, nil
}

// key is the same for scopes that show the same.
func (s scope) key() string {
	return strconv.FormatBool(s.detail) + "\x00" + strings.Join(s.workspaces, "\x00")
}
