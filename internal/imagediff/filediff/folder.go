package filediff

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
)

// A Pair is a golden and its actual file.
type Pair struct {
	// Name is their path within their folders, with slashes.
	Name      string
	Want, Got string
	// NoWant and NoGot are set if a folder lacks its file.
	NoWant, NoGot bool
}

// A Skip is a file or a folder that was not compared.
type Skip struct{ Path, Reason string }

// Folders are two folders to compare.
type Folders struct {
	Want, Got string
	// MayLackWant takes a Want that does not exist for an empty one.
	MayLackWant bool
	Tolerances  *Tolerances
	// IsReport knows the reports of this run and of earlier ones, which may lie among the images.
	IsReport func(path string) bool
}

// Pairs matches the files of two folders by name, or else by name without an image's extension where that leaves
// no choice. It also returns all that it passed over.
func (f Folders) Pairs() (pairs []Pair, skipped []Skip, err error) {
	goldens, actuals := f.listing(f.Want), f.listing(f.Got)
	if _, err := os.Stat(f.Want); err == nil || !f.MayLackWant {
		if err := goldens.read(); err != nil {
			return nil, nil, err
		}
	}
	if err := actuals.read(); err != nil {
		return nil, nil, err
	}
	pairs = takePairs(goldens, actuals, func(name string) string { return name })
	// An excluded file must not compete for a golden of another extension.
	for name := range actuals.files {
		if f.Tolerances.exclusion(name) != "" {
			pairs = append(pairs, Pair{Name: name, Got: actuals.take(name), NoWant: true})
		}
	}
	pairs = append(pairs, takePairs(goldens, actuals, stem)...)
	for name := range goldens.files {
		pairs = append(pairs, Pair{Name: name, Want: goldens.path(name), Got: actuals.path(name), NoGot: true})
	}
	for name := range actuals.files {
		pairs = append(pairs, Pair{Name: name, Want: goldens.path(name), Got: actuals.path(name), NoWant: true})
	}
	slices.SortFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Name, b.Name) })
	pairs, excluded := f.exclude(pairs)
	return pairs, slices.Concat(goldens.skipped, actuals.skipped, excluded), nil
}

// takePairs takes the files that are alone with their key in both listings.
func takePairs(goldens, actuals *listing, key func(string) string) (pairs []Pair) {
	actualsBy := actuals.by(key)
	for k, names := range goldens.by(key) {
		if others := actualsBy[k]; len(names) == 1 && len(others) == 1 {
			pairs = append(pairs, Pair{Name: names[0], Want: goldens.take(names[0]), Got: actuals.take(others[0])})
		}
	}
	return pairs
}

// exclude goes by the golden's name, so that its partner is left out with it, whatever that is called.
func (f Folders) exclude(pairs []Pair) (kept []Pair, skipped []Skip) {
	for _, pair := range pairs {
		pattern := f.Tolerances.exclusion(pair.Name)
		if pattern == "" {
			kept = append(kept, pair)
			continue
		}
		skip := Skip{pair.Want, fmt.Sprintf("the pattern %s excludes it", text.Quote(pattern))}
		if pair.NoWant {
			skip.Path = pair.Got
		}
		skipped = append(skipped, skip)
	}
	return kept, skipped
}

// unreadExtensions are those of images that package imagefile refuses by name, or knows by content alone.
var unreadExtensions = strings.Fields(".avif .dcm .dds .dpx .fits .gif .hdr .heic .jp2 .jxl .ktx .nii .pam .pbm .pnm .psd .qoi .tga .vtk")

func hasImageExtension(name string) bool {
	_, err := imagefile.KindOf(name)
	return err == nil || slices.Contains(unreadExtensions, strings.ToLower(path.Ext(name)))
}

// stem keeps any other ending, which may be all that tells frame.001 from frame.002.
func stem(name string) string {
	if hasImageExtension(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// A listing holds the names within a folder of the files that are to be compared.
type listing struct {
	root     string
	files    map[string]bool
	skipped  []Skip
	isReport func(path string) bool
}

func (f Folders) listing(root string) *listing {
	return &listing{root: root, files: map[string]bool{}, isReport: f.IsReport}
}

func (l *listing) path(name string) string { return filepath.Join(l.root, filepath.FromSlash(name)) }

// by groups the names. macOS may spell an accent in a name as a mark of its own.
func (l *listing) by(key func(string) string) map[string][]string {
	groups := map[string][]string{}
	for name := range l.files {
		k := key(norm.NFC.String(name))
		groups[k] = append(groups[k], name)
	}
	return groups
}

func (l *listing) take(name string) string {
	delete(l.files, name)
	return l.path(name)
}

func (l *listing) read() error {
	if err := l.walk("", nil); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(l.files))
	// What is read with another file is no image of its own, unless it has a description.
	companions := map[string]bool{}
	for _, name := range names {
		for _, companion := range imagefile.Companions(l.path(name)) {
			companions[companion] = companion != l.path(name)
		}
	}
	for _, name := range names {
		if companions[l.path(name)] && !isDescribed(l.path(name)) || name == TolerancesName {
			delete(l.files, name)
		} else if reason := l.reasonToSkip(name); reason != "" {
			l.skipped = append(l.skipped, Skip{l.take(name), reason})
		}
	}
	return nil
}

func isDescribed(path string) bool {
	_, err := os.Stat(path + ".json")
	return err == nil
}

// walk follows links, as build systems make them, but not back into a folder that it is in.
func (l *listing) walk(folder string, parents []fs.FileInfo) error {
	self, err := os.Stat(l.path(folder))
	if err != nil || slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, self) }) {
		return err
	}
	entries, err := os.ReadDir(l.path(folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, statErr := os.Stat(l.path(name))
		switch {
		case statErr != nil || info.Mode().IsRegular():
			l.files[name] = true // A broken link stays in, so that it fails.
		case !info.IsDir():
			l.skipped = append(l.skipped, Skip{l.path(name), "it is not a regular file"})
		case isHidden(name):
			l.skipHidden(l.path(name))
		default:
			if err := l.walk(name, append(parents, self)); err != nil {
				return err
			}
		}
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// skipHidden names a hidden folder, and the images in it.
func (l *listing) skipHidden(folder string) {
	l.skipped = append(l.skipped, Skip{folder, "hidden folders are left out"})
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // The folder itself is named already.
		if err == nil && !entry.IsDir() && hasImageExtension(path) {
			l.skipped = append(l.skipped, Skip{path, "its folder is hidden, and left out"})
		}
		return nil
	})
}

var (
	// litter matches what operating systems leave in folders.
	litter         = regexp.MustCompile(`(?i)^(\._.*|\.DS_Store|Thumbs\.db|desktop\.ini)$`)
	noteExtensions = []string{".txt", ".md", ".log", ".json"}
)

// reasonToSkip is "" for a file that is to be compared. An unknown file stays in, so that it fails.
func (l *listing) reasonToSkip(name string) string {
	isNote := slices.Contains(noteExtensions, strings.ToLower(path.Ext(name)))
	switch {
	case litter.MatchString(path.Base(name)):
		return "the operating system left it"
	case l.isReport != nil && l.isReport(l.path(name)):
		return "it is a report"
	case !isNote && !isHidden(name) || imagefile.IsImage(l.path(name)):
		return ""
	case path.Base(name) == TolerancesName:
		return "only the tolerances at the top of the goldens count"
	case isNote:
		return "it is a note"
	}
	return "it is hidden, and not an image"
}
