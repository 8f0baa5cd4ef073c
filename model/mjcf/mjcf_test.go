package mjcf_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/robot/robottest"
	"mbs/model"
	"mbs/model/mjcf"
	"mbs/model/yaml"
)

const (
	g = 9.81
	// exact is the tolerance where no step is taken, or the acceleration is constant.
	exact = 1e-7
)

func file(sections, world string) string {
	return "<mujoco>" + sections + "<worldbody>" + world + "</worldbody></mujoco>"
}

func parse(t *testing.T, sections, world string) (*model.Model, string) {
	t.Helper()
	m, warnings, err := mjcf.Parse("r.xml", []byte(file(sections, world)), mjcf.Options{})
	require.NoError(t, err)
	return m, strings.Join(warnings, "\n")
}

// Every form here takes x to y, y to z and z to x, except zaxis, which takes the shortest way.
func TestOrientations(t *testing.T) {
	for _, c := range []struct{ compiler, form, center string }{
		{"", `quat="2 2 2 2"`, "[3, 1, 2]"},
		{"", `axisangle="1 1 1 120"`, "[3, 1, 2]"},
		{"", `xyaxes="0 2 0 0 1 1"`, "[3, 1, 2]"},
		{"", `euler="90 90 0"`, "[3, 1, 2]"},
		{`eulerseq="XYZ"`, `euler="90 0 90"`, "[3, 1, 2]"},
		{`eulerseq="zyx" angle="radian"`, `euler="1.57079632679 0 1.57079632679"`, "[3, 1, 2]"},
		{"", `zaxis="5 0 0"`, "[3, 2, -1]"},
		{"", `zaxis="0 0 -1"`, "[1, -2, -3]"},
	} {
		m, _ := parse(t, "<compiler "+c.compiler+"/>", `<frame `+c.form+`><body><geom size="1" pos="1 2 3"/></body></frame>`)
		assert.Equal(t, model.Expr(c.center), m.Bodies[0].Center, c.form)
	}
}

// A solid that is hinged at a distance d from its centre starts with θ̈ = m g d / (I + m d²).
func TestInertiaOfGeoms(t *testing.T) {
	const r, h = 0.1, 0.3
	tube, ball := 2000*math.Pi*r*r*h, 4000*math.Pi/3*r*r*r
	folder := robottest.Folder(t, map[string]string{"parts/cube.obj": robottest.Cube})
	for geoms, want := range map[string]struct{ mass, inertia float64 }{
		`<geom size=".1"/>`:                                                                   {ball, 0.4 * ball * r * r},
		`<geom type="box" size=".1 .2 .3" mass="3"/>`:                                         {3, 0.1},
		`<geom type="ellipsoid" size=".1 .2 .3" mass="5"/>`:                                   {5, 0.1},
		`<geom type="cylinder" size=".1 .3"/>`:                                                {tube, tube * (r*r/4 + h*h/3)},
		`<geom type="cylinder" size=".1" fromto="0 -.3 0 0 .3 0"/>`:                           {tube, tube * r * r / 2},
		`<geom type="capsule" size=".1 .3"/>`:                                                 {tube + ball, tube*(r*r/4+h*h/3) + ball*(83*r*r/320+(h+3*r/8)*(h+3*r/8))},
		`<geom size=".1" mass="1" pos="0 0 3"/><geom size=".1" mass="3" pos="0 0 -1"/>`:       {4, 12.016},
		`<geom type="mesh" mesh="cube" pos="-.1 -.2 -.3" density="500"/>`:                     {24, 0.8},
		`<geom size="1"/><inertial pos="0 0 0" mass="2" diaginertia="3 4 5" euler="90 0 0"/>`: {2, 5},
	} {
		text := file(`<compiler meshdir="parts"/><asset><mesh file="cube.obj" scale=".2 .4 .6"/></asset>`,
			`<body><joint name="j" pos="-0.5 0 0" axis="0 1 0"/>`+geoms+`</body>`)
		m, _, err := mjcf.Parse(filepath.Join(folder, "r.xml"), []byte(text), mjcf.Options{})
		require.NoError(t, err)
		assert.InDelta(t, want.mass*g/2/(want.inertia+want.mass/4), robottest.Values(t, m, 0, "der(der(j.angle))")[0], exact, geoms)
	}
}

// The spring pulls from ref to springref, against the inertia and the armature.
func TestClassesSpringsAndRef(t *testing.T) {
	m, _ := parse(t, `<default><joint armature="1" stiffness="9"/><geom type="box" size="9 2 3" mass="3"/>
		<default class="a"><default class="b"><joint springref="90"/></default><joint stiffness="12"/></default></default>`,
		`<body childclass="b"><body><joint name="j" ref="30" range="0 120"/><geom size="1"/></body></body>`)
	assert.InDeltaSlice(t, []float64{math.Pi / 6, 12 * math.Pi / 3 / (5 + 1)}, robottest.Values(t, m, 0, "j", "der(der(j.angle))"), exact)
	assert.Equal(t, [2]model.Expr{"-0.5235987755983", "1.570796326795"}, m.Joints[1].Limits)
}

// The second joint's axis turns with the first, so the slide is along y once the hinge is at 90°.
func TestJointsOfABodyActInOrder(t *testing.T) {
	m, _ := parse(t, "", `<body name="b"><joint name="turn"/><joint name="reach" type="slide" axis="1 0 0"/><geom size="1"/></body>`)
	m.Initial("turn.angle = 90*deg")
	m.Initial("reach.travel = 2")
	assert.InDeltaSlice(t, []float64{0, 2}, robottest.Values(t, m, 0, "b.x", "b.y"), exact)
}

const sliders = `<body name="one"><joint name="a" type="slide" ref="1"/><geom size=".1" mass="1"/><site name="low"/></body>
	<body name="two" pos="0 0 2"><joint name="b" type="slide"/><geom size=".1" mass="3"/><site name="high"/></body>`

func TestForcesOnTwoSliders(t *testing.T) {
	const rope = `<fixed name="rope" %s><joint joint="a" coef="2"/><joint joint="b" coef="1"/></fixed>`
	pulley := -g * (1 - 2*3) / (1 + 4*3)
	for sections, want := range map[string][]float64{
		`<equality><joint joint1="b" joint2="a" polycoef="0 -2 7"/></equality>`:                                    {pulley, -2 * pulley},
		`<equality><joint joint1="b"/></equality>`:                                                                 {-g, 0},
		`<equality><joint joint1="b" active="false"/></equality>`:                                                  {-g, -g},
		`<equality><connect body1="one" anchor="1 0 0"/></equality>`:                                               {0, -g},
		`<tendon>` + fmt.Sprintf(rope, "") + `</tendon><equality><tendon tendon1="rope"/></equality>`:              {pulley, -2 * pulley},
		`<tendon>` + fmt.Sprintf(rope, `stiffness="3" springlength="0 1"`) + `</tendon>`:                           {-g - 6, -g - 1},
		`<tendon><spatial stiffness="6" springlength="1"><site site="low"/><site site="high"/></spatial></tendon>`: {6 - g, -2 - g},
		`<default><position kp="5"/></default><actuator><position joint="a" gear="2"/></actuator>`:                 {-g - 20, -g},
		`<actuator><motor joint="b" gear="3" ctrlrange="2 4"/></actuator>`:                                         {-g, 2 - g},
		`<actuator><velocity joint="b" kv="9" ctrlrange="1 2" forcerange="0 3"/></actuator>`:                       {-g, 1 - g},
		`<option gravity="0 0 2"/>`: {2, 2},
	} {
		m, _ := parse(t, sections, sliders)
		assert.InDeltaSlice(t, want, robottest.Values(t, m, 0, "der(der(a.travel))", "der(der(b.travel))"), exact, sections)
	}
}

// The coupler of a parallelogram does not turn, so its mass acts at the cranks' ends: θ̈ = 3g / (3 + 2·0.004).
func TestConnectClosesALoop(t *testing.T) {
	m, _ := parse(t, `<default><joint axis="0 1 0"/><geom size=".1" mass="1" contype="0"/></default>
		<equality><connect body1="coupler" body2="rocker" anchor="0 0 1"/></equality>`,
		`<body><joint name="j"/><geom pos="1 0 0"/><body name="coupler" pos="1 0 0"><joint/><geom pos="0 0 .5"/></body></body>
		<body name="rocker" pos="0 0 1"><joint/><geom pos="1 0 0"/></body>`)
	assert.InDelta(t, 3*g/3.008, robottest.Values(t, m, 0, "der(der(j.angle))")[0], exact)
}

// Without a springlength, a tendon is slack where the joints are at their springref: here 0.5 m longer.
func TestTendonRestsAtSpringref(t *testing.T) {
	m, _ := parse(t, `<default><joint springref=".5"/></default><tendon><spatial stiffness="6"><site site="low"/><site site="high"/></spatial></tendon>`,
		strings.Replace(sliders, `ref="1"`, `ref=".5"`, 1))
	assert.InDelta(t, -g-3, robottest.Values(t, m, 0, "der(der(a.travel))")[0], exact)
}

func TestWeldsMoveTheirBodies(t *testing.T) {
	const world = `<site name="hook" pos="1 0 0" euler="0 0 90"/><body name="b"><freejoint/><geom size=".1" pos="1 0 0"/><site name="eye"/></body>`
	for equality, want := range map[string][]float64{
		`<weld body1="b"/>`: {1, 0, 0},
		`<weld body1="world" body2="b" relpose="1 0 0 1 0 0 1"/>`: {1, 1, 0},
		`<weld body1="world" body2="b" relpose="0 0 0 0 0 0 1"/>`: {-1, 0, 0},
		`<weld body1="world" body2="b" relpose="0 0 0 2 0 0 1"/>`: {0.6, 0.8, 0},
		`<weld site1="eye" site2="hook"/>`:                        {1, 1, 0},
	} {
		m, _ := parse(t, "<equality>"+equality+"</equality>", world)
		assert.InDeltaSlice(t, want, robottest.Values(t, m, 0.01, "b.x", "b.y", "b.z"), exact, equality)
	}
}

func TestContactFollowsTheMasks(t *testing.T) {
	const world = `<geom type="plane" size="0 0 1"/><body name="held" pos="0 0 .1"><freejoint/><geom size=".1"/></body>
		<body name="ghost" pos="1 0 .1"><freejoint/><geom size=".1" contype="2" conaffinity="2"/></body>`
	m, _ := parse(t, "", world)
	assert.InDeltaSlice(t, []float64{0.1, 0.1 - g*0.02}, robottest.Values(t, m, 0.2, "held.z", "ghost.z"), 2e-3) // contact is compliant
	m, warnings, err := mjcf.Parse("r.xml", []byte(file("", world)), mjcf.Options{Ideal: true})
	require.NoError(t, err)
	assert.Empty(t, m.Forces)
	assert.Equal(t, []string{`r.xml:1: an ideal model has no contact: "world", "held", "ghost"`}, warnings)
}

func TestWarningsNameWhatIsDropped(t *testing.T) {
	_, warnings := parse(t, `<sensor/><asset><mesh name="m" file="lost.stl"/></asset><actuator><muscle name="biceps" joint="hip"/></actuator>`,
		`<body name="leg"><joint name="hip" type="ball" range="0 9" armature="1"/><geom size="1"/><geom type="mesh" mesh="m"/></body>`)
	for _, want := range []string{"<sensor>", `"lost.stl"`, `wrong: "leg"`, `"biceps"`, `armature is dropped: "hip"`, `ball joints are dropped: "hip"`} {
		assert.Equal(t, 1, strings.Count(warnings, want), "%s in %s", want, warnings)
	}
}

func TestIncludes(t *testing.T) {
	folder := robottest.Folder(t, map[string]string{
		"r.xml":      file("", `<include file="sub/a.xml"/>`),
		"sub/a.xml":  `<mujoco><body><include file="b.xml"/></body></mujoco>`,
		"sub/b.xml":  `<mujocoinclude><geom size="1" mass="7"/></mujocoinclude>`,
		"circle.xml": "<mujoco>\n<include file='circle.xml'/></mujoco>",
	})
	m, _, err := mjcf.Load(filepath.Join(folder, "r.xml"), mjcf.Options{})
	require.NoError(t, err)
	assert.Equal(t, model.Expr("7"), m.Bodies[0].Mass)
	_, _, err = mjcf.Load(filepath.Join(folder, "circle.xml"), mjcf.Options{})
	assert.Regexp(t, "circle.xml:2: .* includes itself", err)
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, message := range map[string]string{
		"<robot/>":                                               "starts with <mujoco>",
		file("", ""):                                             "no <body>",
		file(`<include file="lost.xml"/>`, ""):                   `cannot find the included file "lost.xml"`,
		file(`<compiler eulerseq="xy"/>`, ""):                    "eulerseq must be",
		file("", "\n<body name='b' pos='1 2'/>"):                 `r.xml:2: body "b": pos has 2 numbers, but takes 3`,
		file("", `<body quat="0 0 0 0"/>`):                       "must not be zero",
		file("", `<body childclass="mian"/>`):                    `did you mean "main"?`,
		file("", `<body><joint type="hinje"/></body>`):           `did you mean "hinge"?`,
		file("", `<body><geom/></body>`):                         "size of a sphere must be positive",
		file(`<equality><weld body1="on"/></equality>`, sliders): `unknown body "on"`,
	} {
		_, _, err := mjcf.Parse("r.xml", []byte(text), mjcf.Options{})
		assert.ErrorContains(t, err, message)
	}
}

// Whatever is imported can be written and read back.
func FuzzParse(f *testing.F) {
	f.Add(file(`<compiler eulerseq="zYx" boundinertia="1"/><default><geom euler="1 2 3"/><default class="c"><position kp="2"/></default></default>
		<asset><mesh name="m" file="m.stl"/></asset><contact><exclude body1="one" body2="two"/><pair geom1="p" geom2="q"/></contact>
		<tendon><fixed name="f" stiffness="1"><joint joint="a"/></fixed><spatial name="s"><site site="low"/><site site="high"/></spatial></tendon>
		<equality><weld body1="one" relpose="1 0 0 1 0 0 1"/><joint joint1="a" joint2="b"/><connect site1="low" site2="high"/></equality>
		<actuator><intvelocity joint="a" actrange="0 1" class="c"/><damper tendon="s" kv="1"/></actuator>`,
		sliders+`<geom name="p" type="plane"/><body><joint type="ball"/><geom name="q" type="box" size="1" fromto="0 0 0 1 1 1"/><geom type="mesh" mesh="m"/></body>`))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") {
			return
		}
		if m, _, err := mjcf.Parse("r.xml", []byte(text), mjcf.Options{}); err == nil {
			file, err := yaml.Format(m)
			require.NoError(t, err)
			_, err = yaml.Parse("r.yaml", file)
			require.NoError(t, err)
		}
	})
}

func ExampleParse() {
	m, warnings, err := mjcf.Parse("arm.xml", []byte(`<mujoco>
		  <worldbody>
		    <body name="arm"><joint name="lift" axis="0 1 0" ref="90"/><geom type="box" size=".5 .1 .1"/></body>
		  </worldbody>
		  <sensor><jointpos joint="lift"/></sensor>
		</mujoco>`), mjcf.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(m.Bodies[0].Mass, "kg;", m.Outputs[0].Name, "=", m.Outputs[0].Value)
	fmt.Println(warnings[0])
	// Output:
	// 40 kg; lift = lift.angle + 1.570796326795
	// arm.xml:5: these elements are dropped: <sensor>
}
