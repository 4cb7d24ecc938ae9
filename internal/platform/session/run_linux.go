//go:build amd64 || arm64

package session

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// MoreSignals are the signals to pass on beside SIGINT, SIGTERM and SIGHUP.
var MoreSignals = []os.Signal{syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM}

// Supported returns nil, since this system can run programs.
func Supported() error { return nil }

// patience is how long processes that outlive the program may leave the platform idle before they are ended.
var patience = 3 * time.Second

// Run runs a program to its end. When it returns, no process, connection or file of the run is left.
func Run(ctx context.Context, program Program, server Server) (Outcome, error) {
	home, err := newFolder()
	if err != nil {
		return Outcome{}, err
	}
	defer home.remove()
	service, err := serve(home.path(platformSocket), server)
	if err != nil {
		return Outcome{}, err
	}
	defer service.close()
	k, err := startKeeper(home, program)
	if err != nil {
		return Outcome{}, err
	}
	defer k.dismiss()
	return k.follow(ctx, program.Signals, service)
}

// keeperLink is the near end of a keeper.
type keeperLink struct {
	conn   net.Conn
	orders *gob.Encoder
	news   chan news
	gone   chan struct{}
}

func startKeeper(home folder, program Program) (*keeperLink, error) {
	// A pipe would take the place of a descriptor that the program is to inherit.
	listener, err := net.Listen("unix", home.path(keeperSocket))
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{keeperName}, Env: append(os.Environ(), keeperMarker+"="+string(home)),
		Stdin: program.Stdin, Stdout: program.Stdout, Stderr: program.Stderr, WaitDelay: time.Second,
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the process that watches the program: %w", err), listener.Close())
	}
	k := &keeperLink{news: make(chan news, 2), gone: make(chan struct{})}
	go func() {
		_ = cmd.Wait()       // The news has the outcome.
		_ = listener.Close() // This ends Accept, should the keeper die at once.
		close(k.gone)
	}()
	k.conn, err = listener.Accept()
	if err != nil {
		<-k.gone
		return nil, fmt.Errorf("the process that watches the program ended with %v", cmd.ProcessState)
	}
	k.orders = gob.NewEncoder(k.conn)
	k.send(order{Args: program.Args})
	go k.listen()
	return k, nil
}

// send needs no error, since the news ends when the keeper does.
func (k *keeperLink) send(o order) { _ = k.orders.Encode(o) }

func (k *keeperLink) listen() {
	defer close(k.news)
	decoder := gob.NewDecoder(k.conn)
	for {
		var n news
		if decoder.Decode(&n) != nil {
			return
		}
		k.news <- n
	}
}

func (k *keeperLink) dismiss() {
	_ = k.conn.Close() // Nothing is buffered.
	<-k.gone
}

// follow passes on signals until the program has ended, and then sees to what it left running.
func (k *keeperLink) follow(ctx context.Context, signals <-chan os.Signal, service *service) (Outcome, error) {
	for {
		select {
		case <-ctx.Done():
			return Outcome{}, ctx.Err()
		case s := <-signals:
			k.send(order{Signal: s.(syscall.Signal)})
		case n, alive := <-k.news:
			if !alive {
				return Outcome{}, errors.New("the process that watches the program was killed, and the program with it")
			}
			if n.StartError != "" {
				return Outcome{}, errors.New(n.StartError)
			}
			return k.conclude(ctx, n.Status, signals, service), nil
		}
	}
}

func (k *keeperLink) conclude(ctx context.Context, status syscall.WaitStatus, signals <-chan os.Signal, service *service) Outcome {
	const signalBase = 128
	outcome := Outcome{Code: status.ExitStatus()}
	if status.Signaled() {
		outcome = Outcome{Code: signalBase + int(status.Signal()), Signal: unix.SignalName(status.Signal())}
	} else {
		k.linger(ctx, signals, service.server)
		outcome.CutOff = service.inUse()
	}
	k.send(order{End: true})
	outcome.Ended = (<-k.news).Ended
	outcome.CutOff = outcome.CutOff && outcome.Ended > 0
	return outcome
}

// linger waits for the processes that outlive the program, as long as they seem to be at work.
func (k *keeperLink) linger(ctx context.Context, signals <-chan os.Signal, server Server) {
	for wait := patience; wait > 0; wait = patience - server.Idle() {
		select {
		case <-time.After(wait):
		case <-k.news:
			return
		case <-signals:
			return
		case <-ctx.Done():
			return
		}
	}
}
