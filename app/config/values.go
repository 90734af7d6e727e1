package config

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"github.com/muster-app/muster/platform"
)

// Each value checks itself while it is decoded, so that its error has a line number.

// Days is a number of days, zero or more.
type Days float64

// UnmarshalTOML takes a number, quoted or not.
func (d *Days) UnmarshalTOML(value any) (err error) {
	*d, err = ParseDays(fmt.Sprint(value))
	return err
}

// ParseDays reads a number of days.
func ParseDays(text string) (Days, error) {
	days, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || days < 0 || math.IsNaN(days) || math.IsInf(days, 0) {
		return 0, fmt.Errorf("%q is not a number of days, such as 7", text)
	}
	return Days(days), nil
}

// Count is a whole number from 1 to maxCount.
type Count int

const maxCount = 64

// UnmarshalTOML takes a number, quoted or not.
func (c *Count) UnmarshalTOML(value any) error { return readCount((*int)(c), value, maxCount) }

// Limit is a whole number from 1 to maxLimit.
type Limit int

const maxLimit = 100_000

// UnmarshalTOML takes a number, quoted or not.
func (l *Limit) UnmarshalTOML(value any) error { return readCount((*int)(l), value, maxLimit) }

func readCount(into *int, value any, most int) error {
	count, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value)))
	if err != nil || count < 1 || count > most {
		return fmt.Errorf("%v is not a whole number from 1 to %d", value, most)
	}
	*into = count
	return nil
}

// Duration is a length of time above zero.
type Duration time.Duration

// UnmarshalTOML takes text such as "5m". A bare number has no unit, and is refused.
func (d *Duration) UnmarshalTOML(value any) error {
	text := strings.ToLower(strings.ReplaceAll(fmt.Sprint(value), " ", ""))
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return fmt.Errorf(`%v is not a length of time, such as "5m" or "90s"`, value)
	}
	*d = Duration(duration)
	return nil
}

// Words is a command line, or part of one.
type Words []string

// UnmarshalJSON takes what UnmarshalTOML does.
func (w *Words) UnmarshalJSON(text []byte) error {
	var value any
	if err := json.Unmarshal(text, &value); err != nil || value == nil {
		return err
	}
	return w.UnmarshalTOML(value)
}

// UnmarshalTOML takes a list of words, or one string that is split as a shell
// would split it. Nothing is expanded.
func (w *Words) UnmarshalTOML(value any) error {
	switch value := value.(type) {
	case string:
		parser := shellwords.NewParser()
		words, err := parser.Parse(value)
		if err != nil || parser.Position >= 0 {
			return fmt.Errorf(`%q is not a plain command; write it as a list, such as ["sh", "-c", "…"]`, value)
		}
		*w = words
		return nil
	case []any:
		return (*Texts)(w).UnmarshalTOML(value)
	}
	return fmt.Errorf(`%v is not a list of words, such as ["one", "two"]`, value)
}

// String spells the words so that UnmarshalTOML reads them back.
func (w Words) String() string {
	quoted := slices.Clone(w)
	for i, word := range w {
		if word == "" || strings.ContainsAny(word, " \t\n\"'\\`$;&|<>()#") {
			quoted[i] = platform.QuoteCommand([]string{word})
		}
	}
	return strings.Join(quoted, " ")
}

// Texts is a list of strings. One may stand alone, without brackets.
type Texts []string

// UnmarshalTOML takes a string or a list of them.
func (t *Texts) UnmarshalTOML(value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	*t = nil
	for _, item := range list {
		text, ok := item.(string)
		if !ok {
			return fmt.Errorf("%v must be in quotes", item)
		}
		if isList || strings.TrimSpace(text) != "" {
			*t = append(*t, text)
		}
	}
	return nil
}
