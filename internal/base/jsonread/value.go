package jsonread

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/climage/climage/internal/base/text"
)

// document is one valid JSON object, and the first fault found in its meaning.
type document struct {
	text      []byte
	firstLine int
	err       *Error
}

func (d *document) lineAt(offset int) int {
	return d.firstLine + bytes.Count(d.text[:max(offset, 0)], []byte{'\n'})
}

// Value is a part of an object. Its methods note the first fault and return zero values, so a
// decoder reads straight through and asks [Value.Err] once. A key that is absent or null gives
// a Value that reads as zero.
type Value struct {
	doc        *document
	start, end int
	// key is the nearest key above the value, for messages.
	key string
}

// Err returns the first fault noted anywhere in the value's object, as an [*Error].
func (v Value) Err() error {
	if v.doc.err == nil {
		return nil
	}
	return v.doc.err
}

// Line returns the line on which the value starts.
func (v Value) Line() int { return v.doc.lineAt(v.start) }

// Failf notes a fault at the value.
func (v Value) Failf(format string, args ...any) { v.Check(fmt.Errorf(format, args...)) }

// Check notes err at the value, unless it is nil.
func (v Value) Check(err error) {
	if err == nil || v.doc.err != nil {
		return
	}
	if v.key != "" {
		err = fmt.Errorf("%s: %w", text.Printable(v.key), err)
	}
	v.doc.err = &Error{v.Line(), err}
}

// Present reports whether the value is there and not null.
func (v Value) Present() bool { return v.end > v.start && v.doc.text[v.start] != 'n' }

// Raw returns the value's JSON.
func (v Value) Raw() []byte { return v.doc.text[v.start:v.end] }

// Peek finds a plain string under a key in an object that may be broken, to name it in an error.
func (v Value) Peek(key string) string {
	if v.doc == nil {
		return ""
	}
	head := v.Raw()[:min(v.end-v.start, 64<<10)]
	if m := regexp.MustCompile(`"` + regexp.QuoteMeta(key) + `"\s*:\s*"([^"\\]*)"`).FindSubmatch(head); m != nil {
		return string(m[1])
	}
	return ""
}

// is reports whether the value starts with the byte first, and notes a fault if it is something else.
func (v Value) is(first byte, want string) bool {
	if !v.Present() || v.doc.err != nil {
		return false
	}
	if v.doc.text[v.start] != first {
		v.mismatch(want)
		return false
	}
	return true
}

func (v Value) mismatch(want string) {
	found := v.Raw()
	if len(found) > 40 {
		found = append(found[:40:40], "…"...)
	}
	v.Failf("expected %s, found %s", want, text.Printable(string(found)))
}

// Items yields the items of a list, until a fault is noted.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if !v.is('[', "a list") {
			return
		}
		for i, item := 0, v.child(v.start+1); item.end > item.start && v.doc.err == nil; i, item = i+1, v.child(item.end) {
			if !item.Present() {
				item.mismatch("a value")
			} else if !yield(i, item) {
				return
			}
		}
	}
}

// child returns the part of v that starts at or after pos, which is empty at v's end.
func (v Value) child(pos int) Value {
	b := v.doc.text
	for isSpace(b[pos]) || b[pos] == ',' || b[pos] == ':' {
		pos++
	}
	return Value{doc: v.doc, start: pos, end: skip(b, pos), key: v.key}
}

// skip returns the end of the valid JSON value at pos.
func skip(b []byte, pos int) int {
	for depth := 0; ; pos++ {
		switch c := b[pos]; {
		case c == '"':
			for pos++; b[pos] != '"'; pos++ {
				if b[pos] == '\\' {
					pos++
				}
			}
			if depth == 0 {
				return pos + 1
			}
		case c == '[' || c == '{':
			depth++
		case depth == 0 && (c == ']' || c == '}' || c == ',' || isSpace(c)):
			return pos
		case c == ']' || c == '}':
			depth--
			if depth == 0 {
				return pos + 1
			}
		}
	}
}

// Object is an object's members.
type Object struct {
	Value
	members []Value
}

// maxKeys keeps the search for a repeated key short.
const maxKeys = 1024

// Object reads the value as an object, and refuses a repeated key.
func (v Value) Object() Object {
	o := Object{Value: v}
	if !v.is('{', "an object") {
		return o
	}
	for name := v.child(v.start + 1); name.end > name.start && v.doc.err == nil; {
		member := v.child(name.end)
		member.key = name.String()
		if slices.ContainsFunc(o.members, func(m Value) bool { return m.key == member.key }) {
			name.Failf("the key %s appears twice", text.Quote(member.key))
		} else if len(o.members) == maxKeys {
			name.Failf("the object has more than the limit of %d keys", maxKeys)
		}
		o.members = append(o.members, member)
		name = v.child(member.end)
	}
	return o
}

// Keys lists the object's keys in the order written.
func (o Object) Keys() []string {
	keys := make([]string, len(o.members))
	for i, m := range o.members {
		keys[i] = m.key
	}
	return keys
}

// Only refuses any key that is not known, so that a typo cannot change an answer.
func (o Object) Only(known ...string) {
	for _, m := range o.members {
		if key := m.key; !slices.Contains(known, key) {
			m.key = o.key
			m.Failf("unknown key %s; the nearest known key is %q", text.Quote(key), text.Nearest(key, known))
		}
	}
}

// Get returns the value of a key.
func (o Object) Get(key string) Value {
	for _, m := range o.members {
		if m.key == key {
			return m
		}
	}
	return Value{doc: o.doc, start: o.start, end: o.start, key: key}
}

// Need returns the value of a key, and notes a fault if it is absent.
func (o Object) Need(key string) Value {
	v := o.Get(key)
	if !v.Present() {
		o.Failf("the key %q is missing", key)
	}
	return v
}

// unquoted returns the bytes of a string.
func (v Value) unquoted() []byte {
	if !v.is('"', "a string") {
		return nil
	}
	raw := v.Raw()
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var s string
	v.Check(json.Unmarshal(raw, &s))
	return []byte(s)
}
