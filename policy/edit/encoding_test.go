package edit

import "testing"

func TestEncodeKeepsTheEncodingOrRefuses(t *testing.T) {
	tests := []struct{ name, original, want string }{
		{"UTF-8", "a", "é"},
		{"UTF-8 with a mark", "\ufeffa", "\ufeffé"},
		{"UTF-16", "\xff\xfea\x00", "\xff\xfe\xe9\x00"},
		{"UTF-16 big-endian", "\xfe\xff\x00a", "\xfe\xff\x00\xe9"},
		{"Latin-1 is refused", "caf\xe9", ""},
	}
	for _, tt := range tests {
		if got, err := Encode([]byte(tt.original), []byte("é")); string(got) != tt.want || (err != nil) != (tt.want == "") {
			t.Errorf("%s: got %q, %v", tt.name, got, err)
		}
	}
}
