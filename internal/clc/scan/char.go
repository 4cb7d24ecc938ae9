package scan

import "strings"

// eof is the character after the last.
const eof = -1

func endsLine(c int) bool { return c == '\n' || c == '\r' || c == eof }

func isDigit(c int) bool { return '0' <= c && c <= '9' }

func isNameByte(c int) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c == '$'
}

func continuesPunctuator(c int) bool {
	return c != eof && strings.IndexByte("=+-<>&|#.:%", byte(c)) >= 0
}

// at returns the character at offset i as the first two phases of translation leave it, and the
// offset after it.
func (s *Scanner) at(i int) (c, next int) {
	if i < len(s.text) && s.text[i] != '\\' && s.text[i] != '?' {
		return int(s.text[i]), i + 1
	}
	return s.physical(s.skipSplices(i))
}

// physical returns the character at i, which may be a trigraph.
func (s *Scanner) physical(i int) (c, next int) {
	const trigraphs, meanings = `=/'()!<>-`, `#\^[]|{}~`
	if i >= len(s.text) {
		return eof, len(s.text)
	}
	if s.text[i] == '?' && i+2 < len(s.text) && s.text[i+1] == '?' {
		if n := strings.IndexByte(trigraphs, s.text[i+2]); n >= 0 {
			return int(meanings[n]), i + 3
		}
	}
	return int(s.text[i]), i + 1
}

// skipSplices passes each backslash that ends a line. Like clang, it lets blanks follow the backslash.
func (s *Scanner) skipSplices(i int) int {
	for {
		c, next := s.physical(i)
		if c != '\\' {
			return i
		}
		rest := strings.TrimLeft(s.text[next:], " \t\v\f")
		switch {
		case strings.HasPrefix(rest, "\r\n"):
			i = len(s.text) - len(rest) + 2
		case rest != "" && endsLine(int(rest[0])):
			i = len(s.text) - len(rest) + 1
		default:
			return i
		}
	}
}

// spelling returns the characters from start to end.
func (s *Scanner) spelling(start, end int) string {
	raw := s.text[start:end]
	if strings.IndexByte(raw, '\\') < 0 && strings.IndexByte(raw, '?') < 0 {
		return raw
	}
	var b strings.Builder
	for i := s.skipSplices(start); i < end; i = s.skipSplices(i) {
		c, next := s.physical(i)
		b.WriteByte(byte(c))
		i = next
	}
	return b.String()
}
