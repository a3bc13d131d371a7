package main

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/internal/settings"
)

func TestTheSettingsAreTheFlags(t *testing.T) {
	var flags []string
	for _, command := range rootCommand().Commands() {
		flags = append(flags, flagNames(command)...)
	}
	slices.Sort(flags)
	if got, want := slices.Compact(flags), slices.Sorted(slices.Values(settings.Names())); !slices.Equal(got, want) {
		t.Errorf("the flags are\n%v\nand the settings\n%v", got, want)
	}
}
