package golden

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
	"github.com/climage/climage/internal/imagediff/filediff"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// artifacts are the files that one mismatch leaves.
type artifacts struct {
	pair filediff.Pair
	// prefix is their path, less a suffix for each.
	prefix string
}

const (
	actualSuffix = ".actual."
	pageSuffix   = ".html"
)

func artifactsOf(t testing.TB, pair filediff.Pair) artifacts {
	test := plainName(t.Name())
	folder, name := filepath.Join(filepath.Dir(pair.Want), "failed", test), pair.Name
	root := os.Getenv("CLIMAGE_ARTIFACTS")
	if kept := flag.Lookup("test.artifacts"); root != "" || kept != nil && kept.Value.String() == "true" {
		// One folder now serves many, whose goldens may have the same names.
		full, _ := filepath.Abs(pair.Want) // Without a working directory, no golden opens either.
		name = fmt.Sprintf("%08x-%s", crc32.ChecksumIEEE([]byte(full)), name)
		folder = filepath.Join(root, test)
		if root == "" {
			folder = t.ArtifactDir()
		}
	}
	return artifacts{pair, filepath.Join(folder, name)}
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// plainName makes one folder's name of a test's. Names that had to change stay distinct.
func plainName(name string) string {
	const longest = 100
	plain := unsafeInName.ReplaceAllString(name, "_")
	if plain == name && len(plain) <= longest {
		return plain
	}
	return fmt.Sprintf("%s-%08x", strings.ToValidUTF8(plain[:min(len(plain), longest)], ""), crc32.ChecksumIEEE([]byte(name)))
}

// save writes the files, and returns lines that name them. c is nil if there is no golden.
func (a artifacts) save(got *image.Image, c *texeldiff.Comparison) string {
	if err := os.MkdirAll(filepath.Dir(a.prefix), 0o777); err != nil {
		return "the actual image was not saved: " + err.Error()
	}
	a.removeFiles() // An earlier mismatch's heat map must not pass for this one's.
	var lines []string
	record := func(what, path string, err error) {
		if err != nil {
			path = err.Error()
		}
		lines = append(lines, what+": "+path)
	}
	path, err := a.saveActual(got)
	record("actual", path, err)
	if c != nil && c.Mismatch == "" {
		path = a.prefix + filediff.HeatMapSuffix
		record("heat map", path, atomicfile.Write(path, func(w io.Writer) error { return filediff.WriteHeatMap(w, c) }))
		report := &filediff.Report{Want: a.pair.Want, Got: a.pair.Got, Entries: []filediff.Entry{filediff.NewEntry(a.pair, c)}}
		report.Album.Spell = texeldiff.Tolerance.Options
		report.Album.Add(&report.Entries[0], c)
		record("page", a.prefix+pageSuffix, atomicfile.Write(a.prefix+pageSuffix, report.WriteHTML))
	}
	return strings.Join(lines, "\n")
}

// saveActual prefers the golden's kind of file, so that the one can take the other's place.
func (a artifacts) saveActual(got *image.Image) (path string, err error) {
	for _, path = range a.actualPaths() {
		err = imagefile.Write(path, got)
		if err == nil {
			break
		}
	}
	return path, err
}

func (a artifacts) actualPaths() (paths []string) {
	own, _ := imagefile.KindOf(a.pair.Want) // Kind 0 is refused like any that cannot hold the image.
	for _, kind := range []imagefile.Kind{own, imagefile.KTX2, imagefile.Raw} {
		paths = append(paths, a.prefix+actualSuffix+kind.String())
	}
	return paths
}

// remove clears away what an earlier mismatch left, so that CI does not collect it.
func (a artifacts) remove() {
	folder := filepath.Dir(a.prefix)
	if _, err := os.Stat(folder); errors.Is(err, os.ErrNotExist) {
		return
	}
	if a.removeFiles() {
		_ = os.Remove(folder) // It stays if it holds more.
	}
}

// removeFiles reports whether there were any.
func (a artifacts) removeFiles() (removed bool) {
	for _, path := range append(a.actualPaths(), a.prefix+filediff.HeatMapSuffix, a.prefix+pageSuffix, a.prefix+actualSuffix+"raw.json") {
		if err := os.Remove(path); err == nil {
			removed = true
		}
	}
	return removed
}
