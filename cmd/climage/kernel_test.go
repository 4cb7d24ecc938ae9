package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/launch/summary"
	"github.com/climage/climage/internal/testkit/drivertest"
)

// inKernelFolder moves to a new folder with the files, and with ramp.pgm, whose row is 0, 60, 120 and 240.
func inKernelFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files["ramp.pgm"] = "P5 4 1 255 \x00\x3c\x78\xf0"
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// typed runs a command whose words have no spaces.
func typed(t *testing.T, line string, more ...string) outcome {
	t.Helper()
	return climage(t, "", append(strings.Fields(line), more...)...)
}

type launchReport struct {
	Kernel int `json:"climage_kernel"`
	Sample int `json:"climage_sample"`
	Status string
	summary.Report
}

func parseLaunchReport(t *testing.T, o outcome) (r launchReport) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil {
		t.Fatalf("%v in\n%s%s", err, o.stdout, o.stderr)
	}
	return r
}

func counts(o *summary.Output) [4]int64 { return [4]int64{o.Exact, o.Permitted, o.Undecided, o.Failed} }

// expectCodes checks the texels of out.png.
func expectCodes(t *testing.T, want ...byte) {
	t.Helper()
	const path = "out.png"
	img, err := imagefile.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(img.Bytes(), want) {
		t.Errorf("%s holds %d, want %d", path, img.Bytes(), want)
	}
}

const gainKernel = `kernel void gain(image2d_t src, write_only image2d_t dst, float by) {
	int2 p = (int2)(get_global_id(0), 0);
	write_imagef(dst, p, by * read_imagef(src, p));
}`

const gain = "kernel gain.cl src=ramp.pgm dst=4x1,R/UNORM_INT8 by=0.5 "

func TestKernelRunsAndSaves(t *testing.T) {
	inKernelFolder(t, map[string]string{"gain.cl": gainKernel, "my kernels/two.cl": "#include \"other.h\"\n" + gainKernel, "my kernels/other.h": "kernel void NAME() {}"})
	typed(t, gain+"--out dst=out.png").expect(t, exitOK, "no findings")
	expectCodes(t, 0, 30, 60, 120)
	typed(t, "kernel --global 1", "my kernels/two.cl", "--options", "-D NAME=other").expect(t, exitTrouble, "other and gain", "--name")
	typed(t, "kernel --global 1 --name other --device reference:minimum", "my kernels/two.cl", "--options", "-D NAME=other").expect(t, exitOK, "on minimum")
}

func TestKernelOnADriver(t *testing.T) {
	selector := drivertest.Info(t).Selector
	inKernelFolder(t, map[string]string{"gain.cl": gainKernel})
	typed(t, gain+"--out dst=out.png --device", selector).expect(t, exitOK, "without the sanitizer")
	expectCodes(t, 0, 30, 60, 120)
	typed(t, gain+"--against", selector).expect(t, exitOK, "dst passes")
}

func TestKernelFindings(t *testing.T) {
	inKernelFolder(t, map[string]string{"gain.cl": gainKernel})
	got := typed(t, "kernel gain.cl src=ramp.pgm dst=3x1,R/UNORM_INT8 by=1 --global 4 --json - --out dst=out.png")
	got.expect(t, exitFindings, "3 | write_imagef")
	r := parseLaunchReport(t, got)
	if f := r.Findings; r.Kernel != 1 || r.Status != "fail" || len(f) != 1 || f[0].Rule != "U9" || f[0].Kernel != "gain" || f[0].Place() != "gain.cl:3:2" || f[0].Count != 1 {
		t.Errorf("the report is %s", got.stdout)
	}
	expectCodes(t, 0, 60, 120)

	typed(t, gain+"--global 3").expect(t, exitOK)
	typed(t, gain+"--global 3 --out dst=out.png").expect(t, exitFindings, "never-written")
	typed(t, gain+"--global 3 --out dst=out.png --allow never-written").expect(t, exitOK)
	typed(t, gain+"--global 5 --no-sanitizer").expect(t, exitOK)
}

func TestKernelJudges(t *testing.T) {
	inKernelFolder(t, map[string]string{
		"gain.cl": gainKernel, "right.pgm": "P5 4 1 255 \x00\x1e\x3c\x78", "wrong.pgm": "P5 4 1 255 \x00\x1e\x3e\x78",
		"tickets.cl": "kernel void k(global int *next, global int *out) { out[get_global_id(0)] = atomic_inc(next); }", "order.bin": "\x01\x00\x00\x00\x00\x00\x00\x00",
	})
	for _, c := range []struct {
		line   string
		code   int
		counts [4]int64
		phrase string
	}{
		{gain + "--got dst=right.pgm", exitOK, [4]int64{4, 0, 0, 0}, "dst passes"},
		{gain + "--got dst=wrong.pgm", exitFindings, [4]int64{3, 0, 0, 1}, "work-item (2, 0) at gain.cl:3"},
		{gain + "--got src=ramp.pgm", exitTrouble, [4]int64{4, 0, 0, 0}, "not written"},
		{"kernel tickets.cl next=1 out=2 --global 2 --got out=order.bin", exitTrouble, [4]int64{0, 0, 2, 0}, "tickets.cl:1"},
	} {
		got := typed(t, c.line+" --json -")
		got.expect(t, c.code, c.phrase)
		if r := parseLaunchReport(t, got); len(r.Outputs) != 1 || counts(r.Outputs[0]) != c.counts || r.Status != []string{"pass", "fail", "error"}[c.code] {
			t.Errorf("%s gives %s", c.line, got.stdout)
		}
	}
}

func TestKernelTroubleReachesTheReport(t *testing.T) {
	inKernelFolder(t, map[string]string{"gain.cl": gainKernel, "bad.cl": "kernel void k() {\n  x; }", "loop.cl": "kernel void k(int n) { while (n) {} }"})
	for line, want := range map[string]string{
		"kernel bad.cl":                                 "bad.cl:2:3: error: use of undeclared identifier 'x'",
		"kernel absent.cl":                              "cannot open absent.cl",
		"kernel gain.cl src=ramp.pgm":                   "by=NUMBER",
		"kernel loop.cl n=1":                            "--global",
		"kernel loop.cl n=1 --global 1 --timeout 50ms":  "loop.cl:1",
		gain + "bye=1":                                  `no parameter "bye"`,
		gain + "by=1":                                   "given twice",
		gain + "--options -O3":                          "unknown option",
		gain + "--local 3,1":                            "does not divide",
		gain + "--global 0":                             "whole numbers",
		gain + "--allow U99":                            "U99",
		gain + "--out by=x.png":                         "no image or buffer",
		gain + "--out dst=x.txt":                        "extension",
		gain + "--out dst=ramp.pgm":                     "being read",
		gain + "--out dst=a.png --out src=a.png":        "twice",
		gain + "--out dst=absent/a.png":                 "absent",
		gain + "--got dst=gain.cl":                      "gain.cl",
		gain + "--device opencl: --profile nvidia-h100": "one of them",
		gain + "--device opencl: --got dst=ramp.pgm":    "--against",
		"kernel gain.cl src=ramp.pgm by=1 dst=4x1,R/FLOAT --out dst=a.png": "a.png",
	} {
		got := typed(t, line+" --json -")
		if r := parseLaunchReport(t, got); got.code != exitTrouble || r.Kernel != 1 || r.Status != "error" || !strings.Contains(r.Incomplete, want) {
			t.Errorf("%s exits %d with %s, want %q", line, got.code, got.stdout, want)
		}
	}
	typed(t, gain+"--html gain.cl").expect(t, exitTrouble, "gain.cl")
	typed(t, gain).expect(t, exitOK)
}

func TestAKernelsTextStaysText(t *testing.T) {
	const hostile = `<script>]]>\x1b[2J`
	inKernelFolder(t, map[string]string{"k.cl": "#line 1 \"" + hostile + "\"\nkernel void k(global int *p) { printf(\"" + hostile + "\"); p[1] = 0; /* <script>\x1b */ }"})
	got := typed(t, "kernel k.cl p=1 --global 1 --html page.html --junit junit.xml")
	got.expect(t, exitFindings, hostile)
	page, pageErr := os.ReadFile("page.html")
	junit, junitErr := os.ReadFile("junit.xml")
	if pageErr != nil || junitErr != nil || xml.Unmarshal(junit, new(struct{})) != nil {
		t.Fatal(pageErr, junitErr, string(junit))
	}
	if strings.Contains(got.stdout+got.stderr+string(page)+string(junit), "\x1b") || strings.Contains(string(page)+string(junit), "<script>") {
		t.Errorf("the text got out:\n%s\n%s\n%s", got.stdout, page, junit)
	}
}

func TestAnOutputReplacesNoHeaderAndNoHostSource(t *testing.T) {
	const header = "#define N 1"
	inKernelFolder(t, map[string]string{"k.cl": "#include \"n.inc\"\nkernel void k(global int *o) { *o = N; }", "n.inc": header, "test.py": header})
	for _, flag := range []string{"--json n.inc", "--out o=n.inc", "--junit test.py"} {
		typed(t, "kernel k.cl o=1 --global 1 "+flag).expect(t, exitTrouble, "would replace the source code")
	}
	wantContent(t, "n.inc", header)
	wantContent(t, "test.py", header)
}
