// Package scan splits a file of OpenCL C into preprocessing tokens, and reads the values of constants.
package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/token"
)

const byteOrderMark = "\uFEFF"

// Scanner reads the tokens of one file.
type Scanner struct {
	// InDirective makes the end of the line look like the end of the file.
	InDirective bool
	// Quiet holds back warnings, in text that is skipped or only looked at.
	Quiet bool

	text   string
	base   source.Pos
	log    *source.Log
	offset int
	flags  token.Flags // of the next token
}

// New returns a scanner at the start of a file.
func New(file *source.File, log *source.Log) *Scanner {
	s := &Scanner{text: file.Text, base: file.Base, log: log, flags: token.LineStart}
	if strings.HasPrefix(s.text, byteOrderMark) {
		s.offset = len(byteOrderMark)
	}
	return s
}

// Single returns the kind of the one token that text spells, if it does.
func Single(text string) (kind token.Kind, ok bool) {
	if strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") {
		return token.EOF, false
	}
	s := Scanner{text: text, Quiet: true}
	kind, end := s.token(0)
	return kind, end == len(text) && kind != token.Other && kind != token.EOF
}

func (s *Scanner) pos(offset int) source.Pos { return s.base + source.Pos(offset) }

func (s *Scanner) warnf(offset int, format string, args ...any) {
	if !s.Quiet {
		s.log.Warnf(s.pos(offset), format, args...)
	}
}

// Next returns the next token, and at the end EOF as often as it is called.
func (s *Scanner) Next() token.Token {
	s.skipSpace()
	start := s.offset
	kind, end := s.token(start)
	if kind == token.EOF {
		return token.Token{Pos: s.pos(start)}
	}
	t := token.Token{Text: s.spelling(start, end), Pos: s.pos(start), Kind: kind, Flags: s.flags}
	s.offset, s.flags = end, 0
	return t
}

// NextIsParen reports whether the next token is an opening parenthesis.
func (s *Scanner) NextIsParen() bool {
	s.skipSpace()
	c, _ := s.at(s.offset)
	return c == '('
}

// HeaderName returns the next token if it is "name" or <name>, in which a backslash escapes nothing.
func (s *Scanner) HeaderName() (t token.Token, ok bool) {
	s.skipSpace()
	start := s.offset
	closer, i := s.at(start)
	switch closer {
	case '<':
		closer = '>'
	case '"':
	default:
		return t, false
	}
	for {
		c, next := s.at(i)
		if endsLine(c) {
			return t, false
		}
		i = next
		if c == closer {
			s.offset = i
			return token.Token{Text: s.spelling(start, i), Pos: s.pos(start), Kind: token.StringLit}, true
		}
	}
}

// RestOfLine returns the text up to the end of the line, which need not be made of tokens.
func (s *Scanner) RestOfLine() string {
	start := s.offset
	s.offset = s.lineEnd(start)
	return strings.TrimSpace(s.spelling(start, s.offset))
}

// NextLine returns the offset of the line after a directive whose tokens have all been read.
func (s *Scanner) NextLine() int {
	c, next := s.at(s.offset)
	if c == '\r' && strings.HasPrefix(s.text[next:], "\n") {
		next++
	}
	return next
}

func (s *Scanner) lineEnd(i int) int {
	for {
		c, next := s.at(i)
		if endsLine(c) {
			return i
		}
		i = next
	}
}

func (s *Scanner) skipSpace() {
	for {
		s.offset = s.skipSplices(s.offset)
		c, next := s.at(s.offset)
		switch c {
		case ' ', '\t', '\v', '\f':
		case '\n', '\r':
			if s.InDirective {
				return
			}
			s.flags |= token.LineStart
		case 0:
			s.warnf(s.offset, "null character ignored")
		case '/':
			next = s.commentEnd(next)
		default:
			next = s.wideSpaceEnd(c)
		}
		if next == s.offset {
			return
		}
		s.offset = next
		s.flags |= token.SpaceBefore
	}
}

// commentEnd takes the offset after a slash. It returns the slash's own if no comment starts there.
func (s *Scanner) commentEnd(i int) int {
	c, i := s.at(i)
	if c == '/' {
		return s.lineEnd(i)
	}
	if c != '*' {
		return s.offset
	}
	for {
		star := strings.IndexByte(s.text[i:], '*')
		if star < 0 {
			s.log.Errorf(s.pos(s.offset), "unterminated /* comment")
			return len(s.text)
		}
		i += star + 1
		if c, next := s.at(i); c == '/' {
			return next
		}
	}
}

// wideSpaceEnd passes a space from outside ASCII, which comes with code that was copied from a web page.
func (s *Scanner) wideSpaceEnd(first int) int {
	if first < utf8.RuneSelf {
		return s.offset
	}
	r, size := utf8.DecodeRuneInString(s.text[s.offset:])
	if !unicode.IsSpace(r) && string(r) != byteOrderMark {
		return s.offset
	}
	s.warnf(s.offset, "treating Unicode character <%U> as whitespace", r)
	return s.offset + size
}

// token returns the kind and the end of the token at start.
func (s *Scanner) token(start int) (token.Kind, int) {
	c, next := s.at(start)
	second, _ := s.at(next)
	switch {
	case endsLine(c):
		return token.EOF, start
	case isDigit(c) || c == '.' && isDigit(second):
		return token.Number, s.numberEnd(next)
	case c == '"' || c == '\'':
		return s.quoted(start, c, next)
	case c == 'L' && (second == '"' || second == '\''):
		_, next = s.at(next)
		return s.quoted(start, second, next)
	}
	if end := s.nameEnd(start); end > start {
		return token.Ident, end
	}
	if c >= utf8.RuneSelf {
		_, size := utf8.DecodeRuneInString(s.text[start:])
		return token.Other, start + size
	}
	return s.punctuator(start)
}

func (s *Scanner) nameEnd(i int) int {
	for {
		c, next := s.at(i)
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(s.text[next-1:])
			if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
				return i
			}
			next += size - 1
		} else if !isNameByte(c) {
			return i
		}
		i = next
	}
}

func (s *Scanner) numberEnd(i int) int {
	for afterExponent := false; ; {
		c, next := s.at(i)
		isSign := c == '+' || c == '-'
		if !isNameByte(c) && c != '.' && (!isSign || !afterExponent) {
			return i
		}
		afterExponent = c|0x20 == 'e' || c|0x20 == 'p'
		i = next
	}
}

// quoted reads on from i to the closing quote. Without one, the rest of the line is a stray token.
func (s *Scanner) quoted(start, quote, i int) (token.Kind, int) {
	for escaped := false; ; {
		c, next := s.at(i)
		switch {
		case endsLine(c):
			s.warnf(start, "missing terminating %c character", quote)
			return token.Other, i
		case c == quote && !escaped && quote == '"':
			return token.StringLit, next
		case c == quote && !escaped:
			return token.CharLit, next
		}
		escaped = c == '\\' && !escaped
		i = next
	}
}

// punctuators maps each spelling to its kind, digraphs included.
var punctuators = func() map[string]token.Kind {
	m := map[string]token.Kind{
		"<:": token.LBracket, ":>": token.RBracket, "<%": token.LBrace, "%>": token.RBrace,
		"%:": token.Hash, "%:%:": token.HashHash,
	}
	for k := token.LParen; k <= token.ShrAssign; k++ {
		m[k.String()] = k
	}
	return m
}()

// punctuator returns the longest punctuator at start, or else a stray character.
func (s *Scanner) punctuator(start int) (token.Kind, int) {
	const longest = len("%:%:")
	var spelled [longest]byte
	var ends [longest]int
	n := 0
	for i := start; n < longest; n++ {
		c, next := s.at(i)
		if n > 0 && !continuesPunctuator(c) {
			break
		}
		spelled[n], ends[n], i = byte(c), next, next
	}
	for ; n > 0; n-- {
		if kind, ok := punctuators[string(spelled[:n])]; ok {
			return kind, ends[n-1]
		}
	}
	return token.Other, ends[0]
}
