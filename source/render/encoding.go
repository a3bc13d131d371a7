package render

import (
	"bytes"

	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/source/tree"
)

// IsUTF16 reports whether a file is saved as Windows PowerShell saves it. kubectl reads that, and Helm and Kustomize only in places.
func IsUTF16(file *tree.File) bool {
	return bytes.HasPrefix(file.Data, []byte("\xff\xfe")) || bytes.HasPrefix(file.Data, []byte("\xfe\xff"))
}

// NotUTF8 is the failure of a tool to read such a file.
func NotUTF8(tool string) finding.Finding {
	return Errorf("the file is in UTF-16, which %s cannot read here", tool).WithHint("Save it as UTF-8.")
}
