package cosim

import "math"

const mostOrder = 3

// link is a connection at work: it turns the samples of an output into an input's polynomials.
type link struct {
	source        *part
	output, input int
	order         int
	smooth        bool
	// span is the receiver's step in steps of the source, and stride the nearest count above zero.
	span   float64
	stride int64
	growth growth
}

// course returns the input's polynomial from start to end, given the samples up to newest.
//
// Samples that are extrapolated lie a receiver's step apart. Closer ones would
// magnify a fast source's ripple by the ratio of the steps to the power of the order.
func (l *link) course(start, end float64, newest int64) Polynomial {
	g, samples := l.source.grid, l.source.history[l.output]
	last := g.after(end)
	switch {
	case l.smooth && newest > 0:
		return l.smoothed(start, min(g.position(end), float64(newest)))
	case l.order == 0:
		return Polynomial{samples.at(min(last, newest))}
	case last > newest:
		order := int64(l.order)
		if newest < order*l.stride {
			order = newest / l.stride
		}
		return samples.through(g.step, g.position(start), newest, l.stride, order)
	}
	origin, order := g.position(start), min(int64(l.order), last)
	return samples.spread(g.step, origin, last, max(last-int64(origin), order), order)
}

// spread returns the polynomial through order+1 samples that lie as evenly as they can
// over the width steps that end at last. Its time counts from the position origin.
func (h history) spread(step, origin float64, last, width, order int64) Polynomial {
	if width == order {
		return h.through(step, origin, last, 1, order)
	}
	var τ, d [mostOrder + 1]float64
	for j := range order + 1 {
		k := last - j*width/order
		τ[j], d[j] = (float64(k)-origin)*step, h.at(k)
	}
	for level := int64(1); level <= order; level++ {
		for j := order; j >= level; j-- {
			d[j] = (d[j] - d[j-1]) / (τ[j] - τ[j-level])
		}
	}
	return newton(d[0], d[1], d[2], d[3], τ[0], τ[1], τ[2])
}

// through is like spread for samples that lie stride steps apart.
func (h history) through(step, origin float64, last, stride, order int64) Polynomial {
	gap, τ := float64(stride)*step, (float64(last)-origin)*step
	inverse := 1 / gap
	y := func(back int64) float64 { return h.at(last - back*stride) }
	var d1, d2, d3 float64
	switch order {
	case 3:
		d3 = ((y(0) - y(3)) - 3*(y(1)-y(2))) * (inverse * inverse * inverse * (1.0 / 6))
		fallthrough
	case 2:
		d2 = ((y(0) - y(1)) - (y(1) - y(2))) * (inverse * inverse / 2)
		fallthrough
	case 1:
		d1 = (y(0) - y(1)) * inverse
	}
	return newton(y(0), d1, d2, d3, τ, τ-gap, τ-2*gap)
}

// newton expands d0 + (τ − a)(d1 + (τ − b)(d2 + (τ − c) d3)) in powers of τ.
func newton(d0, d1, d2, d3, a, b, c float64) Polynomial {
	p0 := d2 - c*d3
	q0, q1 := d1-b*p0, p0-b*d3
	return Polynomial{d0 - a*q0, q0 - a*q1, q1 - a*d3, d3}
}

// smoothed returns the polynomial in t − origin that has the source's mean over each of
// order+1 windows. They are a receiver's step long, and the last ends at position top.
func (l *link) smoothed(origin, top float64) Polynomial {
	g, samples := l.source.grid, l.source.history[l.output]
	windows := int(max(1, min(float64(l.order+1), math.Floor(top/l.span+1e-9))))
	var d [mostOrder + 1]float64
	for j := range windows {
		d[j] = samples.mean(max(0, top-float64(j+1)*l.span), top-float64(j)*l.span)
	}
	for level := 1; level < windows; level++ {
		for j := windows - 1; j >= level; j-- {
			d[j] = d[j-1] - d[j]
		}
	}
	// With backward differences ∇ of the means, and s in windows from top, the derivative of the
	// integral's polynomial is m + ∇(s + 1/2) + ∇²(s²/2 + s + 1/3) + ∇³(s³/6 + 3s²/4 + 11s/12 + 1/4).
	width := l.span * g.step
	p := Polynomial{
		d[0] + d[1]/2 + d[2]/3 + d[3]/4,
		(d[1] + d[2] + d[3]*11/12) / width,
		(d[2]/2 + d[3]*3/4) / (width * width),
		d[3] / 6 / (width * width * width),
	}
	return p.shifted(origin - top*g.step)
}

// shifted returns the same course, with time counted from τ.
func (p Polynomial) shifted(τ float64) Polynomial {
	value, rate, acceleration := p.At(τ)
	return Polynomial{value, rate, acceleration / 2, p[3]}
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
