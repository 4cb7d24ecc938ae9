package suite_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/suite"
)

var reference = model.New(device.Reference()).Device()

func plan(t *testing.T, d cases.Device, o suite.Options, patterns ...string) *suite.Plan {
	t.Helper()
	o.Patterns = patterns
	p, err := suite.New(d, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func ids(p *suite.Plan) (all []string) {
	for _, spec := range p.Specs {
		all = append(all, spec.ID)
	}
	return all
}

func encoded(t *testing.T, spec suite.Spec) []byte {
	t.Helper()
	line, err := spec.Case().MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return line
}

func TestIDsAreUniqueAndNameTheirCases(t *testing.T) {
	seen := map[string]bool{}
	for i, spec := range plan(t, reference, suite.Options{}).Specs {
		if seen[spec.ID] {
			t.Fatalf("%s is listed twice", spec.ID)
		}
		seen[spec.ID] = true
		if i%23 != 0 {
			continue
		}
		c := spec.Case()
		if err := c.Validate(); err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		prefix := fmt.Sprintf("%s/%s/%v/", c.Op, c.Image.Type.Short(), c.Image.Format)
		if c.Op != cases.OpFormats && c.Op != cases.OpCreate && !strings.HasPrefix(c.ID, prefix) {
			t.Errorf("%s should begin with %s", c.ID, prefix)
		}
	}
}

func TestEveryListedFormatMeetsEveryOperation(t *testing.T) {
	d := model.New(device.Minimum()).Device()
	has := map[string]bool{}
	for _, id := range ids(plan(t, d, suite.Options{})) {
		has[id[:strings.LastIndexByte(id, '/')]] = true
	}
	for use, listed := range d.Formats {
		ops := slices.DeleteFunc(cases.Ops(), func(op cases.Op) bool {
			return op == cases.OpCreate || op == cases.OpFormats || op == cases.OpKernelQuery && use.Type != image.Type2D ||
				op == cases.OpRead && use.Access != device.ReadOnly || op == cases.OpWrite && use.Access != device.WriteOnly
		})
		for _, f := range listed {
			for _, op := range ops {
				if prefix := fmt.Sprintf("%s/%s/%v", op, use.Type.Short(), f); !has[prefix] {
					t.Fatalf("there is no case under %s", prefix)
				}
			}
		}
	}
	if len(has) < 500 {
		t.Errorf("only %d combinations", len(has))
	}
}

func TestACaseDependsOnItsIDAndSeedAlone(t *testing.T) {
	const id = "read/3d/RG/UNORM_INT16/norm-mirror-linear"
	among := plan(t, reference, suite.Options{Seed: 5}, "read/3d/RG/*")
	want := encoded(t, among.Specs[slices.Index(ids(among), id)])
	if got := encoded(t, plan(t, reference, suite.Options{Seed: 5, Thorough: true}, id).Specs[0]); !bytes.Equal(got, want) {
		t.Error("alone and at the thorough depth, the case is another")
	}
	if got := encoded(t, plan(t, reference, suite.Options{Seed: 6}, id).Specs[0]); bytes.Equal(got, want) {
		t.Error("the seed changes nothing")
	}
}

// Baselines and recordings name cases by id, so a case must be the same on every machine and in
// every release. Give a changed case a new id.
func TestCasesNeverChange(t *testing.T) {
	sums := [...]hash.Hash{sha256.New(), sha256.New()}
	for _, spec := range plan(t, reference, suite.Options{Seed: suite.DefaultSeed},
		"*/2d_array/RG/HALF_FLOAT/*", "*/2d/sRGBA/UNORM_INT8/*", "*/cube/R/UNORM_INT8/*", "*/3d/RGBA/SIGNED_INT16/*").Specs {
		sums[suite.RevisionOf(spec.ID)-1].Write(encoded(t, spec))
	}
	for i, want := range [suite.Revision]string{"7f8cd2240006acf4", "90ec6e7699cf429b"} {
		if got := fmt.Sprintf("%.8x", sums[i].Sum(nil)); got != want {
			t.Errorf("the digest of revision %d is %s, and was %s", i+1, got, want)
		}
	}
}

func TestFeaturesAreTriedWhereTheyAreOffered(t *testing.T) {
	for extension, ids := range map[string][]string{
		device.ExtHalf:            {"read/2d/RGBA/UNORM_INT8/half-codes", "write/3d/RGBA/FLOAT/half-rounding"},
		device.Ext2DFromBuffer:    {"read/2d/sRGBA/UNORM_INT8/view", "fill/2d/DEPTH/FLOAT/view", "create/2d/RGBA/UNORM_INT8/view-of-BGRA"},
		device.ExtImageFromBuffer: {"read/3d/RGBA/FLOAT/from-buffer", "create/2d_array/RGBA/UNORM_INT8/from-buffer-too-small"},
		device.ExtImmutable:       {"read/2d/RGBA/FLOAT/immutable", "fill/2d/RGBA/UNORM_INT8/immutable-denied"},
	} {
		without := reference
		without.Extensions = slices.DeleteFunc(slices.Clone(reference.Extensions), func(e string) bool { return e == extension })
		if got := plan(t, reference, suite.Options{}, ids...).Specs; len(got) != len(ids) {
			t.Errorf("with %s there are %d of the cases %q", extension, len(got), ids)
		}
		if _, err := suite.New(without, suite.Options{Selection: suite.Selection{Patterns: ids[:1]}}); err == nil {
			t.Errorf("%s is tried without %s", ids[0], extension)
		}
	}
}

// Under cl_ext_image_requirements_info the device-wide alignment says nothing.
func TestEachFormatsOwnAlignmentDecides(t *testing.T) {
	const misaligned, aligned = "create/2d/RGBA/UNORM_INT8/misaligned-buffer-pitch", "read/2d/RGBA/UNORM_INT8/buffer"
	needing := func(row int) cases.Device {
		d := reference
		d.Limits.PitchAlignment = 16
		d.Alignments = map[cases.FormatUse]cases.Alignment{}
		for use := range d.Formats {
			d.Alignments[cases.FormatUse{Use: use, Format: formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}}] = cases.Alignment{Row: row}
		}
		return d
	}
	if slices.Contains(ids(plan(t, needing(4), suite.Options{}, "create/2d/*")), misaligned) {
		t.Error("a pitch of whole texels is taken to be misaligned, though the format needs no more")
	}
	specs := plan(t, needing(256), suite.Options{}, aligned, misaligned).Specs
	if good, bad := specs[0].Case().Image.RowPitch, specs[1].Case().Image.RowPitch; good%256 != 0 || bad%256 == 0 {
		t.Errorf("under an alignment of 256 bytes the valid pitch is %d, and the invalid one %d", good, bad)
	}
}

func TestCoordinatesLieOnAndBesideEdges(t *testing.T) {
	var centres, edges, below, above, outside int
	for _, spec := range plan(t, reference, suite.Options{}, "read/1d/RGBA/*/pixel-clamp-nearest").Specs {
		c := spec.Case()
		for _, coord := range c.Coords {
			u := coord[0]
			switch whole := float32(math.Round(float64(u))); {
			case u < 0 || u > float32(c.Image.Width):
				outside++
			case u == whole:
				edges++
			case u == math.Nextafter32(whole, -1):
				below++
			case u == math.Nextafter32(whole, 100):
				above++
			case whole-u == 0.5:
				centres++
			}
		}
	}
	if min(centres, edges, below, above, outside) < 5 {
		t.Errorf("%d centres, %d edges, %d an ulp below, %d above, %d outside", centres, edges, below, above, outside)
	}
}

func TestSizesReachTheLimits(t *testing.T) {
	d := model.New(device.Minimum()).Device()
	c := plan(t, d, suite.Options{}, "read/3d/RGBA/UNORM_INT8/max-depth-samplerless").Specs[0].Case()
	if c.Image.Type != image.Type3D || c.Image.Depth != d.Limits.Depth3D {
		t.Errorf("got %v, and the limit is %d", c.Image.Descriptor, d.Limits.Depth3D)
	}
}

func TestShardsPartitionTheSuite(t *testing.T) {
	d := model.New(device.Minimum()).Device()
	whole := plan(t, d, suite.Options{})
	var joined []string
	for i := 1; i <= 3; i++ {
		part := plan(t, d, suite.Options{Selection: suite.Selection{Shard: suite.Shard{Index: i, Count: 3}}})
		if n := len(part.Specs); part.Digest != whole.Digest || n < len(whole.Specs)/4 {
			t.Errorf("shard %d has %d of %d cases, and the digest %s for %s", i, n, len(whole.Specs), part.Digest, whole.Digest)
		}
		joined = append(joined, ids(part)...)
	}
	if !slices.Equal(slices.Sorted(slices.Values(joined)), slices.Sorted(slices.Values(ids(whole)))) {
		t.Error("the shards together are not the whole")
	}
}

func TestBadShardsAreRefused(t *testing.T) {
	for _, s := range []string{"", "1", "0/2", "3/2", "-1/2", "1/0", "a/b", "1/2/3", "1/99999999999999999999"} {
		if _, err := suite.ParseShard(s); err == nil {
			t.Errorf("%q is accepted", s)
		}
	}
}

func FuzzMatch(f *testing.F) {
	for _, seed := range [][2]string{{"*", ""}, {"a*a", "a"}, {"a*b*c", "a/bb/c"}, {"*ab*b", "ab"}, {"a?", "ab"}, {"**a", "ba"}, {"a", "ab"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, id string) {
		got := suite.Match(pattern, id)
		second, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		if err == nil && strings.ToValidUTF8(id, "") == id && got != second.MatchString(id) {
			t.Errorf("Match(%q, %q) = %v", pattern, id, got)
		}
	})
}
