package browser

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/test/sample"
)

// link, at the start of a text, makes its file a symbolic link to the rest.
const link = "-> "

// tarOf packs files, which are names and texts by turns.
func tarOf(t testing.TB, format tar.Format, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	writer := tar.NewWriter(&out)
	if format == tar.FormatPAX {
		// As git archive starts.
		must(t, writer.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "abc"}}))
	}
	for pair := range slices.Chunk(files, 2) {
		header, text := &tar.Header{Name: pair[0], Size: int64(len(pair[1])), Format: format}, pair[1]
		if target, isLink := strings.CutPrefix(text, link); isLink {
			header.Typeflag, header.Linkname, header.Size, text = tar.TypeSymlink, target, 0, ""
		}
		must(t, writer.WriteHeader(header))
		_, err := io.WriteString(writer, text)
		must(t, err)
	}
	must(t, writer.Close())
	return out.String()
}

func zipOf(t testing.TB, method uint16, files ...string) string {
	t.Helper()
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for pair := range slices.Chunk(files, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: method}
		text, isLink := strings.CutPrefix(pair[1], link)
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		entry, err := writer.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(entry, text)
		must(t, err)
	}
	must(t, writer.SetComment("abc"))
	must(t, writer.Close())
	return out.String()
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err := io.WriteString(writer, text)
	must(t, err)
	must(t, writer.Close())
	return out.String()
}

func TestEachKindOfArchiveIsOpenedAsAFolder(t *testing.T) {
	// Each format has its own way to write a long name.
	top := strings.Repeat("long/", 20) + "app"
	files := within(top, slices.Concat(overlays, []string{"staging/kustomization.yaml", "resources: [linked]\n", "staging/linked", link + "../base"}))
	// From 65,535 entries on, a zip needs its 64-bit records.
	clutter := slices.Repeat([]string{".git/a", ""}, 1<<16)
	archives := map[string]string{
		"ustar.tar":  tarOf(t, tar.FormatUSTAR, within(".", files)...),
		"gnu.tar":    tarOf(t, tar.FormatGNU, files...),
		"pax.tgz":    gzipped(t, tarOf(t, tar.FormatPAX, files...)),
		"padded.tgz": gzipped(t, tarOf(t, tar.FormatPAX, files...)) + strings.Repeat("\x00", 1000),
		"packed.zip": zipOf(t, zip.Deflate, files...),
		"wide.zip":   zipOf(t, zip.Store, slices.Concat(clutter, files)...),
	}
	inEachBrowser(t, func(p *tab) {
		for name, data := range archives {
			p.click("#clear")
			p.says("Nothing to check yet")
			p.t.Log(name)
			p.openFiles(file(p.t, name, data))
			p.sees(".unit-name", top+"/dev", top+"/prod", top+"/staging")
			p.sees(".units .position:not(h3 *)", "1 object · 1 error", "1 object · 2 errors", "1 object · 1 error")
		}
	})
}

func TestAValuesFileThatComesWithAPackagedChartIsUsed(t *testing.T) {
	p := visit(t)
	p.drop(file(t, "web-1.0.0.tgz", string(sample.Archive(sample.Chart("80")...))), file(t, "values-prod.yaml", "port: 70000\n"))
	p.sees(".unit-name", "web with values-prod.yaml", "web")
	p.sees(".cm-lintRange-error", "70000")
}

func TestABadArchiveIsRefusedWithItsCause(t *testing.T) {
	plain, packed := tarOf(t, tar.FormatUSTAR, overlays...), zipOf(t, zip.Store, overlays...)
	p := visit(t)
	p.paste(validPod)
	for _, tt := range []struct{ name, data, cause string }{
		{"cut.tar", plain[:1024], "it is cut off or damaged"},
		{"cut.tgz", gzipped(t, plain)[:100], "it is cut off or damaged"},
		{"cut.zip", packed[:200], "it is cut off or damaged"},
		{"changed.zip", strings.Replace(packed, "nginx", "nginy", 1), "it is cut off or damaged"},
		{"outside.tar", tarOf(t, tar.FormatUSTAR, "../pod.yaml", validPod), "the path ../pod.yaml leaves it"},
		{"absolute.zip", zipOf(t, zip.Store, "/pod.yaml", validPod), "the path /pod.yaml leaves it"},
		{"pod.yaml.gz", gzipped(t, validPod), "it is a gzip file, but holds no tar archive"},
		{"huge.tgz", gzipped(t, strings.Repeat("\x00", 257<<20)), "it unpacks to more than 256 MiB"},
	} {
		p.openFiles(file(t, tt.name, tt.data))
		p.sees(".notice p", "Cannot open "+tt.name+": "+tt.cause+".")
		p.holds(validPod)
	}
}
