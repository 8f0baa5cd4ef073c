package main

import (
	"github.com/spf13/cobra"

	"mbs/codegen/mex"
	"mbs/internal/source"
)

func newMEXCommand() *cobra.Command {
	var out fileName
	cmd := &cobra.Command{
		Use:     "mex MODEL --out DIR",
		Short:   "Write a model as C with a MEX gateway and a Simulink S-function",
		Example: "  mbs mex testdata/motor-pendulum.yaml --out arm --name arm",
		Args:    oneModel,
	}
	cmd.Flags().VarP(directoryName{&out}, "out", "o", "directory to write to")
	name, flags := addNameFlag(cmd), addModelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if out.isStandardOutput() {
			return usagef("name a directory with --out")
		}
		loaded, err := loadModel(cmd, args[0], flags)
		if err != nil {
			return err
		}
		files, err := mex.Generate(loaded.system, string(*name))
		if err != nil {
			return err
		}
		return files.Write(string(out))
	}
	return cmd
}

// identifier is the name of generated code.
type identifier string

func addNameFlag(cmd *cobra.Command) *identifier {
	name := new(identifier)
	cmd.Flags().Var(name, "name", "name of the files, the package and the prefix in C (default: the model's name and _model)")
	return name
}

func (i *identifier) String() string { return string(*i) }
func (*identifier) Type() string     { return "IDENTIFIER" }

func (i *identifier) Set(text string) error {
	*i = identifier(text)
	return source.CheckPrefix(text)
}
