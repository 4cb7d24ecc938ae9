package baseline

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/jsonread"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
)

// Version is the newest version of the baseline file.
const Version = 1

// Read reads a baseline file. Errors start with name.
func Read(r io.Reader, name string, maxBytes int) (*Baseline, error) {
	b, err := read(jsonread.NewStream(r, maxBytes))
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", name, err)
	}
	b.Name = name
	return b, nil
}

func read(stream *jsonread.Stream) (*Baseline, error) {
	v, err := stream.Next()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty; --write-baseline makes one")
	} else if err != nil {
		return nil, err
	}
	o, b := v.Object(), New()
	version := o.Get("climage_baseline")
	if !version.Present() {
		o.Failf(`the key "climage_baseline" is missing, so this is no baseline; --write-baseline makes one`)
	} else if n := version.IntIn(1, math.MaxInt32); n > Version {
		version.Check(text.NewerVersion(int(n), Version))
	}
	o.Only("climage_baseline", "device", "driver", "tolerance", "depth", "seed", "revision", "flaky", "failures", "passes")
	b.Device, b.Driver = o.Get("device").String(), o.Get("driver").String()
	b.Tolerance, b.Depth, b.Seed = o.Get("tolerance").String(), o.Get("depth").String(), o.Get("seed").Name()
	b.Revision = 1
	if revision := o.Get("revision"); revision.Present() {
		b.Revision = int(revision.IntIn(1, math.MaxInt32))
	}
	for _, pattern := range o.Get("flaky").Items() {
		b.Flaky = append(b.Flaky, pattern.String())
	}
	for _, item := range o.Get("failures").Items() {
		b.readFailure(item.Object())
	}
	for _, item := range o.Get("passes").Items() {
		b.readPasses(item.Object())
	}
	if err := o.Err(); err != nil {
		return nil, err
	}
	if _, err := stream.Next(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: more follows the baseline", stream.Line())
	}
	return b, nil
}

func (b *Baseline) readFailure(o jsonread.Object) {
	o.Only("id", "verdict", "cause")
	verdict := o.Need("verdict")
	f := failure{judge.Verdict(strings.ToLower(verdict.String())), diagnose.Cause(o.Get("cause").String())}
	if !f.verdict.Fails() {
		verdict.Failf("%s is not one of violation, outside-tolerance, crash and timeout", text.Quote(string(f.verdict)))
	}
	b.failures[o.Need("id").String()] = f
}

func (b *Baseline) readPasses(o jsonread.Object) {
	o.Only("prefix", "names")
	prefix := o.Get("prefix").String()
	for _, name := range o.Need("names").Items() {
		// A failure added by hand overrides the pass.
		if id := prefix + name.String(); b.failures[id] == (failure{}) {
			b.passes[id] = true
		}
	}
}

// Write writes the baseline with one failure to a line and in sorted order, so that changes to it can be reviewed.
func (b *Baseline) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"climage_baseline":%d`, Version)
	for _, fact := range [][2]string{{"device", b.Device}, {"driver", b.Driver}, {"tolerance", b.Tolerance}, {"depth", b.Depth}, {"seed", b.Seed}} {
		if fact[1] != "" {
			fmt.Fprintf(out, ",\n%q:%s", fact[0], quote(fact[1]))
		}
	}
	if b.Revision > 1 {
		fmt.Fprintf(out, ",\n\"revision\":%d", b.Revision)
	}
	writeList(out, "flaky", b.Flaky, quote)
	writeList(out, "failures", slices.Sorted(maps.Keys(b.failures)), func(id string) string {
		f := b.failures[id]
		return fmt.Sprintf(`{"id":%s,"verdict":%q,"cause":%s}`, quote(id), f.verdict, quote(string(f.cause)))
	})
	names := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(b.passes)) {
		cut := strings.LastIndexByte(id, '/') + 1
		names[id[:cut]] = append(names[id[:cut]], quote(id[cut:]))
	}
	writeList(out, "passes", slices.Sorted(maps.Keys(names)), func(prefix string) string {
		return fmt.Sprintf(`{"prefix":%s,"names":[%s]}`, quote(prefix), strings.Join(names[prefix], ","))
	})
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func writeList(w io.Writer, key string, items []string, encode func(string) string) {
	fmt.Fprintf(w, ",\n%q:[", key)
	for i, item := range items {
		if i > 0 {
			fmt.Fprint(w, ",")
		}
		fmt.Fprint(w, "\n", encode(item))
	}
	fmt.Fprint(w, "\n]")
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string always encodes.
	return string(quoted)
}
