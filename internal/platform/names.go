package platform

import (
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"slices"
)

// Patterns pick kernels by name, with * and ? as in a shell. If there are none, all are picked.
type Patterns []string

// Validate refuses a malformed pattern.
func (p Patterns) Validate() error {
	for _, pattern := range p {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return nil
}

// Match reports whether a kernel is picked.
func (p Patterns) Match(kernel string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool {
		matched, _ := path.Match(pattern, kernel) // A malformed one matches nothing.
		return matched
	})
}

// FileName names the launch's files, as "blur.launch0001".
func (l *Launch) FileName() string {
	return fmt.Sprintf("%s.launch%04d", SafeName(l.Kernel.Name), l.Number)
}

var unsafeLetter = regexp.MustCompile(`\W`)

// SafeName returns a part of a file's name for an identifier. One that is long, or has more than
// ASCII's letters, digits and underscores, ends in its checksum, so that no two get the same.
func SafeName(identifier string) string {
	const longest = 96
	safe := unsafeLetter.ReplaceAllString(identifier, "_")
	if safe == identifier && safe != "" && len(safe) <= longest {
		return safe
	}
	return fmt.Sprintf("%s-%08x", safe[:min(len(safe), longest)], crc32.ChecksumIEEE([]byte(identifier)))
}
