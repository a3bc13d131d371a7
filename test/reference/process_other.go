//go:build !linux

package reference

import "syscall"

func endWithParent() *syscall.SysProcAttr { return nil }
