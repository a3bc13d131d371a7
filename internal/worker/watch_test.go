package worker

import (
	"testing"
	"time"
)

func TestOnlyAnOverrunThatLastsEndsATask(t *testing.T) {
	const start = time.Second
	readings := []struct {
		name        string
		isPastLimit bool
		used        time.Duration
		wantEnd     bool
	}{
		{"the first past the limit", true, start, false},
		{"after waiting for a processor", true, start, false},
		{"within the grace", true, start + collectorsGrace/2, false},
		{"after the garbage is collected", false, start + collectorsGrace, false},
		{"past the limit anew", true, start + 2*collectorsGrace, false},
		{"at the end of the grace", true, start + 3*collectorsGrace, true},
	}
	var overrun memoryOverrun
	for _, reading := range readings {
		if got := overrun.hasLasted(reading.isPastLimit, reading.used); got != reading.wantEnd {
			t.Errorf("%s: got %t, want %t", reading.name, got, reading.wantEnd)
		}
	}
}
