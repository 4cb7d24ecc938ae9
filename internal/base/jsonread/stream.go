// Package jsonread reads JSON as people and Python write it, one object at a time, and gives
// errors that name the line.
//
// It adds what encoding/json lacks for that: bare NaN and Infinity, exact keys, refusal of
// repeated keys, and a limit on one object's size.
package jsonread

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/climage/climage/internal/base/text"
)

// maxNesting is how deep lists and objects may nest.
const maxNesting = 64

// maxSpace limits the blank space between two objects, so that an endless run of it is soon refused.
const maxSpace = 16 << 20

// ErrTooLarge is wrapped by the error for an object past the stream's limit.
var ErrTooLarge = errors.New("is past the limit")

// Error is a fault in the input.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Stream reads objects that follow each other, or that stand in one list.
type Stream struct {
	in     *bufio.Reader
	limit  int
	line   int
	inList bool
	buf    []byte
	// pieces holds the start of a large object while it is gathered, and held their length.
	pieces [][]byte
	held   int
}

// NewStream reads from r, and refuses an object of more than limit bytes.
func NewStream(r io.Reader, limit int) *Stream {
	return &Stream{in: bufio.NewReaderSize(text.Decode(r), 64<<10), limit: limit, line: 1}
}

// Line returns the line that the stream has reached.
func (s *Stream) Line() int { return s.line }

// Next returns the next object, which is valid until the next call, or io.EOF.
// With an error it may return the part that it read, for [Value.Peek] alone.
func (s *Stream) Next() (Value, error) {
	if err := s.seek(); err != nil {
		return Value{}, err
	}
	doc := &document{firstLine: s.line}
	stray, err := s.gather()
	s.join(errors.Is(err, ErrTooLarge))
	doc.text = s.buf
	object := Value{doc: doc, end: len(s.buf)}
	if err == nil && json.Valid(s.buf) {
		s.line += bytes.Count(s.buf, []byte{'\n'})
		return object, nil
	}
	if errors.Is(err, ErrTooLarge) {
		return object, &Error{doc.firstLine, err}
	}
	// The fault may lie before the place where gathering stopped.
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(s.buf, &struct{}{}))
	if ok && (err == nil || stray || int(syntax.Offset) < len(s.buf)) {
		return object, &Error{doc.lineAt(int(syntax.Offset) - 1), fmt.Errorf("not valid JSON: %s", text.Printable(syntax.Error()))}
	}
	return object, &Error{doc.lineAt(len(bytes.TrimRight(s.buf, " \t\r\n"))), err}
}

// seek stops before the next object.
func (s *Stream) seek() error {
	limit := min(s.limit, maxSpace)
	for range limit {
		b, err := s.in.ReadByte()
		switch {
		case err == io.EOF && !s.inList:
			return io.EOF
		case err != nil:
			return &Error{s.line, cutShort(err, "list")}
		case b == '{':
			return s.in.UnreadByte()
		case b == '\n':
			s.line++
		case b == '[' && !s.inList, b == ']' && s.inList:
			s.inList = !s.inList
		case b != ',' && !isSpace(b):
			rest, _ := s.in.Peek(16)
			found, _, _ := bytes.Cut(append([]byte{b}, rest...), []byte{'\n'})
			return &Error{s.line, fmt.Errorf("expected a JSON object, found %s", text.Quote(string(found)))}
		}
	}
	return &Error{s.line, fmt.Errorf("more than the limit of %d bytes of space stand between two objects", limit)}
}

func cutShort(err error, inside string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is cut short: it ends inside a JSON %s", inside)
	}
	return err
}

// gather copies one object to s.buf, with Python's bare words quoted. It stops early, and reports
// a stray byte, where the text cannot be JSON, so that a lost brace does not swallow the file.
func (s *Stream) gather() (stray bool, err error) {
	s.buf = s.buf[:0]
	var state scanState
	for {
		if _, err := s.in.Peek(1); err != nil {
			return false, cutShort(err, "object")
		}
		chunk, _ := s.in.Peek(s.in.Buffered())
		n, stop := state.scan(chunk)
		if s.held+len(s.buf) > s.limit-n {
			return false, fmt.Errorf("the object %w of %d bytes", ErrTooLarge, s.limit)
		}
		if cap(s.buf)-len(s.buf) < n && len(s.buf) >= pieceBytes/2 {
			s.setAside()
		}
		s.buf = append(s.buf, chunk[:n]...)
		_, _ = s.in.Discard(n)
		switch stop {
		case stopEnd:
			return false, nil
		case stopStray:
			return true, errors.New("not valid JSON")
		case stopDeep:
			return false, fmt.Errorf("lists and objects nest deeper than the limit of %d", maxNesting)
		case stopWord:
			s.quoteWord()
		}
	}
}

// A large object is gathered in pieces, so that one past the limit is refused with no more memory than that.
const pieceBytes = 1 << 20

// setAside starts a new piece with the last byte of the old, which may be the sign of an Infinity.
func (s *Stream) setAside() {
	last := len(s.buf) - 1
	s.pieces, s.held = append(s.pieces, s.buf[:last]), s.held+last
	s.buf = append(make([]byte, 0, pieceBytes), s.buf[last])
}

// join leaves the whole object in s.buf, or only its start.
func (s *Stream) join(startOnly bool) {
	switch {
	case s.pieces == nil:
	case startOnly:
		s.buf = s.pieces[0]
	default:
		s.buf = slices.Concat(append(s.pieces, s.buf)...)
	}
	s.pieces, s.held = nil, 0
}

// quoteWord quotes the NaN, Infinity or -Infinity whose first letter ends s.buf.
func (s *Stream) quoteWord() {
	start := len(s.buf) - 1
	word := "NaN"
	if s.buf[start] == 'I' {
		word = "Infinity"
	}
	if rest, _ := s.in.Peek(len(word) - 1); string(rest) != word[1:] {
		return
	}
	_, _ = s.in.Discard(len(word) - 1)
	if s.buf[start-1] == '-' {
		start, word = start-1, "-"+word
	}
	s.buf = append(s.buf[:start], `"`+word+`"`...)
}

type stop uint8

const (
	stopNone stop = iota
	stopEnd
	stopStray
	stopDeep
	stopWord
)

// scanState follows strings and brackets across chunks.
type scanState struct {
	depth             int
	inString, escaped bool
	afterClose        bool
}

// scan returns how many bytes it took, and why it stopped.
func (st *scanState) scan(chunk []byte) (int, stop) {
	for i, b := range chunk {
		if !structural[b] && !st.escaped {
			continue
		}
		if st.inString {
			if b == '\n' {
				return i + 1, stopStray
			}
			st.inString = b != '"' || st.escaped
			st.escaped = b == '\\' && !st.escaped
			continue
		}
		switch b {
		case '"':
			st.inString = true
		case '{', '[':
			st.depth++
			if st.afterClose {
				return i + 1, stopStray
			} else if st.depth > maxNesting {
				return i + 1, stopDeep
			}
		case '}', ']':
			st.afterClose = true
			st.depth--
			if st.depth == 0 {
				return i + 1, stopEnd
			}
		case ',':
			st.afterClose = false
		case 'N', 'I':
			return i + 1, stopWord
		}
	}
	return len(chunk), stopNone
}

var structural = [256]bool{'"': true, '\\': true, '\n': true, '{': true, '}': true, '[': true, ']': true, ',': true, 'N': true, 'I': true}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }
