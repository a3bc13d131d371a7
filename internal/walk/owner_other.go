//go:build !unix

package walk

import "os"

func keepOwner(*os.File, os.FileInfo) error { return nil }
