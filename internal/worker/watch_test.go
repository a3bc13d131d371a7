package worker

import (
	"math"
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
	for step, reading := range readings {
		if got := overrun.hasLasted(reading.isPastLimit, step, reading.used); got != reading.wantEnd {
			t.Errorf("%s: got %t, want %t", reading.name, got, reading.wantEnd)
		}
	}
	if got, want := readings[overrun.step].name, "past the limit anew"; got != want {
		t.Errorf("the blame is on %q, want %q", got, want)
	}
}

func TestAWorkerThatFinishesInAnOverrunIsFull(t *testing.T) {
	defer func() { current.memory, current.overrun = 0, memoryOverrun{} }()
	current.memory = math.MaxInt64
	for _, isPastLimit := range []bool{false, true} {
		current.overrun.hasLasted(isPastLimit, 0, 0)
		if isFull := finish(); isFull != isPastLimit {
			t.Errorf("past the limit: %t, but full: %t", isPastLimit, isFull)
		}
	}
}
