//go:build amd64 || arm64

package session

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The keeper is a second copy of this executable, and the program's parent. Every orphan of the
// program becomes its child, so it can end them all, and does so even if climage is killed.
//
// It shares the process group of climage and the program. A signal that reaches it too was sent to
// the whole group, as by Ctrl-C, and must not be passed on a second time.

// A process with this name and this variable is a keeper. The value is the run's folder.
const keeperName, keeperMarker = "keeper", "CLIMAGE_KEEPER"

// order is a message to the keeper. The first has Args.
type order struct {
	Args   []string
	Signal syscall.Signal
	// End asks it to end what is left of the program.
	End bool
}

// news is a message from the keeper. The first tells how the program ended, and the second, that no process is left.
type news struct {
	StartError string
	Status     syscall.WaitStatus
	Ended      int
}

// Any program that imports this package can be its own keeper, a test binary included.
func init() {
	if home := folder(os.Getenv(keeperMarker)); home != "" && os.Args[0] == keeperName {
		keep(home)
		home.remove()
		os.Exit(0)
	}
}

type keeper struct {
	program int
	orders  chan order
	news    *gob.Encoder
	// signals delivers those that reach the keeper itself, and heard has the last time of each.
	signals chan os.Signal
	heard   map[os.Signal]time.Time
	// exit delivers the program's status, and empty is closed when the keeper has no child left.
	exit  chan syscall.WaitStatus
	empty chan struct{}
}

func keep(home folder) {
	k := &keeper{
		orders: make(chan order), signals: make(chan os.Signal, 16), heard: map[os.Signal]time.Time{},
		exit: make(chan syscall.WaitStatus), empty: make(chan struct{}),
	}
	for _, s := range append(MoreSignals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP) {
		// What nohup has turned off stays off for the program.
		if !signal.Ignored(s) {
			signal.Notify(k.signals, s)
		}
	}
	conn, err := net.Dial("unix", home.path(keeperSocket))
	if err != nil {
		return
	}
	k.news = gob.NewEncoder(conn)
	go k.listen(gob.NewDecoder(conn))
	first, alive := <-k.orders
	if !alive {
		return
	}
	k.program, err = start(first.Args, home.environment())
	if err != nil {
		k.tell(news{StartError: err.Error()})
		return
	}
	go k.reap()
	k.watch()
	k.tell(news{Ended: k.endAll()})
}

// tell needs no error, since the orders end when climage does.
func (k *keeper) tell(n news) { _ = k.news.Encode(n) }

func (k *keeper) listen(decoder *gob.Decoder) {
	defer close(k.orders)
	for {
		var o order
		if decoder.Decode(&o) != nil || o.End {
			return
		}
		k.orders <- o
	}
}

func start(args, environment []string) (pid int, err error) {
	// Without this, which only emulators refuse, orphans merely escape.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	path, err := exec.LookPath(args[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		// Package initialization stays on the main thread, whose end sends Pdeathsig.
		pid, err = syscall.ForkExec(path, args, &syscall.ProcAttr{
			Env: environment, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
		})
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot start %s: %w", args[0], err)
	}
	return pid, nil
}

func (k *keeper) reap() {
	defer close(k.empty)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if pid == k.program {
			k.exit <- status
		}
	}
}

// watch returns when no child is left, or when climage says so or is gone.
func (k *keeper) watch() {
	// The two copies of a signal to the group come at most this far apart.
	const together = 100 * time.Millisecond
	asked := make(chan syscall.Signal)
	running := true
	for {
		select {
		case s := <-k.signals:
			k.heard[s] = time.Now()
		case o, alive := <-k.orders:
			if !alive {
				return
			}
			time.AfterFunc(together, func() { asked <- o.Signal })
		case s := <-asked:
			if running && time.Since(k.heard[s]) > 4*together {
				_ = syscall.Kill(k.program, s) // It may just have ended.
			}
		case status := <-k.exit:
			running = false
			k.tell(news{Status: status})
		case <-k.empty:
			return
		}
	}
}

// endAll ends every child, and then the orphans of those. It returns how many there were.
func (k *keeper) endAll() int {
	const gentleTime, wholeTime, step = time.Second, 10 * time.Second, 20 * time.Millisecond
	ended := map[int]bool{}
	for began := time.Now(); time.Since(began) < wholeTime; {
		select {
		case <-k.empty:
			return len(ended)
		case <-k.exit:
		case <-time.After(step):
		}
		// A child that has ended meanwhile needs no signal, so errors are dropped.
		for _, pid := range children() {
			if time.Since(began) > gentleTime {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			} else if !ended[pid] {
				_ = syscall.Kill(pid, syscall.SIGTERM)
			}
			ended[pid] = true
		}
	}
	return len(ended)
}

func children() (pids []int) {
	parent := fmt.Appendf(nil, "\nPPid:\t%d\n", os.Getpid())
	paths, _ := filepath.Glob("/proc/[0-9]*/status") // The pattern is valid.
	for _, path := range paths {
		status, _ := os.ReadFile(path) // A process that is gone is no child.
		pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		if err == nil && bytes.Contains(status, parent) {
			pids = append(pids, pid)
		}
	}
	return pids
}
