package lint

import (
	"strings"

	"github.com/kubevet/kubevet/internal/lazy"
	"github.com/kubevet/kubevet/policy/apiserver"
	"github.com/kubevet/kubevet/policy/finding"
	"github.com/kubevet/kubevet/policy/manifest"
	"github.com/kubevet/kubevet/policy/podspec"
)

func imageName(pod podspec.Template) []finding.Finding {
	var found []finding.Finding
	for container := range podspec.Containers(pod.Spec) {
		image := container.Image
		// The API server refuses the first two itself. A placeholder is for some other tool to fill in.
		if image == "" || image != strings.TrimSpace(image) || isUsualImage(image) || hasBlankToFill(image) {
			continue
		}
		if err := apiserver.CheckImageName(image); err != nil {
			f := warn(finding.ImageName, container.Path(pod.Path).Child("image"), "the kubelet cannot parse the image name %q, so the container never starts", image)
			f.Value = image
			if _, tag, _ := strings.Cut(image, ":"); strings.Contains(tag, "e+") {
				f.Hint = "A tag of digits was read as a number. Quote it where it is set."
			}
			found = append(found, f)
		}
	}
	return found
}

// blank matches $NAME, $(NAME), <name>, PROJECT_ID and a whole name in capitals.
var blank = lazy.Regexp(`\$[A-Za-z_(]|<[^<>]+>|[A-Z]_[A-Z]|^[A-Z_-]+(:|$)`)

func hasBlankToFill(image string) bool {
	return manifest.HasPlaceholder(image) || blank().MatchString(image)
}

// isUsualImage spares most names the parser: lower-case words with one separator between them, and a tag of the same.
func isUsualImage(image string) bool {
	const shortEnough = 63 // 64 hexadecimal digits are no name
	afterWord, inTag := false, false
	for i := range len(image) {
		switch c := image[i]; {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
			afterWord = true
		case afterWord && (c == '.' || c == '-' || !inTag && (c == '/' || c == ':')):
			afterWord, inTag = false, inTag || c == ':'
		default:
			return false
		}
	}
	return afterWord && len(image) <= shortEnough
}
