package suggest

import "testing"

func TestClosest(t *testing.T) {
	fields := []string{"image", "imagePullPolicy", "name", "ports", "port"}
	tests := []struct{ name, word, want string }{
		{"two letters swapped", "imgae", "image"},
		{"letter case costs nothing", "IMAGEPULLPOLICY", "imagePullPolicy"},
		{"a long word may be three letters off", "imagPulPolic", "imagePullPolicy"},
		{"a short word may be one letter off", "nam", "name"},
		{"a short word may not be two letters off", "na", ""},
		{"a tie goes to the earlier one", "portz", "ports"},
		{"nothing is close", "volumes", ""},
		{"no word", "", ""},
	}
	for _, tt := range tests {
		if got := Closest(tt.word, fields); got != tt.want {
			t.Errorf("%s: Closest(%q) = %q, want %q", tt.name, tt.word, got, tt.want)
		}
	}
}

func TestDidYouMeanNeverOffersTheWordItself(t *testing.T) {
	for word, want := range map[string]string{"tcp": `Did you mean "TCP"?`, "TCP": "", "HTTP/2": ""} {
		if got := DidYouMean(word, []string{"TCP", "UDP"}); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}

func TestIsSlip(t *testing.T) {
	for word, want := range map[string]bool{
		"namespace": true, "Namespaec": true, "Namespac": true, "Namespaces": true, "Nomespace": true,
		"Namspac": false, "Nemaspace": false, "Workspace": false,
	} {
		if got := IsSlip(word, "Namespace"); got != want {
			t.Errorf("%s: got %v", word, got)
		}
	}
	if IsSlip("a", "") {
		t.Error("a word is a slip for nothing")
	}
}
