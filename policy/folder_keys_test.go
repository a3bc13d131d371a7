package policy

import (
	"maps"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/internal/settings"
)

func TestEachSettingOfAFolderHasItsKey(t *testing.T) {
	if got := slices.Sorted(maps.Keys(folderKeys)); !slices.Equal(got, settings.ForFolder) {
		t.Errorf("got %v, want %v", got, settings.ForFolder)
	}
}
