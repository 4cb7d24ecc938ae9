package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/launch"
)

type kernelCommand struct {
	name, options, device, against string
	global, local, offset          []int
	out, got                       []string

	profile   profileFlag
	sanitizer sanitizerFlags
	driver    driverFlags
	run       fileRun
}

func newKernel() *cobra.Command {
	var c kernelCommand
	cmd := &cobra.Command{
		Use:   "kernel FILE.cl [NAME=VALUE...]",
		Short: "Run one OpenCL C kernel on files, with the sanitizer",
		Long: `Kernel compiles FILE.cl, runs one of its kernels on the reference device, and reports what OpenCL leaves
undefined in it. Each parameter is given by its name, and its type says how the value is read:

  image             FILE, FILE,ORDER/TYPE, or a blank one: 640x480,ORDER/TYPE
  global, constant  FILE (.npy or raw bytes), a count of zeroed elements, or numbers with commas
  local             a count of elements
  scalar, vector    numbers with commas
  struct            FILE of its bytes, or its numbers with commas
  sampler           three words, such as normalized,repeat,linear`,
		Example: `  climage kernel blur.cl src=photo.png dst=640x480,RGBA/UNORM_INT8 sigma=1.5 --out dst=blurred.png
  climage kernel blur.cl src=photo.png dst=640x480,RGBA/UNORM_INT8 sigma=1.5 --got dst=from-my-gpu.png`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.execute(cmd, args[0], args[1:]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.name, "name", "", "run the kernel `K`; needless if the source has one")
	flags.StringVar(&c.options, "options", "", "give the compiler these options, as clBuildProgram takes them in `TEXT`")
	flags.Var(sizesFlag(&c.global, 1), "global", "run the range `X,Y,Z`; by default the size of the first image written")
	flags.Var(sizesFlag(&c.local, 1), "local", "in work-groups of `X,Y,Z`")
	flags.Var(sizesFlag(&c.offset, 0), "offset", "starting at the global id `X,Y,Z`")
	flags.StringArrayVar(&c.out, "out", nil, "save an image or a buffer after the run, as `NAME=FILE`; may be repeated")
	flags.StringArrayVar(&c.got, "got", nil, "judge what some device left in an image or a buffer, as `NAME=FILE`; may be repeated")
	c.profile.addFlags(cmd)
	flags.StringVar(&c.device, "device", "", "run on the real driver `D`, such as opencl:pocl, in place of the reference device")
	flags.StringVar(&c.against, "against", "", "run on the real driver `D` as well, and judge all that it writes")
	c.driver.addICD(cmd)
	flags.DurationVar(&c.driver.timeout, "timeout", time.Minute, "stop a kernel that runs longer")
	c.sanitizer.addFlags(cmd)
	c.run.addFlags(cmd, "kernel")
	return cmd
}

func sizesFlag(to *[]int, least int) parsedFlag[[]int] {
	return parsed(to, func(s string) ([]int, error) { return launch.ParseSizes(s, least) })
}

func (c *kernelCommand) execute(cmd *cobra.Command, source string, words []string) error {
	inputs := []string{source}
	for _, word := range slices.Concat(words, c.got) {
		_, value, _ := strings.Cut(word, "=")
		inputs = append(inputs, launch.PathOf(value))
	}
	if err := c.run.start(cmd, inputs); err != nil {
		return err
	}
	profile, err := c.chooseDevice(cmd)
	if err != nil {
		return err
	}
	l, err := c.load(cmd, source, words, profile)
	if err != nil {
		return err
	}
	outs, err := c.planOutputs(cmd, l)
	if err != nil {
		return err
	}
	got, err := c.loadResults(l)
	if err != nil {
		return c.run.hint(err)
	}
	c.run.flushNotes(cmd)

	report := &c.run.report
	report.Kernel, report.Global, report.Local = l.Kernel.Name, l.Global, l.Local
	report.Subject = fmt.Sprintf("kernel %s over %s", l.Kernel.Name, launch.FormatSizes(l.Global, "×"))
	ctx, cancel := interruptible(cmd)
	defer cancel()
	job := &kernelJob{kernelCommand: c, cmd: cmd, launch: l, profile: profile, outs: outs, got: got}
	return c.run.finish(cmd, job.do(ctx))
}

// chooseDevice returns the profile that the source is compiled for. It leaves c.device empty unless that is a real driver.
func (c *kernelCommand) chooseDevice(cmd *cobra.Command) (device.Profile, error) {
	if given := cmd.Flags().Changed; given("against") && c.against == "" || given("device") && c.device == "" {
		return device.Profile{}, errors.New("--against or --device is empty; each takes a driver, such as opencl:pocl")
	}
	if c.device != "" && cmd.Flags().Changed("profile") {
		return device.Profile{}, errors.New("--device takes the place of --profile; give one of them")
	}
	if c.against != "" && len(c.got) > 0 {
		return device.Profile{}, errors.New("--against takes the place of --got; give one of them")
	}
	if name, isReference := launch.ReferenceProfile(c.device); isReference {
		c.profile.name = name
		c.device = ""
	}
	switch {
	case c.device != "" && (c.against != "" || len(c.got) > 0):
		return device.Profile{}, errors.New("judging needs the reference device, whose place --device takes; --against judges a driver")
	case c.device == "" && c.against == "" && len(c.driver.icds) > 0:
		return device.Profile{}, errors.New("--icd names a driver, and the reference device does not use one; add --device or --against")
	}
	return c.profile.profile()
}

// load compiles the source and reads the arguments.
func (c *kernelCommand) load(cmd *cobra.Command, path string, words []string, profile device.Profile) (*launch.Launch, error) {
	src := clc.Source{Name: path, Options: c.options}
	err := readInput(cmd, path, func(in io.Reader, name string) (err error) {
		src.Name = name
		src.Text, err = clc.Read(in, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	l := &launch.Launch{Global: c.global, Local: c.local, Offset: c.offset}
	l.Program, err = clc.Build(src, launch.TargetOf(profile))
	if failed, ok := errors.AsType[*clc.Error](err); ok {
		return nil, fmt.Errorf("%s does not compile:\n%w", src.Name, failed)
	}
	if err != nil {
		return nil, fmt.Errorf("--options: %w", err)
	}
	cmd.PrintErr(l.Program.Log())
	names := l.Program.KernelNames()
	if c.name == "" && len(names) > 1 {
		return nil, fmt.Errorf("%s has the kernels %s; --name chooses one", src.Name, text.List(names))
	}
	l.Kernel, err = l.Program.Kernel(cmp.Or(c.name, strings.Join(names, "")))
	if err != nil {
		return nil, err
	}
	if err := c.run.loader.Arguments(l, words); err != nil {
		return nil, c.run.hint(err)
	}
	if l.Global == nil {
		l.Global, err = l.WrittenSize()
	}
	if err != nil {
		return nil, fmt.Errorf("%w; --global gives one", err)
	}
	return l, nil
}

// memoryFlag reads the NAME=FILE of --out or --got.
func memoryFlag(l *launch.Launch, flag, word string) (param int, file string, err error) {
	name, file, err := launch.Split(word)
	if err == nil {
		param, err = l.Param(name)
	}
	if err == nil && l.Args[param].Memory == nil {
		err = fmt.Errorf("%v is given no image or buffer", l.Kernel.Params[param])
	}
	if err != nil {
		return 0, "", fmt.Errorf("--%s: %w", flag, err)
	}
	return param, file, nil
}

// kernelOutput is a parameter whose memory is to be saved.
type kernelOutput struct {
	param int
	path  string
}

func (c *kernelCommand) planOutputs(cmd *cobra.Command, l *launch.Launch) (outs []kernelOutput, err error) {
	for _, word := range c.out {
		param, path, err := memoryFlag(l, "out", word)
		if err != nil {
			return nil, err
		}
		if err := c.run.claim(cmd, path, l.Args[param].Memory.Image); err != nil {
			return nil, err
		}
		outs = append(outs, kernelOutput{param, path})
	}
	return outs, nil
}

func (c *kernelCommand) loadResults(l *launch.Launch) (map[int]*launch.Memory, error) {
	got := map[int]*launch.Memory{}
	for _, word := range c.got {
		param, file, err := memoryFlag(l, "got", word)
		if err != nil {
			return nil, err
		}
		if got[param] != nil {
			return nil, fmt.Errorf("--got names %s twice", l.Kernel.Params[param].Name)
		}
		got[param], err = c.run.loader.Left(l, param, file)
		if err != nil {
			return nil, fmt.Errorf("--got %s: %w", l.Kernel.Params[param].Name, err)
		}
	}
	return got, nil
}
