package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/kubevet/kubevet/internal/report"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func textFor(w io.Writer) report.Writer {
	return report.Writer{Color: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// progressLine shows a count on a terminal once a run has taken a while, and wipes it at the end.
func progressLine(w io.Writer) func(done, total int) {
	if !isTerminal(w) {
		return nil
	}
	const patience, wipe = 500 * time.Millisecond, "\r\x1b[K"
	started := time.Now()
	return func(done, total int) {
		if time.Since(started) < patience {
			return
		}
		if fmt.Fprint(w, wipe); done < total {
			fmt.Fprintf(w, "checked %d of %d documents", done, total)
		}
	}
}
