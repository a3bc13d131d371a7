package tree

import (
	"slices"
	"testing"
)

func TestFilesDoesNotFollowALinkToAFolderAbove(t *testing.T) {
	view := (&Tree{FS: filesOf("a/b.yaml", "", "a/loop", "-> .", "c/d.yaml", "", "a/beside", "-> ../c")}).View()
	type wrapped struct{ View }
	for name, view := range map[string]View{"plain": view, "wrapped": wrapped{view}} {
		if got, want := Files(view, "a", nil), []string{"a/b.yaml", "a/beside/d.yaml"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
