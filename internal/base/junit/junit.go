// Package junit writes the JUnit XML that CI systems show.
package junit

import (
	"encoding/xml"
	"io"
	"strconv"
	"time"
)

// Suite is a named list of tests.
type Suite struct {
	Name  string
	Time  time.Duration
	Tests []Test
}

// Test is one test. With none of its three notes it passed.
type Test struct {
	Name string `xml:"name,attr"`
	// Class groups tests in a CI system's view.
	Class string `xml:"classname,attr"`
	// Failure is a finding, and Error a check that could not be done.
	Failure *Note `xml:"failure"`
	Error   *Note `xml:"error"`
	Skipped *Note `xml:"skipped"`
}

// Note says why a test did not pass. Characters that XML cannot hold become U+FFFD.
type Note struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Detail  string `xml:",chardata"`
}

type totals struct {
	Name     string `xml:"name,attr"`
	Count    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Seconds  string `xml:"time,attr"`
}

// Write writes a document that holds one suite.
func Write(w io.Writer, s Suite) error {
	sum := totals{Name: s.Name, Count: len(s.Tests), Seconds: strconv.FormatFloat(s.Time.Seconds(), 'f', 3, 64)}
	skipped := 0
	for _, test := range s.Tests {
		switch {
		case test.Error != nil:
			sum.Errors++
		case test.Failure != nil:
			sum.Failures++
		case test.Skipped != nil:
			skipped++
		}
	}
	type suite struct {
		totals
		// Jenkins's junit-10.xsd allows this count on a suite, but not on the root.
		Skipped int    `xml:"skipped,attr"`
		Tests   []Test `xml:"testcase"`
	}
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		totals
		Suite suite `xml:"testsuite"`
	}{totals: sum, Suite: suite{sum, skipped, s.Tests}}

	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
