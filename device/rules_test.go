package device_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/sampler"
)

// Each kernel in testdata/rules has a mistake, or with PICK's first choice does not. A comment
// before it gives its range, and one on a line gives the finding due there: the rule, the count and
// perhaps some of its words. A parameter's name says what is passed.
var (
	rangeComment   = regexp.MustCompile(`// range (\S+)(?: group (\S+))?\nkernel void (\w+)`)
	findingComment = regexp.MustCompile(`[;{] // (\S+) (\d+)(?: "(.*)")?$`)
)

func numbers(list string) (all []int) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		all = append(all, must(strconv.Atoi(word)))
	}
	return all
}

func (p program) argument(name string, earlier []any) any {
	const texels = 8 * 6
	filled := func(f formats.Format, host any) *device.Image {
		return must(p.CreateImage(device.CopyHostPtr, flat(f, 8, 6), host))
	}
	switch name {
	case "src", "dst", "both":
		return filled(rgba8, counting(4*texels))
	case "src_again":
		return earlier[0]
	case "codes":
		return filled(r8ui, counting(texels))
	case "gray":
		return filled(r32f, make([]float32, texels))
	case "spoiled":
		return filled(r32f, slices.Insert(make([]float32, texels-1), 2*8+3, inf))
	case "halved":
		img := must(p.CreateImage(0, flat(r32f, 8, 6), nil))
		check(p.t, p.FillImage(img, device.Rect(0, 0, 4, 6), formats.Color{}))
		return img
	case "chain":
		return p.chain()
	case "in":
		return must(p.CreateBuffer(input, 256, counting(256)))
	case "out", "floats":
		return must(p.CreateBuffer(device.CopyHostPtr, 256, make([]byte, 256)))
	case "blank":
		return must(p.CreateBuffer(0, 256, nil))
	case "scratch":
		return device.LocalBytes(256)
	}
	return nil
}

func (p program) launch(built *device.Program, kernel string, r device.NDRange) []device.Finding {
	var args []any
	for _, param := range must((*clc.Program)(built).Kernel(kernel)).Params {
		args = append(args, p.argument(param.Name, args))
	}
	return findingsOf(p.t, p.Launch(p.t.Context(), built, kernel, r, args...))
}

func findingsOf(t *testing.T, err error) []device.Finding {
	t.Helper()
	if report, ok := errors.AsType[*device.Report](err); ok {
		return report.Findings
	}
	check(t, err)
	return nil
}

func TestEachMistakeInOpenCLCIsFoundAndItsCorrectionIsNot(t *testing.T) {
	dev := device.New()
	for _, path := range must(filepath.Glob("testdata/rules/*.cl")) {
		source := string(must(os.ReadFile(path)))
		right := must(dev.Build(path, source, "-cl-std=CL3.0 -DPICK(right,wrong)=right"))
		wrong := must(dev.Build(path, source, "-cl-std=CL3.0 -DPICK(right,wrong)=wrong"))
		launches := rangeComment.FindAllStringSubmatch(source, -1)
		equal(t, len(launches), len(right.Kernels()))
		var found []device.Finding
		for _, launch := range launches {
			p, r := program{Device: dev, t: t}, device.Range(numbers(launch[1])...).Group(numbers(launch[2])...)
			for _, f := range p.launch(right, launch[3], r) {
				t.Errorf("the correct kernel gives %v", f)
			}
			found = append(found, p.launch(wrong, launch[3], r)...)
		}
		for i, line := range strings.Split(source, "\n") {
			due := findingComment.FindStringSubmatch(line)
			if due == nil {
				continue
			}
			at := slices.IndexFunc(found, func(f device.Finding) bool {
				return f.File == path && f.Line == i+1 && string(f.Rule) == due[1] && fmt.Sprint(f.Count) == due[2] && strings.Contains(f.String(), due[3])
			})
			if at < 0 {
				t.Errorf("%s:%d: the finding is missing: %s", path, i+1, due[0])
				continue
			}
			found = slices.Delete(found, at, at+1)
		}
		for _, f := range found {
			t.Errorf("a finding is not due: %v", f)
		}
	}
}

func TestAFindingInOpenCLCInFull(t *testing.T) {
	dev := device.New()
	built := must(dev.Build("blur.cl", `void put(write_only image2d_t to, int x) {
	write_imagef(to, (int2)(x, 0), (float4)(0));
}
kernel void blur(write_only image2d_t dst) { put(dst, get_global_id(0)); }`, ""))
	img, created := must(dev.CreateImage(device.WriteOnly, flat(rgba8, 30, 1), nil)), thisLine()
	equal(t, fmt.Sprint(dev.Launch(t.Context(), built, "blur", device.Range(32), img)), fmt.Sprintf(`the sanitizer has 1 finding:
blur.cl:2:2: U9: write out of range, 2 times
	write_imagef at (30, 0) by work-item (30, 0, 0) of blur: the image's size is (30, 1)
	dst: image 2d RGBA/UNORM_INT8 30×1, WRITE_ONLY, created at rules_test.go:%d
	in put, called at blur.cl:4:46`, created))
}

func TestASameValueRaceIsFoundWhenAskedFor(t *testing.T) {
	p := program{Device: device.New(device.WithRules(device.RuleSameValueRace)), t: t}
	found := p.launch(must(p.Build("flag.cl", "kernel void k(global int *out) { *out = 1; }", "")), "k", device.Range(5))
	if len(found) != 1 || found[0].Rule != device.RuleSameValueRace || found[0].Count != 4 {
		t.Errorf("got %v", found)
	}
}

func TestOpenCLCGivesTheSameOnAnyNumberOfWorkers(t *testing.T) {
	const n = 1 << 13
	source := `
		kernel void racy(global int *data, global int *blank) {
			int i = get_global_id(0), n = get_global_size(0);
			data[i] += data[(i * 37 + 1) % n];
			blank[i % 1000] = i;
			data[i + 5] ^= blank[i / 2];
		}
		kernel void late(global int *data, global int *blank) {
			int i = get_global_id(0);
			data[i] += 3;
			blank[i] = 1;
			if (i == get_global_size(0) - 1) ((global char *)data)[1] = 9;
		}
		kernel void ordered(global int *data, global int *blank) {
			int i = get_global_id(0);
			data[i] = i * 0x7FFFF / (i % 700) + (i % 300 ? 0 : blank[i]);
		}`
	for _, kernel := range []string{"racy", "late", "ordered"} {
		var first string
		for workers := 1; workers <= 5; workers++ {
			dev := device.New(device.WithWorkers(workers))
			data, blank := must(dev.CreateBuffer(device.CopyHostPtr, 4*n, counting(4*n))), must(dev.CreateBuffer(0, 4*n, nil))
			found := findingsOf(t, dev.Launch(t.Context(), must(dev.Build("k.cl", source, "")), kernel, device.Range(n).Group(64), data, blank))
			all := fmt.Sprintf("%v\n%x\n%x", found, must(data.Snapshot()), must(blank.Snapshot()))
			first = cmp.Or(first, all)
			if len(found) == 0 || all != first {
				t.Errorf("%s on %d workers has other bytes or findings than on one: %v", kernel, workers, found)
			}
		}
	}
}

// docs/sanitizer.md has these results.
func TestWhatAReadOutOfRangeGives(t *testing.T) {
	for name, underNone := range map[string]float32{"reference": 0, "nvidia-h100": 7} {
		p := program{Device: device.New(device.WithProfile(must(device.LookupProfile(name))), device.WithoutSanitizer()), t: t}
		img := p.row(5, 7)
		check(t, p.run(1, func(it *device.Item) {
			equal(t, [2]float32{it.FetchF(img, xyz(2, 0, 0))[0], it.ReadF(img, unbound, sampler.Coord{2.5})[0]}, [2]float32{0, underNone})
		}))
	}
}
