package edit

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubevet/kubevet/policy/manifest"
)

// Encode returns changed in the encoding of original. It fails when decoding original lost bytes,
// since writing the result would lose them for good.
func Encode(original, changed []byte) ([]byte, error) {
	text := manifest.NewSource("", original).Text
	for _, candidate := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if again, err := candidate.NewEncoder().Bytes(text); err == nil && bytes.Equal(again, original) {
			return candidate.NewEncoder().Bytes(changed)
		}
	}
	return nil, errors.New("the file is not valid UTF-8 or UTF-16, so rewriting it would lose characters; save it as UTF-8 first")
}
