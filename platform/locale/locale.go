// Package locale keeps Fyne from logging errors, in every role, when the locale
// is C or POSIX. Fyne reads the locale in its init. This package imports only
// os, so Go initialises it first.
package locale

import "os"

var borrowed bool

func init() {
	if _, set := os.LookupEnv("LANGUAGE"); set {
		return
	}
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		value := os.Getenv(name)
		if value == "C" || value == "POSIX" || len(value) > 1 && value[:2] == "C." {
			break
		}
		if value != "" {
			return
		}
	}
	borrowed = os.Setenv("LANGUAGE", "en") == nil
}

// Restore takes the stand-in language away again, so that no agent inherits it.
func Restore() {
	if borrowed {
		_ = os.Unsetenv("LANGUAGE")
	}
}
