package urdf_test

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
	"mbs/model/urdf"
	"mbs/model/yaml"
)

const (
	g = 9.81
	// exact is the tolerance where no step is taken, or the acceleration is constant.
	exact = 1e-7
)

func parse(t *testing.T, content string, options urdf.Options) (*model.Model, string) {
	t.Helper()
	m, warnings, err := urdf.Parse("r.urdf", []byte(`<robot name="r"><link name="base"/>`+content+`</robot>`), options)
	require.NoError(t, err)
	return m, strings.Join(warnings, "\n")
}

// slider is a link of some mass that slides up and down.
func slider(name string, mass float64, more string) string {
	return fmt.Sprintf(`<link name="%s_link"><inertial><mass value="%g"/><inertia ixx="1" iyy="1" izz="1"/></inertial></link>
		<joint name="%[1]s" type="prismatic"><parent link="base"/><child link="%[1]s_link"/><axis xyz="0 0 1"/>%[3]s</joint>`, name, mass, more)
}

// An arm starts with θ̈ = m g d / (I + m d²). The joint's frame takes its default axis x to the
// world's y and -y to x. The inertial frame's roll and yaw leave that axis at (cos ψ, -sin ψ cos φ, sin ψ sin φ).
func TestTurnedFrames(t *testing.T) {
	m, _ := parse(t, `<link name="arm"><inertial><origin xyz="0 -0.5 0" rpy="0.3 0 0.7"/><mass value="2"/>
		<inertia ixx="2" iyy="3" izz="4" ixy="0.1" ixz="0.2" iyz="0.3"/></inertial></link>
		<joint name="pin" type="continuous"><parent link="base"/><child link="arm"/><origin xyz="1 2 3" rpy="0 0 1.57079632679"/></joint>`, urdf.Options{})
	assert.Equal(t, model.Expr("[0, 1, 0]"), m.Joints[0].Axis)
	x, y, z := math.Cos(0.7), -math.Sin(0.7)*math.Cos(0.3), math.Sin(0.7)*math.Sin(0.3)
	inertia := 2*x*x + 3*y*y + 4*z*z + 2*(0.1*x*y+0.2*x*z+0.3*y*z)
	assert.InDeltaSlice(t, []float64{g / (inertia + 0.5), 1.5}, robottest.Values(t, m, 0, "der(der(pin.angle))", "arm.x"), exact)
}

// With b = k a + c, virtual work gives ä = -g (m₁ + k m₂) / (m₁ + k² m₂).
func TestMimicCarriesForceBothWays(t *testing.T) {
	m, _ := parse(t, slider("b", 3, `<mimic joint="a" multiplier="-2" offset="0.25"/>`)+slider("a", 1, ""), urdf.Options{})
	a := -g * (1 - 2*3) / (1 + 4*3) * 0.01 / 2
	assert.InDeltaSlice(t, []float64{a, 0.25 - 2*a}, robottest.Values(t, m, 0.1, "a", "b"), exact)
}

// A massless leader still drives its follower, and joints that move no mass at all stay still.
func TestMasslessJoints(t *testing.T) {
	massless := func(name, more string) string {
		return strings.Replace(slider(name, 0, more+`<limit lower="-1" upper="1"/><dynamics damping="1" friction="1"/>`), `ixx="1" iyy="1" izz="1"`, "", 1)
	}
	m, warnings := parse(t, massless("a", "")+slider("b", 2, `<mimic joint="a"/>`)+massless("c", "")+massless("d", `<mimic joint="c"/>`), urdf.Options{})
	assert.Regexp(t, `only through a <mimic>.*: "a"\n.*move no mass.*: "c", "d"`, warnings)
	require.NoError(t, m.Set("a_effort", 4))
	assert.InDeltaSlice(t, []float64{2 - g, 0}, robottest.Values(t, m, 0, "der(der(b.travel))", "der(der(d.travel))"), exact)
}

func TestIdealKeepsOnlyDamping(t *testing.T) {
	file := slider("a", 2, `<limit lower="0.1" upper="1" effort="30"/><dynamics damping="4" friction="50"/>`)
	m, warnings := parse(t, file, urdf.Options{Ideal: true})
	assert.Empty(t, m.Inputs)
	assert.Regexp(t, `(?s)dry friction: "a".*limits: "a".*actuators: "a"`, warnings)
	assert.InDelta(t, -g/2*(1-math.Exp(-0.4)), robottest.Values(t, m, 0.2, "der(a.travel)")[0], 1e-5) // h² error

	m, warnings = parse(t, file, urdf.Options{})
	assert.Contains(t, warnings, `start at the nearest instead: "a"`)
	assert.InDelta(t, 0.1, robottest.Values(t, m, 0.2, "a")[0], 1e-3) // friction is compliant
}

func TestEffortIsAClampedInput(t *testing.T) {
	m, _ := parse(t, slider("a", 2, `<limit lower="-1" upper="1" effort="30"/>`), urdf.Options{})
	require.NoError(t, m.Set("a_effort", 100))
	assert.InDelta(t, 15-g, robottest.Values(t, m, 0, "der(der(a.travel))")[0], exact)
}

func TestFreeJoints(t *testing.T) {
	const puck = `<link name="puck"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1"/></inertial></link>
		<joint name="j" type="%s"><parent link="base"/><child link="puck"/><axis xyz="0 1 1"/></joint>`
	for kind, share := range map[string]float64{"floating": 1, "planar": 0.5, "fixed": 1} {
		m, _ := parse(t, fmt.Sprintf(puck, kind), urdf.Options{Floating: kind == "fixed"})
		assert.Empty(t, m.Outputs)
		assert.InDelta(t, -share*g, robottest.Values(t, m, 0, "der(der(puck.z))")[0], exact, kind)
	}
}

func TestAwkwardNames(t *testing.T) {
	m, _ := parse(t, slider("a-b", 1, "")+slider("a b", 1, "")+slider("2.é", 1, "")+slider("sin", 1, "")+slider("t", 1, ""), urdf.Options{})
	var joints []string
	for _, j := range m.Joints {
		joints = append(joints, j.Name)
	}
	assert.Equal(t, []string{"a_b", "a_b_joint", "_2__", "sin_joint", "t_joint", "mount"}, joints)
	for _, fall := range robottest.Values(t, m, 0.01, "a-b", "a b", "2.é", "sin", "t_joint") {
		assert.InDelta(t, -g*1e-4/2, fall, exact)
	}
}

func TestImpossibleInertias(t *testing.T) {
	_, warnings := parse(t, strings.Replace(slider("a", 1, ""), `izz="1"`, `izz="3"`, 1)+
		strings.Replace(slider("b", 1, ""), `izz="1"`, `izz="1" ixy="2"`, 1), urdf.Options{})
	assert.Regexp(t, `r.urdf:1: no real body.*: "a_link"\nr.urdf:2: a negative principal moment.*: "b_link"`, warnings)
}

func TestMeshes(t *testing.T) {
	folder := robottest.Folder(t, map[string]string{"kit/meshes/a.obj": robottest.Cube, "kit/urdf/r.urdf": `<robot><link name="a">
		<visual><geometry><mesh filename="package://kit/meshes/a.dae" scale="2 2 2"/></geometry><material name="red"/></visual></link>
		<link name="b"><visual><geometry><mesh filename="lost.stl"/></geometry></visual>
		<collision><origin xyz="1 0 0"/><geometry><cylinder radius="0.1" length="2"/></geometry></collision></link>
		<joint name="j" type="fixed"><parent link="a"/><child link="b"/></joint>
		<material name="red"><color rgba="1 0 0 1"/></material></robot>`})
	m, warnings, err := urdf.Load(filepath.Join(folder, "kit", "urdf", "r.urdf"), urdf.Options{})
	require.NoError(t, err)
	assert.Regexp(t, `r.urdf:3: these meshes are missing.*"lost.stl"`, strings.Join(warnings, "\n"))
	require.Len(t, m.Shapes, 2)
	assert.Equal(t, filepath.Join(folder, "kit", "meshes", "a.obj"), filepath.Join(m.Shapes[0].Folder, m.Shapes[0].File))
	assert.Equal(t, []model.Expr{"#ff0000", "[2, 2, 2]", "[1, 0, 1]"}, []model.Expr{m.Shapes[0].Color, m.Shapes[0].Scale, m.Shapes[1].From})
}

func TestFilesAsSaved(t *testing.T) {
	clean := `<robot><link name="base"/>` + slider("a", 1, "") + `</robot>`
	want, _, err := urdf.Parse("r.urdf", []byte(clean), urdf.Options{})
	require.NoError(t, err)
	declared, wide := `<?xml version="1.0" encoding="UTF-16"?><!-- a -- b -->`+strings.ReplaceAll(clean, "\n", "\r\n"), []byte{0xff, 0xfe}
	for _, c := range []byte(declared) {
		wide = append(wide, c, 0)
	}
	for _, data := range [][]byte{[]byte("\ufeff" + declared), wide} {
		got, _, err := urdf.Parse("r.urdf", data, urdf.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

var bad = map[string]string{
	"":                        "no XML element",
	"<robot>\n<link></robot>": "r.urdf:2: this is not well-formed XML",
	"<sdf/>":                  "starts with <robot>",
	"<robot/>":                "there is no <link>",
	`<robot><xacro:include filename="a"/></robot>`:                                                            "expand it first",
	`<robot><link name="a"><inertial><mass value="${m}"/></inertial></link></robot>`:                          "expand it first",
	`<robot><link name="a"><inertial><mass value="1,5"/></inertial></link></robot>`:                           "write decimal points",
	`<robot><link name="a"><inertial><mass value="nan"/></inertial></link></robot>`:                           "not a number",
	`<robot><link name="a"><inertial><mass value="-1"/></inertial></link></robot>`:                            "must not be negative",
	"<robot><link name='a'/><!--\n-->\n<link name='a'/></robot>":                                              `r.urdf:3: link "a": the name is repeated`,
	`<robot><link name="a"/><link name="b"/></robot>`:                                                         `"a" is the root already`,
	`<robot><link name="bsae"/>` + slider("a", 1, "") + `</robot>`:                                            `r.urdf:2: <parent>: unknown link "base" (did you mean "bsae"?)`,
	`<robot><link name="a"/><joint name="j" type="fixed"><parent link="a"/><child link="a"/></joint></robot>`: "form a loop",
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, message := range bad {
		_, _, err := urdf.Parse("r.urdf", []byte(text), urdf.Options{})
		assert.ErrorContains(t, err, message)
	}
	_, _, err := urdf.Parse("r.urdf", []byte(strings.Repeat("<a>", 6000)), urdf.Options{})
	assert.ErrorContains(t, err, "nested deeper than the limit")
}

// Whatever is imported can be written and read back.
func FuzzParse(f *testing.F) {
	f.Add(`<robot><link name="base"><visual><origin rpy="1 2 3"/><geometry><box size="1 2 3"/></geometry></visual></link>` +
		slider("a", 1, `<limit lower="1" upper="2" effort="3"/>`) + slider("b", 2, `<mimic joint="a" offset="1"/>`) + `</robot>`)
	f.Fuzz(func(t *testing.T, text string) {
		if m, _, err := urdf.Parse("r.urdf", []byte(text), urdf.Options{}); err == nil {
			file, err := yaml.Format(m)
			require.NoError(t, err)
			_, err = yaml.Parse("r.yaml", file)
			require.NoError(t, err)
		}
	})
}

func TestTheWorldNeedNotBeDeclared(t *testing.T) {
	text := `<robot name="r">` + strings.ReplaceAll(slider("a", 1, "")+slider("b", 2, ""), `"base"`, `"world"`) + `</robot>`
	m, _, err := urdf.Parse("r.urdf", []byte(text), urdf.Options{Ideal: true})
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{-g * 0.01 / 2, -g * 0.01 / 2}, robottest.Values(t, m, 0.1, "a.travel", "b.travel"), exact)
}

func ExampleParse() {
	m, _, err := urdf.Parse("arm.urdf", []byte(`
		<robot name="arm">
		  <link name="world"/>
		  <link name="upper-arm"><inertial><origin xyz="0.5 0 0"/><mass value="2"/></inertial></link>
		  <joint name="shoulder-lift" type="continuous">
		    <parent link="world"/><child link="upper-arm"/><origin xyz="0 0 1"/><axis xyz="0 1 0"/>
		  </joint>
		</robot>`), urdf.Options{Ideal: true})
	if err != nil {
		panic(err)
	}
	text, _ := yaml.Format(m)
	fmt.Print(string(text))
	// Output:
	// format: 1
	// name: arm
	// gravity: [0, 0, -9.81]
	// bodies:
	//   upper_arm: {mass: 2, center: [0.5, 0, 1]}
	// joints:
	//   shoulder_lift: {type: revolute, bodies: [ground, upper_arm], at: [0, 0, 1], axis: [0, 1, 0]}
	// outputs:
	//   shoulder-lift: shoulder_lift.angle
}
