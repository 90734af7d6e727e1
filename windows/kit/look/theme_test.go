package look

import (
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// luminance is WCAG's, of some colours that lie one over the other.
func luminance(variant fyne.ThemeVariant, layers ...fyne.ThemeColorName) (sum float64) {
	var seen [3]float64
	for _, name := range layers {
		red, green, blue, alpha := Theme{}.Color(name, variant).RGBA()
		for i, part := range []uint32{red, green, blue} {
			seen[i] = float64(part)/0xffff + seen[i]*(1-float64(alpha)/0xffff)
		}
	}
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		sum += weight * math.Pow((seen[i]+0.055)/1.055, 2.4)
	}
	return sum
}

func TestTextHasAContrastOfFourAndAHalfOnEachGroundThatItStandsOn(t *testing.T) {
	type names = []fyne.ThemeColorName
	const ground, ink, selected = theme.ColorNameBackground, theme.ColorNameForeground, theme.ColorNameSelection
	for _, c := range []struct {
		inks    names
		grounds []names
	}{
		{
			names{ink, Muted, MossText, RustText, theme.ColorNameError, GitNew, GitModified},
			[]names{{ground}, {Card}, {Raised}, {Card, selected}, {Card, theme.ColorNameHover}},
		},
		{names{ink, Muted, RustText}, []names{{GateWash}, {MachineGround}, {OwnWords}}},
		{names{ink, Muted}, []names{{Added}, {Deleted}, {ground, theme.ColorNameHover}}},
		{names{ink, Muted, Keyword, Quoted, Named, GitModified, theme.ColorNameHyperlink},
			[]names{{CodeGround}, {Card}, {Added}, {Deleted}}},
		{names{ink}, []names{{Dark}, {Card, theme.ColorNameFocus}, {AddedWords}, {DeletedWords}}},
		{names{theme.ColorNameForegroundOnPrimary}, []names{{theme.ColorNamePrimary}, {theme.ColorNameError}}},
		{names{Card}, []names{{Rust}, {Muted}, {ink}}},
		{names{TerminalInk, TerminalInk + "b0"}, []names{{Terminal}}},
	} {
		for _, variant := range []fyne.ThemeVariant{theme.VariantLight, theme.VariantDark} {
			for _, layers := range c.grounds {
				for _, color := range c.inks {
					back := luminance(variant, layers...) + 0.05
					fore := luminance(variant, append(layers, color)...) + 0.05
					if contrast := max(fore, back) / min(fore, back); contrast < 4.5 {
						t.Errorf("in variant %d, %s on %v has %.2f", variant, color, layers, contrast)
					}
				}
			}
		}
	}
}
