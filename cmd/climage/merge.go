package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/climage/climage/internal/conform/report"
)

func newMerge() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "merge REPORT...",
		Short: "Merge the JSON reports of a run's shards into one report",
		Long: `Merge the JSON reports of a run's shards into one report, and exit as the whole run would have.

A shard that is missing, repeated, unfinished or of another run gives exit status 2.`,
		Example: `  climage merge shard1.json shard2.json --html report.html`,
		RunE:    func(cmd *cobra.Command, paths []string) error { return merge(cmd, &f, paths) },
	}
	f.addFlags(cmd)
	f.reports.isInput = func(path string) bool { return f.isShard(cmd, path) }
	return cmd
}

func merge(cmd *cobra.Command, f *reportFlags, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name the JSON reports of the shards to merge")
	}
	shards, run, unmerged := f.readShards(cmd, paths)
	ledger, err := f.start(cmd, run, nil, paths)
	if err != nil {
		return err
	}
	defer ledger.Abort()
	if unmerged == nil {
		unmerged = ledger.CheckBaseline()
	}
	if unmerged != nil {
		return f.finish(ledger, unmerged)
	}
	for _, source := range run.Sources {
		f.announce(source)
	}
	for _, shard := range shards {
		for _, e := range shard.Cases {
			ledger.Add(e, shard.Minimal(&e))
		}
	}
	if run.Incomplete == "" {
		ledger.Settle(run.Suite.Selection)
	}
	return f.finish(ledger, nil)
}

func (f *reportFlags) readShards(cmd *cobra.Command, paths []string) (shards []*report.Stored, run report.Run, err error) {
	shards = make([]*report.Stored, len(paths))
	for i, path := range paths {
		shards[i], err = f.readReport(cmd, path)
		if err != nil {
			return nil, run, f.limit.hint(err)
		}
	}
	run, err = report.Merge(shards)
	return shards, run, err
}

// isShard reports whether a shard's report is at path, as in `merge --json *.json`.
func (f *reportFlags) isShard(cmd *cobra.Command, path string) bool {
	if info, err := os.Stat(path); path == standardStream || err != nil || !info.Mode().IsRegular() {
		return false
	}
	s, err := f.readReport(cmd, path)
	return err == nil && s.Suite != nil && s.Suite.Shard.Count > 0
}

func (f *reportFlags) readReport(cmd *cobra.Command, path string) (s *report.Stored, err error) {
	if info, err := os.Stat(path); path != standardStream && err == nil && info.Size() > int64(f.limit.bytes()) {
		return nil, fmt.Errorf("%s: %w", path, report.TooLarge(f.limit.bytes()))
	}
	err = readInput(cmd, path, func(in io.Reader, name string) (err error) {
		s, err = report.Read(in, name, f.limit.bytes())
		return err
	})
	return s, err
}
