package lazy

import "testing"

func TestAPatternIsCompiledOnce(t *testing.T) {
	pattern := Regexp(`^a+$`)
	if first, second := pattern(), pattern(); first != second || !first.MatchString("aa") {
		t.Errorf("got %p and %p", first, second)
	}
}

func TestAPatternIsNotCompiledBeforeItsUse(t *testing.T) {
	broken := Regexp(`(`)
	defer func() {
		if recover() == nil {
			t.Error("a broken pattern was compiled")
		}
	}()
	broken()
}
