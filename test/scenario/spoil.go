package scenario

import (
	"flag"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var spoiledRuns = flag.Int("spoiled", 5, "how often to check each scenario with a value spoiled")

var (
	entry  = regexp.MustCompile(`^([ -]*)[\w./-]+:`)
	spoilt = []string{"", "[]", "{}", "[a]", "[[]]", "[{}]", "[null]", "{a: b}", "7", "true", `""`, "..", "/", "'*'", "'['", "${A}", "'{{ a }}'", "'{{ .a.b }}'", "'@'", "$a/b", "'{a}'"}
)

// runSpoiled replaces one value at a time. The choice depends only on the scenario's name.
func (s scenario) runSpoiled(t *testing.T) {
	seed := fnv.New64()
	seed.Write([]byte(t.Name()))
	random := rand.New(rand.NewPCG(seed.Sum64(), 0))
	names := slices.Sorted(maps.Keys(s.files))
	for range *spoiledRuns {
		name := names[random.IntN(len(names))]
		lines := strings.Split(string(s.files[name].Data), "\n")
		text := withValue(lines, random.IntN(len(lines)), spoilt[random.IntN(len(spoilt))])
		spoiled := scenario{maps.Clone(s.files), s.lines}
		spoiled.files[name] = &fstest.MapFile{Data: []byte(text)}
		if _, err := spoiled.check(t); err != nil {
			t.Fatalf("%v\nwith this in %s:\n%s", err, name, text)
		}
	}
}

// withValue gives the key on one line another value, in place of all that is indented below it.
func withValue(lines []string, at int, value string) string {
	if key := entry.FindStringSubmatch(lines[at]); key != nil {
		end := at + 1
		for end < len(lines) && strings.HasPrefix(lines[end], strings.Repeat(" ", len(key[1])+1)) {
			end++
		}
		lines = slices.Replace(lines, at, end, key[0]+" "+value)
	}
	return strings.Join(lines, "\n")
}
