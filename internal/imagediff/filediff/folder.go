package filediff

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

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

// Folders are two folders to compare.
type Folders struct {
	Want, Got string
	// MayLackWant takes a Want that does not exist for an empty one.
	MayLackWant bool
	// AnyMayBeRaw is set if a file needs no description to be an image, so that texels may look like text.
	AnyMayBeRaw bool
}

// Pairs matches the files of two folders by name, or else by name without extension where that leaves no choice.
// It also returns the files that it passed over as not being images.
func (f Folders) Pairs() (pairs []Pair, skipped []string, err error) {
	goldens, actuals := f.listing(f.Want), f.listing(f.Got)
	if _, err := os.Stat(f.Want); err == nil || !f.MayLackWant {
		if err := goldens.walk("", nil); err != nil {
			return nil, nil, err
		}
	}
	if err := actuals.walk("", nil); err != nil {
		return nil, nil, err
	}
	for _, key := range []func(string) string{func(name string) string { return name }, stem} {
		goldensBy, actualsBy := goldens.by(key), actuals.by(key)
		for k, names := range goldensBy {
			if others := actualsBy[k]; len(names) == 1 && len(others) == 1 {
				pairs = append(pairs, Pair{Name: names[0], Want: goldens.take(names[0]), Got: actuals.take(others[0])})
			}
		}
	}
	for name, file := range goldens.files {
		pairs = append(pairs, Pair{Name: name, Want: file, Got: actuals.path(name), NoGot: true})
	}
	for name, file := range actuals.files {
		pairs = append(pairs, Pair{Name: name, Want: goldens.path(name), Got: file, NoWant: true})
	}
	slices.SortFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Name, b.Name) })
	return pairs, append(goldens.skipped, actuals.skipped...), nil
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// A listing holds a folder's image files, by their names within it.
type listing struct {
	root        string
	files       map[string]string
	skipped     []string
	anyMayBeRaw bool
}

func (f Folders) listing(root string) *listing {
	return &listing{root: root, files: map[string]string{}, anyMayBeRaw: f.AnyMayBeRaw}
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
	defer delete(l.files, name)
	return l.files[name]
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
		switch _, unnamed := imagefile.KindOf(name); {
		case litter.MatchString(entry.Name()) || entry.Name()[0] == '.' && unnamed != nil:
		case statErr == nil && info.IsDir():
			if err := l.walk(name, append(parents, self)); err != nil {
				return err
			}
		case isDescription(l.path(name)):
		case statErr == nil && (!info.Mode().IsRegular() || unnamed != nil && !described(l.path(name)) && l.isNote(l.path(name))):
			l.skipped = append(l.skipped, l.path(name))
		default:
			// A broken link or an unknown file stays in, so that it fails.
			l.files[name] = l.path(name)
		}
	}
	return nil
}

// litter matches what operating systems leave in folders, and the intercept layer's descriptions.
var litter = regexp.MustCompile(`(?i)^(\._.*|Thumbs\.db|desktop\.ini|Image_MetaData_\d+\.txt)$`)

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isDescription(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".json") && isFile(path[:len(path)-len(".json")])
}

func described(path string) bool { return isFile(path+".json") || isFile(path+".JSON") }

// noteExtensions are those of files that are taken for notes where their content leaves that open.
var noteExtensions = []string{".txt", ".md", ".log", ".json", ".xml", ".html"}

// isNote reports whether a file is text, and so neither an image nor what remains of one.
func (l *listing) isNote(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(text.Decode(file), 1024)) // What cannot be read is not text.
	if named := slices.Contains(noteExtensions, strings.ToLower(filepath.Ext(path))); len(head) == 0 || l.anyMayBeRaw && !named {
		return named
	}
	binary := bytes.ContainsFunc(head[:max(len(head)-3, 1)], func(r rune) bool { return r == unicode.ReplacementChar || r < '\t' })
	return !binary && !imageAsText.Match(head)
}

// imageAsText matches the start of a Netpbm file, or of the pointer that Git LFS leaves for a file.
var imageAsText = regexp.MustCompile(`^(P[2356fF]\s+[#0-9]|version https://git-lfs)`)
