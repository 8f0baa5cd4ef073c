package main

import (
	"math/cmplx"
	"math/rand/v2"
	"time"

	"mbs/timing"
)

// Places and velocities are x + iy, in m and m/s. Team 0 defends the goal at negative y.
const (
	halfWidth, halfLength = 18, 27
	halfGoal              = 4
	reach                 = 1 // of a robot's kick
	topSpeed              = 8
	kickInput             = 100 // rolls the ball 20 m
	tick                  = 20 * time.Millisecond
	teamSize              = 5
)

// ball obeys v' = -4 v + 40 u on each axis, sampled every tick.
type ball struct{ place, velocity complex128 }

func (b *ball) step(u complex128) {
	b.place, b.velocity = b.place+0.01922*b.velocity+0.007791*u, 0.9231*b.velocity+0.7688*u
}

// body is a robot's wheels and kicker. Its velocity follows the demand with a lag of 0.1 s.
type body struct {
	place, velocity, demand complex128
	aim                     complex128 // where a ball within reach is kicked to
	rested                  time.Duration
}

type goal struct {
	Team string  `json:"team"`
	Time float64 `json:"time_s"`
}

// pitch is the physics and the referee.
type pitch struct {
	world  *timing.World
	random *rand.Rand
	ball   ball
	bodies [2 * teamSize]body
	kicks  int
	goals  []goal
	x, y   *timing.Track
}

var teams = [2]string{"blue", "red"}

// forward is the direction in which a team attacks.
func forward(team int) complex128 { return complex(0, float64(1-2*team)) }

// home is where a robot lines up. The first of each team is its goalkeeper.
func home(robot int) complex128 {
	return forward(robot/teamSize) * [teamSize]complex128{-halfLength + 1, -15 - 7i, -15 + 7i, -5 - 5i, -5 + 5i}[robot%teamSize]
}

func limit(z complex128, most float64) complex128 {
	if size := cmplx.Abs(z); size > most {
		return z * complex(most/size, 0)
	}
	return z
}

func newPitch(w *timing.World) *pitch {
	p := &pitch{world: w, random: w.Rand("pitch"), goals: []goal{}, x: w.Track("ball", "x"), y: w.Track("ball", "y")}
	p.kickOff()
	var alarm *timing.Alarm
	alarm = w.NewAlarm(func() {
		p.step()
		alarm.Set(w.Now() + tick)
	})
	alarm.Set(tick)
	return p
}

func (p *pitch) kickOff() {
	p.ball = ball{place: complex(p.random.NormFloat64(), p.random.NormFloat64())}
	for i := range p.bodies {
		p.bodies[i] = body{place: home(i)}
	}
}

func (p *pitch) step() {
	var kicker *body // the nearest that can
	nearest := float64(reach)
	for i := range p.bodies {
		b := &p.bodies[i]
		b.velocity += (limit(b.demand, topSpeed) - b.velocity) * 0.1813 // 1 - exp(-tick / 0.1 s)
		b.place += b.velocity * complex(tick.Seconds(), 0)
		if d := cmplx.Abs(b.place - p.ball.place); d < nearest && p.world.Now() >= b.rested {
			kicker, nearest = b, d
		}
	}
	var u complex128
	if kicker != nil {
		u = cmplx.Rect(kickInput, cmplx.Phase(kicker.aim-p.ball.place)+0.25*p.random.NormFloat64())
		kicker.rested = p.world.Now() + 300*time.Millisecond
		p.kicks++
	}
	p.ball.step(u)
	x, y := real(p.ball.place), imag(p.ball.place)
	p.x.Value(x)
	p.y.Value(y)
	if max(y, -y) > halfLength && max(x, -x) < halfGoal {
		scorer := teams[0]
		if y < 0 {
			scorer = teams[1]
		}
		p.goals = append(p.goals, goal{scorer, p.world.Now().Seconds()})
		p.kickOff()
		return
	}
	x, vx := rebound(x, real(p.ball.velocity), halfWidth)
	y, vy := rebound(y, imag(p.ball.velocity), halfLength)
	p.ball = ball{complex(x, y), complex(vx, vy)}
}

// rebound reflects one axis of the ball off the boards at ±half.
func rebound(place, velocity, half float64) (float64, float64) {
	if board := min(max(place, -half), half); board != place {
		return 2*board - place, -velocity
	}
	return place, velocity
}
