package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/robot/robottest"
	"mbs/internal/testkit"
)

const liftURDF = `<robot><link name="base"/>
<link name="cab"><inertial><mass value="2"/><inertia ixx="1" iyy="1" izz="3"/></inertial>
<visual><geometry><mesh filename="cube.obj"/></geometry></visual></link>
<joint name="lift-1" type="prismatic"><parent link="base"/><child link="cab"/><axis xyz="0 0 1"/><limit lower="0" upper="1"/></joint></robot>`

func TestImportedFileRunsAsTheRobotDoes(t *testing.T) {
	folder := robottest.Folder(t, map[string]string{
		"in/lift.URDF": liftURDF, "in/urdf.xml": liftURDF, "in/cube.obj": robottest.Cube,
		"in/lift.xml": `<mujoco><worldbody><body><joint name="lift-1" type="slide" range="0 1"/><geom size="1"/></body></worldbody></mujoco>`,
	})
	for _, name := range []string{"lift.URDF", "urdf.xml", "lift.xml"} {
		robot, out := filepath.Join(folder, "in", name), filepath.Join(folder, "lift.yaml")
		succeed(t, "import", robot, "--ideal", "-o", out)
		direct := succeed(t, "run", robot, "--ideal", "--duration", "0.1", "--sample", "0.1")
		assert.Equal(t, direct.stdout, succeed(t, "run", out, "--duration", "0.1", "--sample", "0.1").stdout)
		header, rows := testkit.ParseCSV(t, []byte(direct.stdout))
		require.Equal(t, []string{"t", "lift-1"}, header)
		assert.InDelta(t, -9.81*0.01/2, rows[1][1], 1e-9)
		if name != "lift.xml" {
			assert.Equal(t, 1, strings.Count(direct.stderr, "no real body"))
		}
	}
}

func TestImportRefuses(t *testing.T) {
	robot := tempFile(t, "lift.urdf", liftURDF)
	assert.Equal(t, badUsage, call(t, "import", robot, "--out", robot).status)
	assert.Equal(t, liftURDF, readFile(t, robot))
	assert.Equal(t, badUsage, call(t, "check", testkit.Path("testdata", "pendulum.yaml"), "--ideal").status)
	assert.Contains(t, call(t, "run", tempFile(t, "world.xml", "<sdf/>")).stderr, "world.xml:1: this is neither URDF")
}
