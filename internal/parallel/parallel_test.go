package parallel

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachIndexIsVisitedOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		visits := make([]atomic.Int32, count)
		if err := Each(t.Context(), count, func(i int) error { visits[i].Add(1); return nil }); err != nil {
			t.Fatal(err)
		}
		for i := range visits {
			if got := visits[i].Load(); got != 1 {
				t.Fatalf("index %d of %d was visited %d times", i, count, got)
			}
		}
	}
}

func TestWideRunsSoManyAtOnce(t *testing.T) {
	const width = 16
	var arrived sync.WaitGroup
	arrived.Add(width)
	// With fewer goroutines, this would never return.
	if err := Wide(t.Context(), width, width, func(int) error { arrived.Done(); arrived.Wait(); return nil }); err != nil {
		t.Error(err)
	}
}

func TestAFailureOrACancellationStopsTheWork(t *testing.T) {
	failure := errors.New("failed")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, tt := range []struct {
		stop func() error
		want error
	}{
		{func() error { return failure }, failure},
		{func() error { cancel(); return nil }, context.Canceled},
	} {
		calls := 0
		err := Wide(ctx, 1, 10, func(i int) error {
			if calls++; i == 2 {
				return tt.stop()
			}
			return nil
		})
		if !errors.Is(err, tt.want) || calls != 3 {
			t.Errorf("got %v after %d calls, want %v after 3", err, calls, tt.want)
		}
	}
}

func TestAPanicIsAnErrorWithoutItsValue(t *testing.T) {
	err := Wide(t.Context(), 4, 4, func(int) error { panic("hunter2") })
	if err == nil || !strings.Contains(err.Error(), "panic") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestMemoComputesEachKeyOnce(t *testing.T) {
	var memo Memo[int, int]
	var computed atomic.Int32
	err := Wide(t.Context(), 8, 100, func(i int) error {
		key := i % 5
		got, err := memo.Get(key, func() (int, error) { computed.Add(1); return key * key, nil })
		if got != key*key {
			t.Errorf("got %d for %d", got, key)
		}
		return err
	})
	if err != nil || computed.Load() != 5 {
		t.Errorf("got %v, after %d computations", err, computed.Load())
	}
}

func TestMemoKeepsAnError(t *testing.T) {
	var memo Memo[string, int]
	failure := errors.New("failed")
	for _, result := range []error{failure, nil} {
		if _, err := memo.Get("key", func() (int, error) { return 0, result }); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	}
}
