package report

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/suite"
)

// Merge checks that the reports are all the shards of one run, each once, and describes that run.
// It sorts them by shard.
func Merge(shards []*Stored) (Run, error) {
	if len(shards) == 0 {
		return Run{}, errors.New("there are no reports to merge")
	}
	first := shards[0]
	held := map[int]*Stored{}
	for _, s := range shards {
		if err := s.belongsWith(first); err != nil {
			return Run{}, fmt.Errorf("%s: %w", s.Name, err)
		}
		if other := held[s.Suite.Shard.Index]; other != nil {
			return Run{}, fmt.Errorf("shard %v is repeated: it is in %s and in %s", s.Suite.Shard, other.Name, s.Name)
		}
		held[s.Suite.Shard.Index] = s
	}
	if err := missing(held, first.Suite.Shard.Count); err != nil {
		return Run{}, err
	}
	slices.SortFunc(shards, func(a, b *Stored) int { return a.Suite.Shard.Index - b.Suite.Shard.Index })

	run := first.Run
	run.Sources, run.Seconds, run.Incomplete, run.Suite = nil, 0, "", new(*first.Suite)
	run.Suite.Shard = suite.Shard{}
	for _, s := range shards {
		run.Seconds += s.Seconds
		if s.Incomplete != "" && run.Incomplete == "" {
			run.Incomplete = s.Name + ": " + s.Incomplete
		}
		// The machines of a CI matrix may differ in their CPU, and a CPU device's name with it.
		source := s.Sources[0]
		if !slices.ContainsFunc(run.Sources, func(seen Source) bool { return seen.String() == source.String() }) {
			run.Sources = append(run.Sources, source)
		}
	}
	return run, nil
}

func (s *Stored) belongsWith(first *Stored) error {
	if s.Suite == nil || s.Suite.Shard.Count == 0 || len(s.Sources) != 1 {
		return errors.New("this is not the report of a shard, which conform --shard i/n --json OUT writes")
	}
	for _, fact := range []struct{ name, own, other string }{
		{"number of shards", strconv.Itoa(s.Suite.Shard.Count), strconv.Itoa(first.Suite.Shard.Count)},
		{"seed", fmt.Sprint(s.Suite.Seed), fmt.Sprint(first.Suite.Seed)},
		{"revision of the suite", strconv.Itoa(max(s.Suite.Revision, 1)), strconv.Itoa(max(first.Suite.Revision, 1))},
		{"depth", s.Suite.Depth(), first.Suite.Depth()},
		{"tolerance", s.Tolerance, first.Tolerance},
		{"driver", s.Sources[0].Driver, first.Sources[0].Driver},
		{"list of patterns", fmt.Sprint(s.Suite.Patterns), fmt.Sprint(first.Suite.Patterns)},
		{"use of a baseline", strconv.FormatBool(s.Baseline != ""), strconv.FormatBool(first.Baseline != "")},
		{"digest of the device's cases", s.Suite.Digest, first.Suite.Digest},
	} {
		if fact.own != fact.other {
			return fmt.Errorf("this shard is of another run: its %s is %s, and in %s it is %s",
				fact.name, text.Quote(fact.own), first.Name, text.Quote(fact.other))
		}
	}
	return nil
}

func missing(held map[int]*Stored, count int) error {
	var absent []string
	for i := 1; i <= count; i++ {
		if held[i] == nil {
			absent = append(absent, suite.Shard{Index: i, Count: count}.String())
		}
	}
	const named = 10
	switch n := len(absent); {
	case n == 1:
		return fmt.Errorf("shard %s is missing", absent[0])
	case n > named:
		return fmt.Errorf("shards %s are missing", text.List(append(absent[:named], fmt.Sprintf("%d more", n-named))))
	case n > 0:
		return fmt.Errorf("shards %s are missing", text.List(absent))
	}
	return nil
}
