//go:build amd64 || arm64

package session

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/climage/climage/internal/platform/wire"
)

// service accepts the shim's connections.
type service struct {
	server   Server
	listener *net.UnixListener
	stop     context.CancelFunc
	running  sync.WaitGroup
	open     atomic.Int64
	sources  sources
}

func serve(socket string, server Server) (*service, error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &service{server: server, listener: listener, stop: stop}
	s.running.Go(func() { s.accept(ctx) })
	return s, nil
}

func (s *service) inUse() bool { return s.open.Load() > 0 }

// close ends every connection, and returns when the server has let go of them.
func (s *service) close() {
	_ = s.listener.Close() // The socket's file may be gone already.
	s.stop()
	s.running.Wait()
}

func (s *service) accept(ctx context.Context) {
	for {
		conn, err := s.listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// Descriptors have run out, until some connection ends.
			time.Sleep(10 * time.Millisecond)
		default:
			s.running.Go(func() { s.attend(ctx, conn) })
		}
	}
}

// attend serves one connection. However that ends, the shim fails the call in progress, so errors are dropped.
func (s *service) attend(ctx context.Context, conn *net.UnixConn) {
	s.open.Add(1)
	defer s.open.Add(-1)
	defer func() { _ = conn.Close() }()
	raw, err := conn.SyscallConn()
	if err != nil {
		return
	}
	pid := 0
	_ = raw.Control(func(fd uintptr) {
		if credentials, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			pid = int(credentials.Pid)
		}
	})
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() {
		_ = raw.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_RDWR) })
	})
	s.running.Go(func() {
		defer hangUp()
		_ = raw.Control(awaitHangUp)
	})
	_ = s.server.Serve(ctx, peer{conn, pid, ctx.Done()}, s.sources.locator(pid))
}

func awaitHangUp(fd uintptr) {
	for {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, -1)
		if !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

// peer is a connection with the process at its other end.
type peer struct {
	net.Conn
	pid int
	// gone is closed when it hangs up, after which its id may be another program's.
	gone <-chan struct{}
}

// LoadDirect implements [wire.Direct].
func (p peer) LoadDirect(at wire.Address, data []byte) bool {
	return p.move(unix.ProcessVMReadv, at, data)
}

// StoreDirect implements [wire.Direct].
func (p peer) StoreDirect(at wire.Address, data []byte) bool {
	return p.move(unix.ProcessVMWritev, at, data)
}

func (p peer) move(call func(int, []unix.Iovec, []unix.RemoteIovec, uint) (int, error), at wire.Address, data []byte) bool {
	select {
	case <-p.gone:
		return false
	default:
	}
	local := []unix.Iovec{{Base: unsafe.SliceData(data), Len: uint64(len(data))}}
	n, err := call(p.pid, local, []unix.RemoteIovec{{Base: uintptr(at), Len: len(data)}}, 0)
	return err == nil && n == len(data)
}
