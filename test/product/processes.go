package product

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Workers lists the ids of a server's child processes. It finds none where there is no /proc.
func (s *Server) Workers() (ids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.Process.Pid)) // the pattern is sound
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for word := range strings.FieldsSeq(string(text)) {
			if id, err := strconv.Atoi(word); err == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Memory is the bytes that a process holds, with its share of those that others hold too. It is 0 once it has ended.
func Memory(id int) int64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", id)) // it may have ended
	_, rest, _ := strings.Cut(string(text), "\nPss:")
	var kilobytes int64
	_, _ = fmt.Sscan(rest, &kilobytes) // as above
	return kilobytes << 10
}

// Memory is that of the server and its workers together.
func (s *Server) Memory() int64 {
	total := Memory(s.Process.Pid)
	for _, id := range s.Workers() {
		total += Memory(id)
	}
	return total
}
