package main

import (
	"github.com/spf13/cobra"

	"mbs/codegen/fmu"
)

func newFMUCommand() *cobra.Command {
	var (
		out         fileName
		sourcesOnly bool
	)
	version := oneOf("2", "3")
	cmd := &cobra.Command{
		Use:     "fmu MODEL --out FILE.fmu",
		Short:   "Export a model as a Co-Simulation FMU",
		Example: "  mbs fmu testdata/motor-pendulum.yaml --out pendulum.fmu --fmi 3",
		Args:    oneModel,
	}
	cmd.Flags().VarP(&out, "out", "o", "file to write")
	cmd.Flags().Var(&version, "fmi", "version of the standard: 2 or 3 (default 2)")
	cmd.Flags().BoolVar(&sourcesOnly, "sources-only", false, "leave out the binary")
	name, flags := addNameFlag(cmd), addModelFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if out == "" {
			return usagef("name the FMU with --out")
		}
		loaded, err := loadModel(cmd, args[0], flags)
		if err != nil {
			return err
		}
		options := fmu.Options{Version: 2, Name: string(*name)}
		if version.value == "3" {
			options.Version = 3
		}
		if !sourcesOnly {
			if options.Compiler = fmu.FindCompiler(); options.Compiler == nil {
				remark(cmd, "warning: no C compiler was found, so the FMU has sources but no binary; install gcc, or set CC")
			}
		}
		file, err := loaded.createOutput(cmd, out)
		if err != nil {
			return err
		}
		defer file.Discard()
		if err := fmu.Write(file, loaded.system, options); err != nil {
			return err
		}
		return file.Commit()
	}
	return cmd
}
