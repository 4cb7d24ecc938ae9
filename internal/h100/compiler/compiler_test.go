package compiler_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/testkit/kerneltest"
)

var (
	record    = flag.String("record", "", "write the recording anew, from the H100 that this selector picks")
	recording = flag.String("recording", "testdata/h100.txt", "the checksums of an H100's results")
	first     = flag.Int("first", 0, "the first seed of the random kernels")
	programs  = flag.Int("programs", 100, "how many random kernels there are")
)

func ofNumbers(body string) string {
	return `// args: in=numbers dst=512 k=0.7 n=5
// global: 256
kernel void test(global const float *in, global float4 *dst, float k, int n) {
int i = get_global_id(0);
float a = in[i], b = in[i + 256], c = in[i + 512], d = in[i + 768];
float x = as_float(as_uint(a) * 2654435761u), y = as_float(as_uint(b) * 2654435761u);
float4 v = (float4)(a, b, c, d), w = vload4(i + 256, in), r = 0;
` + body + `
dst[i] = r;
}`
}

// settings has the ways to build a kernel, as lines that go before it.
var settings = map[string]string{
	"default":     "",
	"strict":      "// options: -cl-fp32-correctly-rounded-divide-sqrt\n#pragma OPENCL FP_CONTRACT OFF\n",
	"rounded":     "// options: -cl-fp32-correctly-rounded-divide-sqrt\n",
	"flushing":    "// options: -cl-denorms-are-zero\n",
	"unoptimized": "// options: -cl-opt-disable\n",
}

// rareSeeds each show a rewrite of NVIDIA's that the first hundred do not.
var rareSeeds = []int{435, 592, 802, 892, 997, 1256}

func groups(t *testing.T) map[string][]kerneltest.Kernel {
	t.Helper()
	all := map[string][]kerneltest.Kernel{"kernels": kerneltest.All()}
	rules, err := os.ReadFile("testdata/rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	for rule := range strings.SplitSeq(string(rules), "\n") {
		if rule != "" && rule[0] != '#' {
			all["rules"] = append(all["rules"], kerneltest.Kernel{Name: rule, Source: ofNumbers(rule)})
		}
	}
	seeds := slices.Clone(rareSeeds)
	for seed := range *programs {
		seeds = append(seeds, *first+seed)
	}
	for _, seed := range seeds {
		all["random"] = append(all["random"], kerneltest.Kernel{Name: fmt.Sprint("seed ", seed), Source: ofNumbers(randomBody(seed))})
	}
	return all
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

// entry is a line of the recording: the checksums of a source and of its results.
func entry(k kerneltest.Kernel, result launch.Result, outputs []int) string {
	var data []byte
	for _, param := range outputs {
		memory := result.Outputs[param].Clone()
		data = append(data, memory.Buffer...)
		if memory.Image != nil {
			data = append(data, memory.Image.Bytes()...)
		}
	}
	return checksum([]byte(k.Source)) + " " + checksum(data)
}

func emulate(t *testing.T, k kerneltest.Kernel, options ...device.Option) (string, []device.Inexact) {
	t.Helper()
	l, outputs := k.Launch(t, device.H100())
	result, err := l.OnReference(t.Context(), append(options, device.WithProfile(device.H100())), outputs...)
	if err != nil {
		t.Fatalf("%s: %v", k.Name, err)
	}
	return entry(k, result, outputs), result.Inexact
}

func TestWhatIsCalledExactHasTheGPUsBytes(t *testing.T) {
	recorded, err := os.ReadFile(*recording)
	if err != nil {
		t.Fatal(err)
	}
	// The least share that must be called exact, since to doubt everything would pass too.
	least := map[string]float64{"kernels": 0.6, "rules": 0.95, "random": 0.8}
	for group, kernels := range groups(t) {
		for setting, prefix := range settings {
			t.Run(group+"/"+setting, func(t *testing.T) {
				t.Parallel()
				var same, exact int
				for _, k := range kernels {
					k.Source = prefix + k.Source
					got, doubts := emulate(t, k, device.WithoutSanitizer())
					if len(doubts) == 0 {
						exact++
					}
					switch {
					case strings.Contains(string(recorded), got):
						same++
					case !strings.Contains(string(recorded), checksum([]byte(k.Source))+" "):
						t.Errorf("%s is not in the recording", k.Name)
					case len(doubts) == 0:
						t.Errorf("%s is called exact, and differs:\n%s", k.Name, k.Source)
					}
				}
				t.Logf("of %d, %d have the GPU's bytes and %d are called exact", len(kernels), same, exact)
				if float64(exact) < least[group]*float64(len(kernels)) {
					t.Errorf("only %d of %d are called exact", exact, len(kernels))
				}
			})
		}
	}
}

func TestTheSanitizerChangesNoResult(t *testing.T) {
	for _, k := range kerneltest.All() {
		plain, _ := emulate(t, k, device.WithoutSanitizer())
		if sanitized, _ := emulate(t, k); sanitized != plain {
			t.Errorf("%s gives other bytes", k.Name)
		}
	}
}

func TestADoubtNamesTheLineThatRaisesIt(t *testing.T) {
	const line = 8
	for body, want := range map[string]string{
		"r.x = pow(a, b);":                             "pow is code of NVIDIA's library",
		"if (a > 2) r.x = pow(a, b);":                  "",
		"float unused = pow(a, b);":                    "",
		"r.x = (uchar)(a * 999);":                      "cannot hold it",
		"r.x = (uchar)(a * 99);":                       "",
		"r.x = get_local_id(0);":                       "work-group",
		"r.x = atomic_inc((global int *)(dst + 256));": "atomic",
	} {
		_, doubts := emulate(t, kerneltest.Of(ofNumbers(body)), device.WithoutSanitizer())
		named := len(doubts) == 1 && doubts[0].Line == line && strings.Contains(doubts[0].Why, want)
		if want == "" && len(doubts) > 0 || want != "" && !named {
			t.Errorf("%s raises %v, want %q", body, doubts, want)
		}
	}
}

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("the recording is made only with -record")
	}
	var entries []string
	var lock sync.Mutex
	t.Cleanup(func() {
		slices.Sort(entries)
		err := os.WriteFile(*recording, []byte(strings.Join(entries, "")), 0o600)
		if err != nil {
			t.Error(err)
		}
	})
	const perChild = 50
	for kernels := range slices.Chunk(slices.Concat(slices.Collect(maps.Values(groups(t)))...), perChild) {
		for setting, prefix := range settings {
			t.Run(setting, func(t *testing.T) {
				t.Parallel()
				d, err := driver.Open(t.Context(), *record, driver.Options{})
				if err != nil {
					t.Fatal(err)
				}
				defer d.Close()
				for _, k := range kernels {
					k.Source = prefix + k.Source
					l, outputs := k.Launch(t, device.H100())
					result, err := l.OnDriver(t.Context(), d)
					if err != nil {
						t.Errorf("%s: %v", k.Name, err)
						continue
					}
					lock.Lock()
					entries = append(entries, entry(k, result, outputs)+"\n")
					lock.Unlock()
				}
			})
		}
	}
}
