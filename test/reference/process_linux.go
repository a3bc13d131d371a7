package reference

import "syscall"

// endWithParent covers a test that times out, which runs no cleanups.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
