package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Selection picks cases by their ids. The zero value picks all.
type Selection struct {
	// Patterns match whole ids, and * in them matches anything, slashes too. With none, all match.
	Patterns []string `json:"patterns,omitempty"`
	Shard    Shard    `json:"shard,omitzero"`
}

// Picks reports whether the id matches a pattern and lies in the shard.
func (s Selection) Picks(id string) bool { return s.matches(id) && s.Shard.holds(id) }

// matches reports whether the id matches a pattern.
func (s Selection) matches(id string) bool {
	return len(s.Patterns) == 0 || slices.ContainsFunc(s.Patterns, func(p string) bool { return Match(p, id) })
}

// Match reports whether the pattern matches the whole id.
func Match(pattern, id string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	id, ok := strings.CutPrefix(id, head)
	if !ok || !starred {
		return ok && id == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(id, part)
		}
		_, id, ok = strings.Cut(id, part)
		if !ok {
			return false
		}
		pattern = rest
	}
}

// Unmatched finds the patterns that match none of a stream of ids. Such a pattern is a typo that
// would let a run pass without the cases meant.
type Unmatched struct {
	patterns []string
	hints    map[string]string
}

// NewUnmatched starts with every pattern unmatched.
func NewUnmatched(patterns []string) *Unmatched {
	return &Unmatched{slices.Clone(patterns), map[string]string{}}
}

// See notes one id.
func (u *Unmatched) See(id string) {
	u.patterns = slices.DeleteFunc(u.patterns, func(p string) bool { return Match(p, id) })
	for _, p := range u.patterns {
		if u.hints[p] == "" && Match("*"+strings.ToLower(p)+"*", strings.ToLower(id)) {
			u.hints[p] = id
		}
	}
}

// Err names the first pattern that matched no id, or returns nil.
func (u *Unmatched) Err() error {
	if len(u.patterns) == 0 {
		return nil
	}
	p := u.patterns[0]
	if hint := u.hints[p]; hint != "" {
		return fmt.Errorf("no case matches %s; a pattern must match a whole id, letter case included, such as %s", text.Quote(p), text.Quote(hint))
	}
	return fmt.Errorf("no case matches %s", text.Quote(p))
}

// Shard is part Index of Count, counted from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

// maxShards is far above any CI matrix.
const maxShards = 10_000

// ParseShard reads "i/n".
func ParseShard(s string) (Shard, error) {
	before, after, _ := strings.Cut(s, "/")
	i, err1 := strconv.Atoi(strings.TrimSpace(before))
	n, err2 := strconv.Atoi(strings.TrimSpace(after))
	if err1 != nil || err2 != nil || i < 1 || i > n || n > maxShards {
		return Shard{}, fmt.Errorf("shard %s is not i/n with 1 ≤ i ≤ n ≤ %d, such as 2/4", text.Quote(s), maxShards)
	}
	return Shard{i, n}, nil
}

// holds reports whether the id lies in the shard. That depends on the id alone, so a case stays
// in its shard when others come and go.
func (s Shard) holds(id string) bool {
	if s.Count <= 1 {
		return true
	}
	digest := sha256.Sum256([]byte(id))
	return int(binary.LittleEndian.Uint64(digest[24:])%uint64(s.Count)) == s.Index-1
}

// String returns "i/n", or "" for the whole.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// MarshalText writes "i/n".
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "i/n".
func (s *Shard) UnmarshalText(b []byte) (err error) {
	*s, err = ParseShard(string(b))
	return err
}
