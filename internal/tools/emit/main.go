// Command emit prints a case file of random reads and writes, undefined and extreme ones among
// them. CI evaluates it on several CPUs and compares the bytes.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/testkit/casetest"
)

func main() {
	source, w := casetest.NewSource(1), cases.NewWriter(os.Stdout, cases.Header{}, false)
	for i := range 1500 {
		source.Wild = i%2 == 0
		if err := errors.Join(w.Write(source.Read(48)), w.Write(source.Write(16))); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
}
