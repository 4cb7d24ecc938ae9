package filediff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/climage/climage/internal/base/jsonread"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

const (
	// TolerancesName is the file in a folder of goldens that gives their tolerances.
	TolerancesName = "climage-tolerances.json"

	tolerancesKey     = "climage_tolerances"
	tolerancesVersion = 1
	maxTolerances     = 1 << 20
)

// Tolerances give goldens their tolerances by pattern, and exclude some. The zero value matches nothing.
type Tolerances struct {
	// Path is the file that they come from, or "".
	Path string

	// prefix leads from the folder that patterns start in to the one that names start in.
	prefix   string
	rules    []rule
	excluded []*pattern
}

type rule struct {
	*pattern
	tolerance texeldiff.Tolerance
}

// A pattern matches paths as one in .gitignore does: with no slash inside it matches at any depth,
// and a folder stands for all that it holds.
type pattern struct {
	text, glob string
	used       bool
}

func newPattern(s string) (*pattern, error) {
	glob := strings.TrimSuffix(norm.NFC.String(s), "/")
	switch {
	case strings.Contains(s, `\`):
		return nil, fmt.Errorf("the pattern %s has a backslash; folders are parted by /", text.Quote(s))
	case strings.TrimSpace(glob) == "" || strings.HasPrefix(glob, "!") || !doublestar.ValidatePattern(glob):
		return nil, fmt.Errorf(`%s is not a pattern such as "*.exr" or "blur/**/*.png"`, text.Quote(s))
	case strings.Count(glob, "**")+strings.Count(glob, "{") > 8:
		return nil, fmt.Errorf("the pattern %s has more than the limit of 8 ** and {", text.Quote(s))
	case !strings.Contains(glob, "/"):
		glob = "**/" + glob
	}
	return &pattern{text: s, glob: strings.TrimPrefix(path.Clean(glob), "/")}, nil
}

func (p *pattern) matches(name string) bool {
	for name = norm.NFC.String(name); name != "." && name != "/"; name = path.Dir(name) {
		if doublestar.MatchUnvalidated(p.glob, name) {
			p.used = true
			return true
		}
	}
	return false
}

// FindTolerances reads the file that is in a folder, or else the nearest above it that is within the working
// directory. Names then start in the folder. Without such a file it returns the zero value.
func FindTolerances(folder string) (*Tolerances, error) {
	for prefix := ""; ; {
		t, err := ReadTolerances(filepath.Join(folder, TolerancesName))
		if err == nil {
			t.prefix = prefix
			return t, nil
		}
		if _, statErr := os.Lstat(filepath.Join(folder, TolerancesName)); statErr == nil {
			return nil, err
		}
		parent := filepath.Join(folder, "..")
		absolute, _ := filepath.Abs(folder) // Without a working directory, nothing is within it.
		if !Within(".", parent) || filepath.Dir(absolute) == absolute {
			return &Tolerances{}, nil
		}
		prefix = path.Join(filepath.Base(absolute), prefix)
		folder = parent
	}
}

// Within reports whether a path is a folder or lies below it, going by their names.
func Within(folder, path string) bool {
	folder, _ = filepath.Abs(folder) // Without a working directory, nothing opens either.
	path, _ = filepath.Abs(path)
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// ReadTolerances reads a file of tolerances.
func ReadTolerances(path string) (*Tolerances, error) {
	file, err := os.Open(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot open %s: %w", path, inner.Err)
	}
	defer func() { _ = file.Close() }()
	t, err := parseTolerances(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t.Path = path
	return t, nil
}

func parseTolerances(r io.Reader) (*Tolerances, error) {
	stream := jsonread.NewStream(text.Decode(r), maxTolerances)
	value, err := stream.Next()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil {
		return nil, err
	}
	object := value.Object()
	// The version comes first, since a newer one may have other keys.
	if version := int(object.Need(tolerancesKey).IntIn(1, math.MaxInt32)); version > tolerancesVersion {
		return nil, text.NewerVersion(version, tolerancesVersion)
	}
	object.Only(tolerancesKey, "rules", "exclude", "note")
	t := &Tolerances{}
	for _, item := range object.Get("rules").Items() {
		t.rules = append(t.rules, readRule(item.Object()))
	}
	for _, item := range object.Get("exclude").Items() {
		item.Check(t.Exclude(item.String()))
	}
	if err := value.Err(); err != nil {
		return nil, err
	}
	if _, err := stream.Next(); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, fmt.Errorf("line %d: the file holds one object", stream.Line()))
	}
	return t, nil
}

func readRule(o jsonread.Object) rule {
	o.Only("match", "note", "codes", "ulp", "abs", "rel", "outliers", "outlier_percent", "hard", "rmse", "psnr", "bits")
	count := func(key string) int64 { return o.Get(key).IntIn(0, math.MaxInt64) }
	tolerance := texeldiff.Tolerance{
		Codes: count("codes"), ULPs: count("ulp"), Abs: o.Get("abs").Float64(), Rel: o.Get("rel").Float64(),
		Outliers: count("outliers"), OutlierPercent: o.Get("outlier_percent").Float64(), Hard: o.Get("hard").Float64(),
		RMSE: o.Get("rmse").Float64(), PSNR: o.Get("psnr").Float64(), Bits: o.Get("bits").Bool(),
	}
	o.Check(tolerance.Validate())
	match := o.Need("match")
	p, err := newPattern(match.String())
	match.Check(err)
	return rule{p, tolerance}
}

// Exclude adds a pattern of files that are not compared.
func (t *Tolerances) Exclude(s string) error {
	p, err := newPattern(s)
	if err == nil {
		t.excluded = append(t.excluded, p)
	}
	return err
}

// For returns the tolerance of the last rule that matches a golden's name, and says which that is.
// If none does, it returns the fallback and "".
func (t *Tolerances) For(name string, fallback texeldiff.Tolerance) (_ texeldiff.Tolerance, source string) {
	for _, r := range t.rules {
		if r.matches(path.Join(t.prefix, name)) {
			fallback = r.tolerance
			source = fmt.Sprintf("the rule %s in %s", text.Quote(r.text), t.Path)
		}
	}
	return fallback, source
}

// exclusion returns the pattern that excludes a name, or "".
func (t *Tolerances) exclusion(name string) (found string) {
	for _, p := range t.excluded {
		if p.matches(path.Join(t.prefix, name)) {
			found = p.text
		}
	}
	return found
}

// Unused lists the patterns that have matched nothing, which may be misspelled. If names start below the file's
// folder it lists none, since they may be meant for another part of that.
func (t *Tolerances) Unused() (unused []string) {
	patterns := slices.Clone(t.excluded)
	for _, r := range t.rules {
		patterns = append(patterns, r.pattern)
	}
	for _, p := range patterns {
		if !p.used && t.prefix == "" {
			unused = append(unused, p.text)
		}
	}
	return unused
}
