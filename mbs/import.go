package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mbs/internal/robot"
	"mbs/internal/textfile"
	"mbs/model"
	"mbs/model/mjcf"
	"mbs/model/urdf"
	"mbs/model/yaml"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Turn a URDF or MJCF robot into a model file",
		Args:  oneModel,
	}
	var out fileName
	var flags robotFlags
	cmd.Flags().VarP(&out, "out", "o", "model file to write (default: standard output)")
	flags.add(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := flags.read(cmd, args[0])
		if err != nil {
			return err
		}
		file, err := (&loadedModel{path: args[0], model: m}).createOutput(cmd, out)
		if err != nil {
			return err
		}
		defer file.Discard()
		if m.Position = ""; !out.isStandardOutput() {
			m.Position = string(out)
		}
		text, err := yaml.Format(m)
		if err != nil {
			return err
		}
		if _, err := file.Write(text); err != nil {
			return err
		}
		return file.Commit()
	}
	return cmd
}

// robotFlags say how to import a robot file.
type robotFlags struct{ ideal, floating bool }

func (f *robotFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.ideal, "ideal", false, "URDF and MJCF: drop limits, dry friction, contact and actuators")
	cmd.Flags().BoolVar(&f.floating, "floating", false, "URDF: leave the base free")
}

func isRobotFile(path string) bool {
	return slices.Contains([]string{".urdf", ".xml", ".mjcf", ".xacro"}, strings.ToLower(filepath.Ext(path)))
}

// read imports a file in the format that its root element says. Warnings go to standard error.
func (f *robotFlags) read(cmd *cobra.Command, path string) (m *model.Model, err error) {
	data, err := textfile.Read(path, robot.MaxSize)
	if err != nil {
		return nil, err
	}
	root, err := new(robot.Parser).Parse(path, data)
	if err != nil {
		return nil, err
	}
	var warnings []string
	switch {
	case root.Tag == "robot":
		m, warnings, err = urdf.Parse(path, data, urdf.Options{Ideal: f.ideal, Floating: f.floating})
	case root.Tag != "mujoco":
		err = errors.New(root.Position + ": this is neither URDF, which starts with <robot>, nor MJCF, which starts with <mujoco>")
	default:
		if m, warnings, err = mjcf.Parse(path, data, mjcf.Options{Ideal: f.ideal}); f.floating {
			warnings = append(warnings, "--floating has no effect on MJCF, where a <freejoint> frees a body")
		}
	}
	for _, warning := range warnings {
		remark(cmd, "warning: %s", warning)
	}
	return m, err
}
