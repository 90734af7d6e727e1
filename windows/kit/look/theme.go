// Package look is Muster's theme: calm, dense and legible, in light and dark.
package look

import (
	"image/color"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/muster-app/muster/platform/appearance"
)

// The palette's names. Ground and text are Fyne's Background and Foreground.
const (
	Card  fyne.ThemeColorName = "chalk"
	Moss  fyne.ThemeColorName = "moss"
	Ochre fyne.ThemeColorName = "ochre"
	// Rust marks a gate and nothing else: not errors, not buttons.
	Rust fyne.ThemeColorName = "rust"
	// RustText and MossText are those colours for small text.
	RustText fyne.ThemeColorName = "rust-text"
	MossText fyne.ThemeColorName = "moss-text"
	Muted    fyne.ThemeColorName = "muted"
	// MachineGround is a machine's ground, and Dark that of what cannot be read.
	MachineGround fyne.ThemeColorName = "machineGround"
	Dark          fyne.ThemeColorName = "dark"
	// GateWash lies behind a row at a gate.
	GateWash fyne.ThemeColorName = "gate-wash"
	// Added and Deleted lie behind a diff's lines.
	Added   fyne.ThemeColorName = "added"
	Deleted fyne.ThemeColorName = "deleted"
	// AddedWords and DeletedWords lie behind what has changed within such a line, and Found behind what a search has found.
	AddedWords   fyne.ThemeColorName = "added-words"
	DeletedWords fyne.ThemeColorName = "deleted-words"
	Found        fyne.ThemeColorName = "found"
	// GitNew and GitModified are for a file's name.
	GitNew      fyne.ThemeColorName = "git-new"
	GitModified fyne.ThemeColorName = "git-modified"
	// CodeGround lies behind code, and Raised is the chosen one of some options.
	CodeGround fyne.ThemeColorName = "code-ground"
	Raised     fyne.ThemeColorName = "raised"
	// OwnWords lies behind what the user has said.
	OwnWords fyne.ThemeColorName = "own-words"
	// Keyword, Quoted and Named colour code.
	Keyword fyne.ThemeColorName = "keyword"
	Quoted  fyne.ThemeColorName = "quoted"
	Named   fyne.ThemeColorName = "named"
	// Terminal and TerminalInk are a builder's screen's. Agents draw for a dark ground.
	Terminal    fyne.ThemeColorName = "#1c1915"
	TerminalInk fyne.ThemeColorName = "#e2dbcc"
	// OnColor is for text on an environment's colour, which is light in both variants.
	OnColor fyne.ThemeColorName = "#221f1a"
)

// shade is a colour in light and in dark, as 0xRRGGBBAA.
type shade struct{ light, dark uint32 }

var (
	bone  = shade{0xEDE8DEFF, 0x2A251EFF}
	chalk = shade{0xF6F3EBFF, 0x353027FF}
	ink   = shade{0x221F1AFF, 0xEDE4D4FF}
	moss  = shade{0x5C6B4FFF, 0x9AAA86FF}
	ochre = shade{0xC08A2EFF, 0xD9A84CFF}
	muted = shade{0x5F574BFF, 0xBBB19EFF}
	line  = shade{0xDDD6C7FF, 0x474035FF}
	// berry is for failures, and is far enough from rust not to be read as a gate.
	berry = shade{0x8E2F58FF, 0xEE9CBFFF}
)

var palette = map[fyne.ThemeColorName]shade{
	Card: chalk, Moss: moss, Ochre: ochre, Rust: {0xB5502AFF, 0xED7C48FF}, Muted: muted,
	MachineGround: {0xE5DFD2FF, 0x24201AFF}, Dark: {0xC4BDAFFF, 0x0E0D0AFF}, GateWash: {0xF4E6DBFF, 0x47382AFF},
	Added: {0xDDE8CEFF, 0x37432CFF}, Deleted: {0xF3DBE1FF, 0x4C3038FF},
	AddedWords: {0xBCD6A0FF, 0x47612FFF}, DeletedWords: {0xE9B8C5FF, 0x75404FFF}, Found: {0xF2C94CA0, 0xA87B1EB0},
	GitNew: {0x276B3BFF, 0x73C991FF}, GitModified: {0x7A580CFF, 0xE2C08DFF}, RustText: {0x9C411EFF, 0xF5986BFF},
	OwnWords: {0xE4E5D6FF, 0x414335FF}, CodeGround: {0xECE7DBFF, 0x2A251EFF}, Raised: {0xFCFAF5FF, 0x474035FF},
	MossText: {0x505F43FF, 0xADBD99FF},
	Keyword:  {0x6D3F92FF, 0xCBA9EBFF}, Quoted: {0x3A672CFF, 0xAECB92FF}, Named: {0x22587FFF, 0x8FC0E6FF},

	theme.ColorNameBackground:          bone,
	theme.ColorNameForeground:          ink,
	theme.ColorNamePrimary:             moss,
	theme.ColorNameForegroundOnPrimary: {chalk.light, bone.dark},
	theme.ColorNameSuccess:             moss,
	theme.ColorNameWarning:             ochre,
	theme.ColorNameError:               berry,
	theme.ColorNameForegroundOnError:   {chalk.light, bone.dark},
	theme.ColorNameHyperlink:           {0x22587FFF, 0x8FC0E6FF},
	theme.ColorNameButton:              {0xE0D9CAFF, 0x4A4337FF},
	theme.ColorNameDisabledButton:      {0xE8E3D8FF, 0x3C362CFF},
	theme.ColorNameDisabled:            {0x9A9284FF, 0x7D7566FF},
	theme.ColorNamePlaceHolder:         muted,
	theme.ColorNameSeparator:           line,
	theme.ColorNameInputBackground:     chalk,
	theme.ColorNameInputBorder:         {0xB5AC9AFF, 0x6A6152FF},
	theme.ColorNameMenuBackground:      chalk,
	theme.ColorNameOverlayBackground:   chalk,
	theme.ColorNameHeaderBackground:    bone,
	theme.ColorNameHover:               {0x221F1A14, 0xEDE4D418},
	theme.ColorNamePressed:             {0x221F1A28, 0xEDE4D430},
	theme.ColorNameFocus:               {0x5C6B4F60, 0x9AAA8660},
	theme.ColorNameSelection:           {0x5C6B4F26, 0x9AAA8622},
	theme.ColorNameScrollBar:           {0x221F1A60, 0xEDE4D460},
	theme.ColorNameScrollBarBackground: {0x221F1A10, 0xEDE4D410},
	theme.ColorNameShadow:              {0x221F1A14, 0x00000040},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText: 13.5, theme.SizeNameCaptionText: 12, theme.SizeNameSubHeadingText: 15, theme.SizeNameHeadingText: 22,
	theme.SizeNameInnerPadding: 6, theme.SizeNameInlineIcon: 17, theme.SizeNameInputRadius: 6, theme.SizeNameLineSpacing: 2,
}

// Theme implements fyne.Theme. Without a scheme, it has the variant that Fyne picks.
type Theme struct{ Scheme appearance.Scheme }

// Color implements fyne.Theme. A name may also be the colour itself, as #rrggbb or #rrggbbaa.
func (t Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch t.Scheme {
	case appearance.Light:
		variant = theme.VariantLight
	case appearance.Dark:
		variant = theme.VariantDark
	default:
	}
	pair, ours := palette[name]
	if digits, literal := strings.CutPrefix(string(name), "#"); literal {
		value, err := strconv.ParseUint((digits + "ffffffff")[:8], 16, 32)
		pair = shade{uint32(value), uint32(value)}
		ours = err == nil
	}
	if !ours {
		return theme.DefaultTheme().Color(name, variant)
	}
	value := pair.light
	if variant == theme.VariantDark {
		value = pair.dark
	}
	return color.NRGBA{R: uint8(value >> 24), G: uint8(value >> 16), B: uint8(value >> 8), A: uint8(value)}
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ours := sizes[name]; ours {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return mono()
	}
	return theme.DefaultTheme().Font(style)
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }
