package controller_test

import (
	"testing"

	"github.com/kubevet/kubevet/policy/judge/judgetest"
)

func TestMain(m *testing.M) { judgetest.Main(m) }

func TestCases(t *testing.T) { judgetest.Run(t, "testdata/*.yaml") }
