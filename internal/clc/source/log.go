package source

import "fmt"

// Severity says how much a diagnostic weighs.
type Severity uint8

// The severities. After a Fatal error nothing more is reported.
const (
	Note Severity = iota
	Warning
	Error
	Fatal
)

// String returns the word that clang prints.
func (s Severity) String() string {
	return [...]string{"note", "warning", "error", "fatal error"}[s]
}

// The most diagnostics that a Log keeps. Further warnings are dropped; further errors end the log.
const (
	MaxErrors   = 20
	MaxWarnings = 100
)

// Diagnostic is one message about a place. A Note belongs to the error or warning before it.
type Diagnostic struct {
	Severity Severity
	Pos      Pos
	Message  string
}

// Log collects the diagnostics of one compilation.
type Log struct {
	Set              *Set
	NoWarnings       bool // -w
	WarningsAsErrors bool // -Werror
	Diagnostics      []Diagnostic

	errors, warnings int
	stopped          bool
	dropNotes        bool // the last error or warning was not kept
}

// NewLog returns an empty log about the files of set.
func NewLog(set *Set) *Log { return &Log{Set: set} }

// Errorf reports an error.
func (l *Log) Errorf(pos Pos, format string, args ...any) {
	if l.errors == MaxErrors {
		l.Fatalf(NoPos, "too many errors emitted, stopping now")
		l.dropNotes = true
		return
	}
	if l.add(Error, pos, format, args) {
		l.errors++
	}
}

// Fatalf reports an error after which the source cannot be understood, and ends the log.
func (l *Log) Fatalf(pos Pos, format string, args ...any) {
	if l.add(Fatal, pos, format, args) {
		l.errors++
	}
	l.stopped = true
}

// Warnf reports a warning.
func (l *Log) Warnf(pos Pos, format string, args ...any) {
	switch {
	case l.NoWarnings || l.warnings == MaxWarnings:
		l.dropNotes = true
	case l.WarningsAsErrors:
		l.Errorf(pos, format, args...)
	case l.add(Warning, pos, format, args):
		l.warnings++
	}
}

// Notef adds a note to the last error or warning.
func (l *Log) Notef(pos Pos, format string, args ...any) {
	if !l.dropNotes {
		l.Diagnostics = append(l.Diagnostics, Diagnostic{Note, pos, fmt.Sprintf(format, args...)})
	}
}

func (l *Log) add(severity Severity, pos Pos, format string, args []any) bool {
	l.dropNotes = l.stopped
	if !l.stopped {
		l.Diagnostics = append(l.Diagnostics, Diagnostic{severity, pos, fmt.Sprintf(format, args...)})
	}
	return !l.stopped
}

// Errors returns the number of errors so far.
func (l *Log) Errors() int { return l.errors }

// Failed reports whether there has been an error.
func (l *Log) Failed() bool { return l.errors > 0 }

// Stopped reports whether the log has ended, so that further work is in vain.
func (l *Log) Stopped() bool { return l.stopped }
