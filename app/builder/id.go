package builder

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// MaxIDLength is in bytes: an id is also a folder's name and part of a branch's.
const MaxIDLength = 64

// CheckID refuses an id or an architect's name that cannot be used everywhere it must go.
func CheckID(id string) error {
	fault := ""
	switch {
	case id == "":
		fault = "it is empty"
	case len(id) > MaxIDLength:
		fault = fmt.Sprintf("it is longer than %d bytes", MaxIDLength)
		id = Shorten(id, MaxIDLength)
	case strings.ContainsFunc(id, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("._-", r) }):
		fault = "it may hold only letters, digits, dots, dashes and underscores"
	case strings.ContainsAny(id[:1], ".-"):
		fault = "it begins with a dot or a dash"
	case strings.Contains(id, "..") || strings.HasSuffix(id, ".") || strings.HasSuffix(id, ".lock"):
		fault = `git allows no ".." in a branch name, and no "." or ".lock" at its end`
	default:
		return nil
	}
	return fmt.Errorf("%q cannot be an id: %s; choose another, such as fix-login", id, fault)
}

// Slug makes an id from the first words of a text. It is empty if there are none.
func Slug(text string) string {
	const maxSlug = 32
	slug := ""
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		longer := strings.TrimPrefix(slug+"-"+strings.ToLower(word), "-")
		if len(longer) > maxSlug {
			break
		}
		slug = longer
	}
	return slug
}

// FreeName returns name, or the first of name-2, name-3… that is not taken.
func FreeName(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = name + "-" + strconv.Itoa(n)
	}
	return candidate
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
