//go:build amd64 || arm64

package session

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/climage/climage/internal/platform/wire"
)

// sources finds the lines of host programs that calls come from.
type sources struct {
	mu      sync.Mutex
	modules map[string]*module
}

type place struct {
	file string
	line int
}

// locator returns the locator for one process. Where there is no debugging information, it gives the
// name of the executable or library and no line.
func (s *sources) locator(pid int) wire.Locator {
	known := map[wire.Address]place{}
	return func(at wire.Address) (file string, line int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		p, found := known[at]
		if !found {
			// A return address may belong to the line after the call.
			p = s.find(pid, uint64(at)-1)
			known[at] = p
		}
		return p.file, p.line
	}
}

func (s *sources) find(pid int, at uint64) place {
	path, offset := mappedAt(pid, at)
	if path == "" {
		return place{}
	}
	if s.modules == nil {
		s.modules = map[string]*module{}
	}
	if s.modules[path] == nil {
		s.modules[path] = loadModule(path)
	}
	if p, found := s.modules[path].lineAt(offset); found {
		return p
	}
	return place{file: filepath.Base(path)}
}

// mappedAt returns the file that a process has at an address, or "", and the offset in it.
func mappedAt(pid int, at uint64) (path string, offset uint64) {
	maps, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid)) // A process that is gone has nothing mapped.
	for line := range strings.Lines(string(maps)) {
		var start, end uint64
		var permissions string
		_, err := fmt.Sscanf(line, "%x-%x %s %x", &start, &end, &permissions, &offset)
		if i := strings.IndexByte(line, '/'); err == nil && i >= 0 && start <= at && at < end {
			return strings.TrimSuffix(line[i:], "\n"), offset + at - start
		}
	}
	return "", 0
}

// module is an executable or a library. One without debugging information has no segments.
type module struct {
	segments []elf.ProgHeader
	debug    *dwarf.Data
}

// maxDebugBytes bounds the debugging information that is worth reading for a few line numbers.
const maxDebugBytes = 256 << 20

func loadModule(path string) *module {
	m := new(module)
	file, err := elf.Open(path)
	if err != nil {
		return m
	}
	defer func() { _ = file.Close() }()
	if info := file.Section(".debug_info"); info == nil || info.Size > maxDebugBytes {
		return m
	}
	m.debug, err = file.DWARF()
	if err != nil {
		return m
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			m.segments = append(m.segments, segment.ProgHeader)
		}
	}
	return m
}

func (m *module) lineAt(offset uint64) (p place, found bool) {
	for _, segment := range m.segments {
		if segment.Off <= offset && offset-segment.Off < segment.Filesz {
			return m.lineOf(segment.Vaddr + offset - segment.Off)
		}
	}
	return place{}, false
}

func (m *module) lineOf(pc uint64) (p place, found bool) {
	unit, err := m.debug.Reader().SeekPC(pc)
	if err != nil {
		return place{}, false
	}
	lines, err := m.debug.LineReader(unit)
	if err != nil || lines == nil {
		return place{}, false
	}
	// The table's SeekPC takes its sequences to be in order, which optimized code's are not.
	var previous, entry dwarf.LineEntry
	for lines.Next(&entry) == nil {
		if previous.File != nil && !previous.EndSequence && previous.Address <= pc && pc < entry.Address {
			return place{previous.File.Name, previous.Line}, true
		}
		previous = entry
	}
	return place{}, false
}
