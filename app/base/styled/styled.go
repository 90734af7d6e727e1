// Package styled reads a terminal's screen as tmux captures it, with its colours.
package styled

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/muster-app/muster/app/base/pattern"
)

// Run is a stretch of a row in one style.
type Run struct {
	Text string `json:"text"`
	Style
}

// Style is how text is drawn. A colour is #rrggbb, or empty for the terminal's own.
type Style struct {
	Fore      string `json:"fore,omitempty"`
	Back      string `json:"back,omitempty"`
	Bold      bool   `json:"bold,omitempty"`
	Dim       bool   `json:"dim,omitempty"`
	Inverse   bool   `json:"inverse,omitempty"`
	Underline bool   `json:"underline,omitempty"`
}

// styleOrText matches a change of style, a link's beginning or end, or the text between them.
var styleOrText = pattern.Lazy(`\x1b\[([0-9;:]*)m|\x1b\][^\x1b\a]*(?:\x1b\\|\a)|[^\x1b]+`)

// Parse returns the runs of each row. A style carries over from one row to the next.
func Parse(screen string) (rows [][]Run) {
	var now Style
	for line := range strings.Lines(strings.ReplaceAll(screen, "\u00a0", " ")) {
		row := []Run{}
		for _, match := range styleOrText().FindAllStringSubmatch(strings.TrimSuffix(line, "\n"), -1) {
			switch text := match[0]; {
			case strings.HasPrefix(text, "\x1b["):
				now = now.after(match[1])
			case text[0] != '\x1b':
				row = append(row, Run{Text: text, Style: now})
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// after applies the parameters of a change of style.
func (s Style) after(parameters string) Style {
	var codes []int
	for parameter := range strings.SplitSeq(parameters, ";") {
		main, _, _ := strings.Cut(parameter, ":")
		code, _ := strconv.Atoi(main) // none stands for 0
		codes = append(codes, code)
	}
	for len(codes) > 0 {
		code := codes[0]
		codes = codes[1:]
		switch code {
		case 38:
			s.Fore, codes = longColor(codes)
		case 48:
			s.Back, codes = longColor(codes)
		case 58:
			_, codes = longColor(codes)
		default:
			s = s.with(code)
		}
	}
	return s
}

func (s Style) with(code int) Style {
	switch code {
	case 0:
		return Style{}
	case 1:
		s.Bold = true
	case 2:
		s.Dim = true
	case 22:
		s.Bold = false
		s.Dim = false
	case 4, 24:
		s.Underline = code == 4
	case 7, 27:
		s.Inverse = code == 7
	}
	switch code / 10 {
	case 3:
		s.Fore = basicColors[0][code%10]
	case 4:
		s.Back = basicColors[0][code%10]
	case 9:
		s.Fore = basicColors[1][code%10]
	case 10:
		s.Back = basicColors[1][code%10]
	}
	return s
}

// basicColors are the plain and the bright ones, chosen for a dark ground. The code that ends in 9 is the terminal's own.
var basicColors = [2][10]string{
	{"#3a362e", "#e5787a", "#9cc277", "#e0b95f", "#7aa9e6", "#c891dd", "#66bfc2", "#d6d0c2"},
	{"#8f887a", "#f59597", "#b5d993", "#f2d184", "#9cc1f2", "#dcadee", "#8ad6d8", "#ffffff"},
}

// longColor reads 5 and an index, or 2 and three parts.
func longColor(codes []int) (color string, rest []int) {
	switch {
	case len(codes) >= 2 && codes[0] == 5:
		return indexed(codes[1] & 0xff), codes[2:]
	case len(codes) >= 4 && codes[0] == 2:
		return hex(codes[1], codes[2], codes[3]), codes[4:]
	}
	return "", nil
}

// indexed is xterm's table: the basic colours, a cube of six steps a side, and greys.
func indexed(index int) string {
	switch {
	case index < 16:
		return basicColors[index/8][index%8]
	case index < 232:
		steps := [6]int{0, 95, 135, 175, 215, 255}
		index -= 16
		return hex(steps[index/36], steps[index/6%6], steps[index%6])
	}
	grey := 8 + 10*(index-232)
	return hex(grey, grey, grey)
}

func hex(red, green, blue int) string {
	return fmt.Sprintf("#%02x%02x%02x", red&0xff, green&0xff, blue&0xff)
}
