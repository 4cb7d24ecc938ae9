package launch

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/climage/climage/internal/base/text"
)

// keptBytes is how much of a kernel's printing a report holds, and the longest line that is held back.
const keptBytes = 64 << 10

// Printed takes what a kernel prints, and passes it on so that it cannot steer a terminal. Tabs and line
// feeds stay as they are.
type Printed struct {
	To io.Writer

	mu         sync.Mutex
	kept, line []byte
}

func (p *Printed) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept = append(p.kept, data[:min(len(data), keptBytes-len(p.kept))]...)
	p.line = append(p.line, data...)
	// A character may be split between two writes, and a line seldom is.
	whole := bytes.LastIndexByte(p.line, '\n') + 1
	if len(p.line) > keptBytes {
		whole = len(p.line)
	}
	return len(data), p.pass(whole)
}

func (p *Printed) pass(n int) error {
	var safe strings.Builder
	for rest := string(p.line[:n]); rest != ""; {
		end := strings.IndexAny(rest, "\t\n")
		if end < 0 {
			safe.WriteString(text.Printable(rest))
			break
		}
		safe.WriteString(text.Printable(rest[:end]))
		safe.WriteByte(rest[end])
		rest = rest[end+1:]
	}
	p.line = append(p.line[:0], p.line[n:]...)
	_, err := io.WriteString(p.To, safe.String())
	return err
}

// Finish ends the last line, and returns the start of all that was printed.
func (p *Printed) Finish() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.line) > 0 {
		p.line = append(p.line, '\n')
	}
	return string(p.kept), p.pass(len(p.line))
}
