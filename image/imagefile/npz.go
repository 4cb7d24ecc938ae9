package imagefile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

const zipSignature = "PK\x03\x04"

func (s *source) readNPZ() (*File, error) {
	archive, err := zip.NewReader(s.Data, s.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, raster.Damagedf("the archive is cut short or damaged: %w", err)
	}
	var members []*zip.File
	var names []string
	for _, member := range archive.File {
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			members = append(members, member)
			names = append(names, name)
		}
	}
	list := text.Quote(strings.Join(names, ", "))
	chosen := slices.Index(names, s.NPZArray)
	switch {
	case len(names) == 0:
		return nil, errors.New("the file is a zip archive with no .npy file in it; unpack it with unzip")
	case chosen < 0 && s.NPZArray != "":
		return nil, fmt.Errorf("it has no array %s, but %s", text.Quote(s.NPZArray), list)
	case s.NPZArray == "" && len(names) > 1:
		return nil, fmt.Errorf("it has %d arrays, %s; --npz-array (in Go, NPZArray) picks one", len(names), list)
	}
	chosen = max(chosen, 0)
	f, err := s.readMember(members[chosen])
	if err != nil {
		return nil, fmt.Errorf("array %s: %w", text.Quote(names[chosen]), err)
	}
	f.Kind = NPZ
	if len(names) > 1 {
		f.notice("of its arrays, %s, only %s is read", list, text.Quote(names[chosen]))
	}
	return f, nil
}

func (s *source) readMember(member *zip.File) (*File, error) {
	ratio, known := map[uint16]uint64{zip.Store: 1, zip.Deflate: raster.MaxDeflateRatio}[member.Method]
	const encrypted = 1
	if !known || member.Flags&encrypted != 0 {
		return nil, errors.New("it is encrypted, or compressed by another method than NumPy's; unpack it with unzip")
	}
	r, err := member.Open()
	if err != nil {
		return nil, raster.Damaged(err)
	}
	defer func() { _ = r.Close() }()
	h, err := readNPYHeader(r)
	if err != nil {
		return nil, err
	}
	// The archive's own claim counts only as far as its bytes could hold it.
	size := min(member.UncompressedSize64, min(member.CompressedSize64, uint64(s.Size))*ratio, math.MaxInt64)
	f, err := s.readArray(h, int64(size), func(dst []byte, _ int64) error {
		_, err := io.ReadFull(r, dst)
		return raster.Damaged(err)
	})
	if err != nil {
		return nil, err
	}
	return f, raster.ReadAll(nil, r)
}
