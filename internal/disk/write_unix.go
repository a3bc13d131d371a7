//go:build unix

package disk

import (
	"os"
	"syscall"
)

// keepOwner matters to root, which would otherwise take the file from its user.
func keepOwner(file *os.File, original os.FileInfo) error {
	owner := original.Sys().(*syscall.Stat_t)
	// Any other user may not give a file away, and has the right to replace it all the same.
	if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil && os.Geteuid() == 0 {
		return err
	}
	return nil
}

func hasOtherNames(_ string, info os.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }
