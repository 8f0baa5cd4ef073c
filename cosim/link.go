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
		order := min(int64(l.order), newest/l.stride)
		return samples.through(g, start, newest, order*l.stride, order)
	}
	order := min(int64(l.order), last)
	return samples.through(g, start, last, max(last-g.before(start), order), order)
}

// through returns the polynomial in t − origin through order+1 samples, which are
// spread evenly over the width steps that end at last.
func (h history) through(g grid, origin float64, last, width, order int64) Polynomial {
	var τ, d [mostOrder + 1]float64
	for j := range order + 1 {
		k := last - j
		if width != order {
			k = last - j*width/order
		}
		τ[j], d[j] = g.time(k)-origin, h.at(k)
	}
	// Newton's divided differences, then Horner's rule on whole polynomials.
	for level := int64(1); level <= order; level++ {
		for j := order; j >= level; j-- {
			d[j] = (d[j] - d[j-1]) / (τ[j] - τ[j-level])
		}
	}
	p := Polynomial{d[order]}
	for j := order - 1; j >= 0; j-- {
		p = Polynomial{d[j] - τ[j]*p[0], p[0] - τ[j]*p[1], p[1] - τ[j]*p[2], p[2] - τ[j]*p[3]}
	}
	return p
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
