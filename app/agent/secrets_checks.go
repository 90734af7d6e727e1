package agent

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// Check recognises a secret in a text after its value is gone, as when only a closed terminal had it.
// It is too short to give the value back: about one in a million of all texts of that length fits it.
type Check struct {
	Name   string `json:"name"`
	Length int    `json:"length"`
	Sum    uint32 `json:"sum"`
}

func checkSum(value string) uint32 {
	const bits = 20
	sum := sha256.Sum256([]byte(value))
	return binary.BigEndian.Uint32(sum[:]) >> (32 - bits)
}

// Fits reports whether a value may be the check's secret.
func (c Check) Fits(value string) bool { return len(value) == c.Length && checkSum(value) == c.Sum }

// Recognize adds what checks find in a text, for those of their secrets that are not known already.
func (s Secrets) Recognize(checks []Check, text string) {
	inWord := func(at int) bool {
		return at > 0 && at < len(text) && IsAlphanumeric(rune(text[at-1])) && IsAlphanumeric(rune(text[at]))
	}
	for _, check := range checks {
		if check.Length < minSecretLength || check.Fits(s[check.Name]) {
			continue
		}
		for start, end := 0, check.Length; end <= len(text); start, end = start+1, end+1 {
			if !inWord(start) && !inWord(end) && check.Fits(text[start:end]) {
				s.Add(text[start:end])
			}
		}
	}
}

// Claims reports whether a stored command takes from a variable a secret other than this value.
func (s Spec) Claims(name, value string) bool {
	isSame := func(check Check) bool { return check.Name == name && check.Fits(value) }
	return slices.Contains(s.Needs(), name) && !slices.ContainsFunc(s.Checks, isSame)
}
