package platform

import (
	"slices"
	"time"

	"github.com/climage/climage/internal/base/clerr"
)

// status is an event's execution status. It only falls, and below 0 it is an error code.
type status int32

const (
	complete status = iota
	running
	submitted
	queued
)

// clEvent is a command or a user event. It has a handle only if the program asked for one.
type clEvent struct {
	named
	command
	context *clContext
	// queue is nil in a user event.
	queue *clQueue
	host  *process
	site  site
	// number orders all events, each after those that it waits for.
	number int64

	status status
	times  struct{ queued, submitted, started, ended uint64 }

	// after holds the events that it waits for, first the explicit ones of its wait list.
	after    []*clEvent
	explicit int
	// waiting counts those of them that have not ended.
	waiting    int
	dependents []*clEvent
	// settled says that neither it nor any event before it owes a host anything.
	settled   bool
	listeners []listener
}

// listener is a callback of clSetEventCallback.
type listener struct {
	callback
	host    *process
	trigger status
}

func (*clEvent) kind() kind { return eventKind }

func (e *clEvent) failed() bool { return e.status < complete }

func (c *call) createUserEvent(x *clContext) (*clEvent, error) {
	c.events++
	e := &clEvent{command: command{commandType: commandUser}, context: x, host: c.host, number: c.events, status: submitted}
	c.register(e, x)
	return e, nil
}

func (c *call) setUserEventStatus(e *clEvent, s status) error {
	switch {
	case e.queue != nil:
		return clerr.Errorf(clerr.InvalidEvent, "the event is a command's, and not a user event")
	case s > complete:
		return clerr.Errorf(clerr.InvalidValue, "the status %d is neither CL_COMPLETE nor negative", s)
	case e.status <= complete:
		return clerr.Errorf(clerr.InvalidOperation, "the status has been set before")
	}
	c.run(c.conclude(e, s)...)
	return nil
}

// loadEvents reads a list of events of one context, which is the first one's if x is nil.
func (c *call) loadEvents(x *clContext, count uint32, list address) ([]*clEvent, error) {
	all, err := lookUpAll[*clEvent](c, count, list, "the list of events")
	for _, e := range all {
		if x == nil {
			x = e.context
		}
		if err := x.owns(e.context, "an event in the list"); err != nil {
			return nil, err
		}
	}
	return all, err
}

func (c *call) waitForEvents(count uint32, list address) error {
	if count == 0 || list == 0 {
		return clerr.Errorf(clerr.InvalidValue, "the list of events is empty")
	}
	all, err := c.loadEvents(nil, count, list)
	if err != nil {
		return err
	}
	return c.waitForSuccess(all...)
}

// wait returns once the events have ended, and the host has all that they owe it.
func (c *call) wait(all ...*clEvent) {
	for _, e := range all {
		for e.status > complete {
			// A callback may be what sets the user event in the way.
			if len(c.host.due) > 0 {
				c.doDue()
			} else {
				c.await()
			}
		}
	}
	c.settle(all...)
}

func (c *call) waitForSuccess(all ...*clEvent) error {
	c.wait(all...)
	if i := slices.IndexFunc(all, (*clEvent).failed); i >= 0 {
		return clerr.Errorf(clerr.ExecStatusErrorForEventsInWaitList, "an event ended with status %d", all[i].status)
	}
	return nil
}

func (c *call) getEventInfo(e *clEvent, q query) error {
	const statusName = 0x11D3
	var queue address
	if e.queue != nil {
		queue = e.queue.handle
	}
	table := answers{
		0x11D0:     words(queue),         // COMMAND_QUEUE
		0x11D1:     uints(e.commandType), // COMMAND_TYPE
		0x11D2:     c.references(e),      // REFERENCE_COUNT
		statusName: uints(e.status),
		0x11D4:     words(e.context.handle), // CONTEXT
	}
	// Polling is a way to wait.
	if q.Name == statusName && e.status <= complete {
		c.settle(e)
	}
	return c.answer(q, table)
}

func (c *call) getProfilingInfo(e *clEvent, q query) error {
	switch {
	case e.queue == nil:
		return clerr.Errorf(clerr.ProfilingInfoNotAvailable, "a user event has no times")
	case e.queue.flags&profiling == 0:
		return clerr.Errorf(clerr.ProfilingInfoNotAvailable, "the queue was created without CL_QUEUE_PROFILING_ENABLE")
	case e.status != complete:
		return clerr.Errorf(clerr.ProfilingInfoNotAvailable, "the command is not complete")
	}
	c.settle(e)
	return c.answer(q, answers{
		0x1280: words(e.times.queued),    // QUEUED
		0x1281: words(e.times.submitted), // SUBMIT
		0x1282: words(e.times.started),   // START
		0x1283: words(e.times.ended),     // END
		0x1284: words(e.times.ended),     // COMPLETE
	})
}

func (c *call) setEventCallback(e *clEvent, trigger status, notify callback) error {
	if notify.Function == 0 {
		return isNull("pfn_notify")
	}
	if trigger < complete || trigger > submitted {
		return clerr.Errorf(clerr.InvalidValue, "the status %d is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", trigger)
	}
	c.host.hold(e)
	e.listeners = append(e.listeners, listener{notify, c.host, trigger})
	e.notify()
	return nil
}

// notify makes due the callbacks for every status that the event has reached.
func (e *clEvent) notify() {
	for trigger := submitted; trigger >= max(e.status, complete); trigger-- {
		for _, l := range e.listeners {
			if l.trigger == trigger {
				l.host.due = append(l.host.due, func(c *call) { c.tell(l, e) })
			}
		}
	}
	e.listeners = slices.DeleteFunc(e.listeners, func(l listener) bool { return l.trigger >= e.status })
}

func (c *call) tell(l listener, e *clEvent) {
	told := l.trigger
	if e.failed() {
		told = e.status
	}
	if told <= complete {
		c.settle(e)
	}
	// A callback that is still running needs its event, which is then kept for good.
	if c.spawn(l.Function, [3]uint64{uint64(e.handle), uint64(told), l.Data}) {
		c.host.drop(e)
	}
}

// spawn runs a callback on another thread, as drivers do, since it may want a lock that the calling
// thread holds. Waiting for it keeps all other programs deterministic.
func (c *call) spawn(function address, args [3]uint64) (returned bool) {
	patience := 2 * time.Second
	if c.host.blocking[function] {
		patience = 5 * time.Millisecond
	}
	c.ask(func() (err error) {
		returned, err = c.conn.Spawn(function, args, patience)
		return err
	})
	if !returned {
		c.host.blocking[function] = true
	}
	return returned
}
