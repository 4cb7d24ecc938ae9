package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"testing"
)

func commitBoth(path, content string) error {
	f, err := Create(path)
	companion, companionErr := Create(path + ".json")
	if err := errors.Join(err, companionErr); err != nil {
		return err
	}
	fmt.Fprint(f, content)
	fmt.Fprint(companion, content)
	return CommitPair(f, companion)
}

func TestOfTwoPairsOneWinsWhole(t *testing.T) {
	path := oldFile(t)
	for round := range 20 {
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() {
				if err := commitBoth(path, fmt.Sprint(round, writer)); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		companion, _ := os.ReadFile(path + ".json")
		expect(t, path, string(companion), 2)
	}
}

func TestAPairThatIsReplacedWhileBeingOpenedIsOpenedAgain(t *testing.T) {
	path := oldFile(t)
	var companion []byte
	file, err := OpenPair(path, func() {
		if companion == nil && commitBoth(path, "new") != nil {
			t.Skip("an open file cannot be replaced here")
		}
		companion, _ = os.ReadFile(path + ".json")
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if content, _ := io.ReadAll(file); string(content) != "new" || string(companion) != "new" {
		t.Errorf("%q came with %q", content, companion)
	}
}
