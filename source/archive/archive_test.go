package archive_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/source/archive"
)

var roomy = archive.Limits{Files: 1000, Bytes: 1 << 20}

type entry struct {
	kind       byte
	name, text string
}

func file(name, text string) entry       { return entry{tar.TypeReg, name, text} }
func folder(name string) entry           { return entry{tar.TypeDir, name, ""} }
func link(name, target string) entry     { return entry{tar.TypeSymlink, name, target} }
func hardLink(name, target string) entry { return entry{tar.TypeLink, name, target} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tarOf(t testing.TB, entries ...entry) []byte {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, e := range entries {
		switch e.kind {
		case tar.TypeReg:
			must(t, w.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.text))}))
			_, err := w.Write([]byte(e.text))
			must(t, err)
		case tar.TypeXGlobalHeader:
			must(t, w.WriteHeader(&tar.Header{Typeflag: e.kind, Name: e.name, PAXRecords: map[string]string{"comment": e.text}}))
		default:
			must(t, w.WriteHeader(&tar.Header{Typeflag: e.kind, Name: e.name, Linkname: e.text}))
		}
	}
	must(t, w.Close())
	return out.Bytes()
}

func zipOf(t testing.TB, entries ...entry) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		if e.kind == tar.TypeSymlink {
			header.SetMode(fs.ModeSymlink)
		}
		content, err := w.CreateHeader(header)
		must(t, err)
		_, err = content.Write([]byte(e.text))
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func gzipped(t testing.TB, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	must(t, err)
	must(t, w.Close())
	return out.Bytes()
}

func inEachFormat(t testing.TB, entries ...entry) map[string][]byte {
	t.Helper()
	plain := tarOf(t, entries...)
	return map[string][]byte{"tar": plain, "tar.gz": gzipped(t, plain), "zip": zipOf(t, entries...)}
}

// contents maps each file to its text, and each link to an arrow and its target.
func contents(t testing.TB, files fs.FS) map[string]string {
	t.Helper()
	found := map[string]string{}
	must(t, fs.WalkDir(files, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		if e.Type() == fs.ModeSymlink {
			target, err := fs.ReadLink(files, name)
			found[name] = "-> " + target
			return err
		}
		data, err := fs.ReadFile(files, name)
		found[name] = string(data)
		return err
	}))
	return found
}

func wantContents(t *testing.T, data []byte, want map[string]string) {
	t.Helper()
	if !archive.Is(data) {
		t.Error("Is() = false")
	}
	files, err := archive.Read(data, roomy)
	must(t, err)
	if got := contents(t, files); !maps.Equal(got, want) {
		t.Errorf("Read() = %q, want %q", got, want)
	}
}

func wantRefusal(t *testing.T, data []byte, limits archive.Limits, cause error, name string) {
	t.Helper()
	_, err := archive.Read(data, limits)
	if !errors.Is(err, cause) || !strings.Contains(err.Error(), name) {
		t.Errorf("Read() fails with %v, want %q and %s", err, cause, name)
	}
}

func TestRead(t *testing.T) {
	type texts = map[string]string
	tests := []struct {
		name    string
		entries []entry
		want    texts
	}{
		{"a leading dot is dropped", []entry{folder("./"), folder("./a/"), file("./a/b", "1")}, texts{"a/b": "1"}},
		{"folders need no entry", []entry{file("web/templates/a", "1")}, texts{"web/templates/a": "1"}},
		{"macOS metadata is dropped", []entry{file("._a", "x"), file("a", "1"), file("__MACOSX/b", "x")}, texts{"a": "1"}},
		{"backslashes are slashes", []entry{folder(`a\`), file(`a\b`, "1")}, texts{"a/b": "1"}},
		{"the last duplicate wins", []entry{file("a", "1"), link("a", "b"), file("a", "2")}, texts{"a": "2"}},
		{"links stay links", []entry{link("a/l", "../b"), file("b", "1")}, texts{"a/l": "-> ../b", "b": "1"}},
		{"a link may dangle or loop", []entry{link("a", "gone"), link("b", "b")}, texts{"a": "-> gone", "b": "-> b"}},
		{"a name need not be UTF-8", []entry{file("caf\xe9", "1")}, texts{"caf\uFFFD": "1"}},
	}
	for _, tt := range tests {
		for format, data := range inEachFormat(t, tt.entries...) {
			t.Run(tt.name+"/"+format, func(t *testing.T) { wantContents(t, data, tt.want) })
		}
	}
}

func TestReadTar(t *testing.T) {
	plain := tarOf(t,
		entry{tar.TypeXGlobalHeader, "pax_global_header", "0123abc"},
		file("./a/b", "1"), hardLink("c/d", "./a/b"), entry{tar.TypeFifo, "pipe", ""})
	for name, data := range map[string][]byte{
		"plain":            plain,
		"padded gzip":      slices.Concat(gzipped(t, plain), make([]byte, 4000)),
		"two gzip members": slices.Concat(gzipped(t, plain[:700]), gzipped(t, plain[700:])),
	} {
		t.Run(name, func(t *testing.T) { wantContents(t, data, map[string]string{"a/b": "1", "c/d": "1"}) })
	}
}

func TestReadRefuses(t *testing.T) {
	limits := archive.Limits{Files: 3, Bytes: 100}
	sixty := strings.Repeat("x", 60)
	deep := strings.Repeat("d/", 100)
	tests := []struct {
		name    string
		entries []entry
		cause   error
		blamed  string
	}{
		{"a parent path", []entry{file("a/../../b", "")}, archive.ErrOutside, `"a/../../b"`},
		{"an absolute path", []entry{file("/b", "")}, archive.ErrOutside, `"/b"`},
		{"a parent path with backslashes", []entry{file(`..\b`, "")}, archive.ErrOutside, `"..\\b"`},
		{"a drive", []entry{file(`C:\b`, "")}, archive.ErrOutside, `"C:\\b"`},
		{"an absolute link", []entry{link("l", "/b")}, archive.ErrOutside, `"l"`},
		{"a link to a parent", []entry{link("a/l", `..\..`)}, archive.ErrOutside, `"a/l"`},
		{"a chain of links", []entry{link("a/up", ".."), link("l", "a/up/..")}, archive.ErrOutside, `"l"`},
		{"a chain that a later link closes", []entry{link("l", "a/up/.."), link("a/up", "..")}, archive.ErrOutside, `"l"`},
		{"a file below a link", []entry{link("l", "."), file("l/b", "")}, archive.ErrCorrupt, `"l/b"`},
		{"a file in place of a folder", []entry{file("a/b", ""), file("a", "")}, archive.ErrCorrupt, `"a"`},
		{"too many files", []entry{file("a", ""), file("b", ""), link("c", "a"), file("d", "")}, archive.ErrTooLarge, `"d"`},
		{"too many folders", []entry{folder("a/" + deep), folder("b/" + deep)}, archive.ErrTooLarge, `"b/d/`},
		{"too deep a path", []entry{file(deep+deep+"a", "")}, archive.ErrTooLarge, `"d/d/`},
		{"too many bytes", []entry{file("a", sixty), file("b", sixty)}, archive.ErrTooLarge, `"b"`},
	}
	for _, tt := range tests {
		for format, data := range inEachFormat(t, tt.entries...) {
			t.Run(tt.name+"/"+format, func(t *testing.T) { wantRefusal(t, data, limits, tt.cause, tt.blamed) })
		}
	}

	t.Run("hard links", func(t *testing.T) {
		wantRefusal(t, tarOf(t, hardLink("l", "../b")), limits, archive.ErrOutside, `"l"`)
		wantRefusal(t, tarOf(t, hardLink("l", "gone")), limits, archive.ErrCorrupt, `"l"`)
		wantRefusal(t, tarOf(t, link("a/up", ".."), hardLink("l", "a/up")), limits, archive.ErrOutside, `"l"`)
		wantRefusal(t, tarOf(t, file("a", sixty), hardLink("l", "a")), limits, archive.ErrTooLarge, `"l"`)
	})
	t.Run("a bomb that is never stored", func(t *testing.T) {
		zeros := make([]byte, 4<<20)
		wantRefusal(t, gzipped(t, tarOf(t, file("._a", string(zeros)))), limits, archive.ErrTooLarge, `"._a"`)
		wantRefusal(t, gzipped(t, append(tarOf(t, file("a", "")), zeros...)), limits, archive.ErrTooLarge, `"a"`)
	})
	t.Run("a zip that declares too small a size", func(t *testing.T) {
		data := zipOf(t, file("a", sixty+sixty))
		const sizeOffset = 24
		data[bytes.Index(data, []byte("PK\x01\x02"))+sizeOffset] = 1
		wantRefusal(t, data, limits, archive.ErrCorrupt, `"a"`)
	})
	t.Run("a wrong gzip sum", func(t *testing.T) {
		data := gzipped(t, append(tarOf(t, file("a", "1")), make([]byte, 100<<10)...))
		data[len(data)-8]++
		wantRefusal(t, data, limits, archive.ErrCorrupt, "checksum")
	})
}

func TestLimitsCanBeMetExactly(t *testing.T) {
	for format, data := range inEachFormat(t, file("x/y/z/a", "12"), file("b", "3")) {
		if _, err := archive.Read(data, archive.Limits{Files: 2, Bytes: 3}); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	for format, data := range inEachFormat(t, file("a", "1"), file("zeros", string(make([]byte, 1024))), file("b", "")) {
		for length := range len(data) {
			if _, err := archive.Read(data[:length], roomy); !errors.Is(err, archive.ErrCorrupt) {
				t.Fatalf("%s cut to %d of %d bytes: %v", format, length, len(data), err)
			}
		}
	}
}

func TestTextIsNoArchive(t *testing.T) {
	for _, text := range []string{"", "PK: 1", strings.Repeat("#", 256) + "mustard"} {
		if archive.Is([]byte(text)) {
			t.Errorf("Is(%q) = true", text)
		}
	}
}

func TestFS(t *testing.T) {
	files := archive.New(archive.Limits{})
	must(t, files.Add("a/b/c", []byte("1")))
	must(t, files.Add("empty", nil))
	must(t, files.AddLink("a/file", "b/c"))
	must(t, files.AddLink("folder", "a/b"))
	must(t, files.AddLazy("lazy", 0o644, 1, func() ([]byte, error) { return []byte("2"), nil }))
	must(t, fstest.TestFS(files, "a/b/c", "a/file", "empty", "lazy"))

	if data, err := files.ReadFile("folder/c"); string(data) != "1" {
		t.Errorf("ReadFile(folder/c) = %q, %v", data, err)
	}
	must(t, files.AddLazy("out", fs.ModeSymlink, 2, func() ([]byte, error) { return []byte("/a"), nil }))
	if _, err := files.Open("out"); !errors.Is(err, archive.ErrOutside) {
		t.Errorf("Open(out) fails with %v", err)
	}
}

func TestManyFilesSurviveWriteAndRead(t *testing.T) {
	limits := archive.Limits{Files: 100_000, Bytes: 1 << 20}
	files := archive.New(limits)
	must(t, files.AddLink("link", "all/1"))
	for i := range limits.Files - 1 {
		must(t, files.Add(fmt.Sprint("all/", i), fmt.Append(nil, i)))
	}
	var packed bytes.Buffer
	must(t, archive.Write(&packed, files))
	again, err := archive.Read(packed.Bytes(), limits)
	must(t, err)
	if !maps.Equal(contents(t, again), contents(t, files)) {
		t.Error("the tree changed")
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range inEachFormat(f, folder("./a/"), file("a/b", "text"), link("a/up", ".."), link("l", "a/up/a")) {
		f.Add(data)
	}
	f.Add(tarOf(f, file("a", "1"), hardLink("b", "a")))
	limits := archive.Limits{Files: 20, Bytes: 4096}

	f.Fuzz(func(t *testing.T, data []byte) {
		files, err := archive.Read(data, limits)
		if err != nil {
			if !errors.Is(err, archive.ErrCorrupt) && !errors.Is(err, archive.ErrOutside) && !errors.Is(err, archive.ErrTooLarge) {
				t.Fatalf("%v has no cause", err)
			}
			return
		}
		found := contents(t, files)
		size := 0
		for name, text := range found {
			size += len(strings.TrimPrefix(text, "-> "))
			if _, err := files.Stat(name); errors.Is(err, archive.ErrOutside) {
				t.Errorf("%q leaves the tree", name)
			}
		}
		if len(found) > limits.Files || int64(size) > limits.Bytes {
			t.Errorf("%d files of %d bytes passed", len(found), size)
		}
	})
}
