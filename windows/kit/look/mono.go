package look

import (
	"bytes"
	"encoding/binary"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// mono is Fyne's monospaced font with more room below the baseline. Its underscore lies on the
// line's very edge, and Fyne rounds the baseline down, so that "a_b" would read "a b".
var mono = sync.OnceValue(func() fyne.Resource {
	const offsetInRecord, descenderInTable = 8, 6
	font := bytes.Clone(theme.DefaultTextMonospaceFont().Content())
	// The directory of tables comes first in the file.
	table := binary.BigEndian.Uint32(font[bytes.Index(font, []byte("hhea"))+offsetInRecord:])
	descender := font[table+descenderInTable:]
	binary.BigEndian.PutUint16(descender, uint16(int16(binary.BigEndian.Uint16(descender))*3/2))
	return fyne.NewStaticResource("mono.ttf", font)
})
