package main

import (
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/platform/report"
	"github.com/climage/climage/internal/platform/session"
	"github.com/climage/climage/internal/testkit/drivertest"
)

//go:embed testdata/run/host.c
var hostSource []byte

type runReport struct {
	Version int `json:"climage_run"`
	Status  string
	report.Report
}

func (r runReport) rules() (rules []string) {
	for _, f := range r.Findings {
		rules = append(rules, f.Rule)
	}
	return rules
}

// runs is climage run, with its JSON report.
func runs(t *testing.T, args ...string) (outcome, runReport) {
	t.Helper()
	if err := session.Supported(); err != nil {
		climage(t, "", "run", "--", "true").expect(t, exitTrouble, "needs Linux")
		t.Skip(err)
	}
	path := filepath.Join(t.TempDir(), "run.json")
	got := climage(t, "", append([]string{"run", "--json", path}, args...)...)
	var r runReport
	if err := json.Unmarshal([]byte(contentsOf(t, path)), &r); err != nil || r.Version != report.Version {
		t.Fatalf("the report has version %d: %v\n%s", r.Version, err, got.stderr)
	}
	return got, r
}

// need skips a test, or in CI fails it, unless a command succeeds.
func need(t *testing.T, command ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
		drivertest.Missing(t, "%s: %v\n%s", command, err, out)
	}
}

func onlyInCI(t *testing.T) {
	t.Helper()
	if os.Getenv("CI") == "" {
		t.Skip("this takes seconds; set CI=true")
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunDoesNotPassWhatCheckedNothing(t *testing.T) {
	for _, row := range []struct {
		args          []string
		code          int
		status, words string
	}{
		{[]string{"--", "true"}, exitTrouble, "error", "never called"},
		{[]string{"--", "no such program"}, exitTrouble, "error", "cannot start no such program"},
		{[]string{"sh", "-c", "echo hello; exit 7"}, 7, "fail", "hello"},
		{[]string{"--allow", "U99", "--", "true"}, exitTrouble, "error", "unknown rule"},
		{[]string{"--kernels", "a", "--", "true"}, exitTrouble, "error", "neither is given"},
		{nil, exitTrouble, "error", "name the program"},
	} {
		got, r := runs(t, row.args...)
		got.expect(t, row.code, row.words)
		if r.Status != row.status {
			t.Errorf("%q has the status %q, want %q", row.args, r.Status, row.status)
		}
	}
}

func TestRunServesACProgram(t *testing.T) {
	host := drivertest.Compile(t, hostSource, "-pthread", "-g")
	for _, row := range []struct {
		flags, words []string
		code         int
		launches     int64
		rules        []string
		phrase       string
	}{
		{nil, []string{"4", "threads", "callback"}, exitOK, 41, nil, "climage: pass"},
		{nil, nil, exitTrouble, 0, nil, "ran no kernel"},
		{nil, []string{"outside", "fork"}, exitFindings, 3, []string{"U9"}, "<source>:3:3: U9: write out of range, 6 times"},
		{[]string{"--allow", "U9"}, []string{"outside"}, exitOK, 1, nil, "0 findings"},
		{[]string{"--no-sanitizer"}, []string{"outside", "misuse"}, exitOK, 1, nil, "4 refused calls"},
		{nil, []string{"misuse"}, exitFindings, 0, []string{"U23", "U23", "bad-handle", "released"}, "<stdin>:110: bad-handle"},
		{nil, []string{"4", "refused"}, exitOK, 1, nil, "clCreateBuffer returned CL_INVALID_BUFFER_SIZE"},
		{[]string{"--strict"}, []string{"4", "refused"}, exitFindings, 1, nil, "1 refused call"},
		{nil, []string{"outside", "crash"}, 128 + 9, 1, []string{"U9"}, "killed by SIGKILL"},
	} {
		got, r := runs(t, slices.Concat(row.flags, []string{"--", host}, row.words)...)
		got.expect(t, row.code, row.phrase)
		if r.Launches != row.launches || !slices.Equal(r.rules(), row.rules) {
			t.Errorf("%q: %d launches and the rules %q, want %d and %q", row.words, r.Launches, r.rules(), row.launches, row.rules)
		}
	}

	t.Run("a kernel ends with its program", func(t *testing.T) {
		got, _ := runs(t, "--", host, "die-in-kernel")
		got.expect(t, 128+14, "SIGALRM")
	})
	t.Run("a callback may wait for its caller", func(t *testing.T) {
		onlyInCI(t)
		got, _ := runs(t, "--", host, "4", "locked-callback", "locked-callback")
		got.expect(t, exitOK, "0 findings")
	})
	t.Run("child processes share one report", func(t *testing.T) {
		scratch(t)
		got, r := runs(t, "--junit", "r.xml", "--html", "r.html", "--", "sh", "-c", `"$0" outside & "$0" outside`, host)
		got.expect(t, exitFindings, "4 times", "2 processes")
		if f := r.Findings[0]; f.Kernel != "ramp" || f.Line != 3 || f.Count != 4 {
			t.Errorf("the finding is %+v", f)
		}
		for _, path := range []string{"r.xml", "r.html"} {
			if page := contentsOf(t, path); !strings.Contains(page, "&lt;source&gt;:3:3") {
				t.Errorf("%s lacks the finding:\n%s", path, page)
			}
		}
	})
	t.Run("dumps", func(t *testing.T) { testDumps(t, host) })
	t.Run("a link does not lead a dump out of its folder", func(t *testing.T) {
		scratch(t, "outside.png", "the user's")
		got, _ := runs(t, "--dump", "out", "--", "sh", "-c", `ln -s ../outside.png out/ramp.launch0001.dst.png && "$0" 4`, host)
		got.expect(t, exitOK, "1 image saved")
		if now := contentsOf(t, "outside.png"); now != "the user's" {
			t.Errorf("the file outside now holds %q", now)
		}
	})
}

func testDumps(t *testing.T, host string) {
	scratch(t, "holiday-2024-beach.png", "the user's")
	runs(t, "--dump", ".", "--", host, "4", "5", "6")
	got, _ := runs(t, "--dump", ".", "--kernels", "r?m*", "--", host, "4", "5")
	got.expect(t, exitOK, "2 images saved")
	names, _ := filepath.Glob("*") // The pattern is valid.
	if diff := cmp.Diff([]string{"holiday-2024-beach.png", "ramp.launch0001.dst.png", "ramp.launch0002.dst.png"}, names); diff != "" {
		t.Fatal(diff)
	}
	second, err := imagefile.Read(names[2])
	if err != nil || !slices.Equal(second.Row(1, 0)[16:], []byte{4, 1, 7, 255}) {
		t.Errorf("the second image is %v, %v", second, err)
	}
	got, _ = runs(t, "--dump", ".", "--kernels", "blur", "--", host, "4")
	got.expect(t, exitTrouble, "saved nothing")
}

// A program that opens the system's loader by its path finds the shim as a driver.
func TestRunServesAProgramWithALoaderOfItsOwn(t *testing.T) {
	host := drivertest.Compile(t, hostSource, "-pthread")
	got, _ := runs(t, "--", "env", "-u", "LD_LIBRARY_PATH", host, "4", "callback")
	got.expect(t, exitOK, "1 launch")
}

func TestRunServesAnArm64ProgramUnderQemu(t *testing.T) {
	const compiler, emulator = "aarch64-linux-gnu-gcc", "qemu-aarch64-static"
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this is for Linux on amd64")
	}
	need(t, emulator, "--version")
	host := filepath.Join(t.TempDir(), "host")
	need(t, compiler, "-o", host, "-pthread", "-idirafter", "/usr/include", "testdata/run/host.c", "../../internal/platform/shim/linux-arm64.so")
	got, r := runs(t, "--", emulator, "-L", "/usr/aarch64-linux-gnu", host, "threads", "callback", "fork", "misuse")
	got.expect(t, exitFindings, "42 launches")
	if want := []string{"U9", "U23", "U23", "bad-handle", "released"}; !slices.Equal(r.rules(), want) {
		t.Errorf("the rules are %q, want %q", r.rules(), want)
	}
}

// python is Debian's, which has the packages of apt.
const python = "/usr/bin/python3"

func needPyOpenCL(t *testing.T) {
	onlyInCI(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	need(t, python, "-c", "import pyopencl, pytest")
}

func TestRunPrintsWhatItsGuideShows(t *testing.T) {
	needPyOpenCL(t)
	guide, example := contentsOf(t, repository+"/docs/run.md"), repository+"/docs/examples/test_invert.py"
	if !strings.Contains(guide, contentsOf(t, example)) {
		t.Error("the guide does not show the example as it is")
	}
	_, shown, _ := strings.Cut(guide, "$ climage run -- pytest -q test_invert.py\n")
	shown, _, _ = strings.Cut(shown, "```")
	// The second run takes the program's binary from pyopencl's cache.
	for range 2 {
		got, _ := runs(t, "--", python, "-m", "pytest", "-q", "-p", "no:cacheprovider", example)
		got.expect(t, exitFindings, "1 passed")
		if line := missingLine(got.stdout+got.stderr, shown); line != "" || shown == "" {
			t.Errorf("the output lacks %q:\n%s%s", line, got.stdout, got.stderr)
		}
	}
}

func TestRunGivesFFmpegTheBytesOfItsOwnFilter(t *testing.T) {
	need(t, "sh", "-c", "ffmpeg -hide_banner -filters | grep -q transpose_opencl")
	ffmpeg := func(filters string, flags ...string) []string {
		return slices.Concat([]string{"ffmpeg", "-v", "error", "-nostdin"}, flags,
			[]string{"-f", "lavfi", "-i", "testsrc2=s=64x48:r=2:d=1,format=yuv420p", "-vf", filters, "-f", "md5", "-"})
	}
	plain := ffmpeg("transpose")
	want, err := exec.CommandContext(t.Context(), plain[0], plain[1:]...).Output()
	if err != nil {
		t.Fatal(err)
	}
	got, _ := runs(t, ffmpeg("hwupload,transpose_opencl,hwdownload,format=yuv420p", "-init_hw_device", "opencl=d:0.0", "-filter_hw_device", "d")...)
	got.expect(t, exitOK, string(want), "6 launches")
}

func TestRunAgainstADriverThatCrashes(t *testing.T) {
	host := drivertest.Compile(t, hostSource, "-pthread")
	driver := []string{"--against", drivertest.Info(t).Selector, "--icd", drivertest.Faulty(t)}
	scratch(t)
	got, r := runs(t, append(driver, "--", host, "4", strconv.Itoa(drivertest.WidthCrash), "5", strconv.Itoa(drivertest.WidthRefused))...)
	got.expect(t, exitFindings, "kernel ramp on the driver: crashed in 1 and not checked in 1 of 4 launches", "SIGSEGV")
	if v := r.Against.Kernels[0]; r.ExitCode != 0 || v.Passed != 2 || v.FirstBad.Number != 2 {
		t.Errorf("the program exited with %d, and the verdict is %+v", r.ExitCode, v)
	}
	climage(t, "", invocations(r.Against.Kernels[0].FirstBad.Replay)[0]...).expect(t, exitTrouble, "SIGSEGV")

	got, _ = runs(t, append(driver, "--", host, strconv.Itoa(drivertest.WidthRefused))...)
	got.expect(t, exitTrouble, "no launch was checked")
}

func TestRunAgainstPoCLCatchesItsHalfFloatFault(t *testing.T) {
	needPyOpenCL(t)
	info, script := drivertest.Info(t), absolute(t, "testdata/run/half.py")
	if !strings.Contains(info.OpenCL.PlatformVersion, "PoCL 3.1") {
		t.Skip("the fault is PoCL 3.1's")
	}
	scratch(t)
	got, _ := runs(t, "--against", info.Selector, "--", python, script, "4", "8")
	got.expect(t, exitOK, "1 launch passed")
	got, r := runs(t, "--against", info.Selector, "--", python, script, "1", "8")
	got.expect(t, exitFindings, "kernel scale on the driver: wrong in 1 of 1 launch")
	if r.ExitCode != 0 {
		t.Error("the program did not go on with the reference's results")
	}
	climage(t, "", invocations(r.Against.Kernels[0].FirstBad.Replay)[0]...).expect(t, exitFindings, "dst FAILS")
}
