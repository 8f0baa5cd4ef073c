package systemfile

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"mbs/cosim"
	"mbs/cosim/remote"
)

type function struct {
	Peer
	remote *remote.Function
}

// meeting is a peer to be reached, and what to make of its connection.
type meeting struct {
	Peer
	// subject is as in: subsystem "arm": function "tyre".
	subject  string
	take     func(*remote.Conn) error
	listener *remote.Listener
}

func (r *Rig) meetings() (meetings []*meeting) {
	for _, p := range r.parts {
		subject := fmt.Sprintf("subsystem %q", p.Name)
		if p.Model == "" && p.FMU == "" {
			meetings = append(meetings, &meeting{Peer: p.Peer, subject: subject, take: func(conn *remote.Conn) (err error) {
				p.ready, err = takeSubsystem(conn, p)
				return err
			}})
		}
		for _, peer := range p.Functions {
			f := &function{Peer: peer}
			p.functions = append(p.functions, f)
			meetings = append(meetings, &meeting{Peer: peer, subject: fmt.Sprintf("%s: function %q", subject, f.Name), take: func(conn *remote.Conn) (err error) {
				f.remote, err = conn.Function()
				return err
			}})
		}
	}
	return meetings
}

// meetPeers greets all peers side by side, so that none times out while another is awaited.
func (r *Rig) meetPeers(ctx context.Context) (err error) {
	meetings := r.meetings()
	fault := func(m *meeting, err error) error { return r.file.at(m.Line, fmt.Errorf("%s: %w", m.subject, err)) }
	for _, m := range meetings {
		if m.Listen == "" {
			continue
		}
		if m.listener, err = remote.Listen(m.Listen, remote.Options{Timeout: m.Timeout}); err != nil {
			return fault(m, err)
		}
		defer func() { _ = m.listener.Close() }()
		r.host.Remark("%s: waiting at %s", m.subject, m.listener.Address())
	}
	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var group sync.WaitGroup
	for _, m := range meetings {
		group.Go(func() {
			if err := m.meet(ctx, waiting); err != nil {
				giveUp(fault(m, err))
			}
		})
	}
	group.Wait()
	return context.Cause(waiting)
}

// meet connects and greets while waiting lasts. The connection then lives as long as ctx.
func (m *meeting) meet(ctx, waiting context.Context) (err error) {
	var conn *remote.Conn
	if m.listener != nil {
		conn, err = m.listener.Accept(waiting)
	} else {
		conn, err = remote.Dial(waiting, m.Dial, remote.Options{Timeout: m.Timeout})
	}
	if err != nil {
		return err
	}
	hangUp := func() { _ = conn.Close() }
	context.AfterFunc(ctx, hangUp)
	defer context.AfterFunc(waiting, hangUp)()
	return m.take(conn)
}

func takeSubsystem(conn *remote.Conn, p *rigPart) (cosim.Subsystem, error) {
	s, err := conn.Subsystem()
	if err != nil {
		return nil, err
	}
	if p.Step == 0 && s.StepSize() == 0 {
		return nil, errors.Join(errors.New("the peer suggests no step; give it one, the time in s between exchanges"), s.Close())
	}
	return s, nil
}

func redial(ctx context.Context, p *rigPart) (s cosim.Subsystem, err error) {
	m := meeting{Peer: p.Peer, take: func(conn *remote.Conn) (err error) {
		s, err = takeSubsystem(conn, p)
		return err
	}}
	err = m.meet(ctx, ctx)
	return s, err
}
