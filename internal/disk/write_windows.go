package disk

import (
	"os"
	"syscall"
)

// keepOwner has nothing to do, since a new file takes its rights from its folder.
func keepOwner(*os.File, os.FileInfo) error { return nil }

func hasOtherNames(path string, _ os.FileInfo) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var details syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &details) == nil && details.NumberOfLinks > 1
}
