package apply

import "testing"

func TestWhichChangesOnlyEditValues(t *testing.T) {
	const before = `{"strategy":{"type":"RollingUpdate"},"containers":[{"image":"a","tty":true}]}`
	for now, want := range map[string]bool{
		`{"strategy":{"type":"RollingUpdate"},"containers":[{"image":"b","tty":false}]}`:   true,
		`{"strategy":{"type":"Recreate"},"containers":[{"image":"a","tty":true}]}`:         false,
		`{"strategy":{"type":"RollingUpdate"},"containers":[{"image":"a"}]}`:               false,
		`{"strategy":{"type":"RollingUpdate"},"containers":[{"image":"a","stdin":true}]}`:  false,
		`{"strategy":{"type":"RollingUpdate"},"containers":[{"image":null,"tty":true}]}`:   false,
		`{"strategy":{"type":"RollingUpdate"},"containers":[{"image":"a","tty":true},{}]}`: false,
	} {
		if got := onlyEditsValues(parse([]byte(before)), parse([]byte(now))); got != want {
			t.Errorf("got %v for %s", got, now)
		}
	}
}
