package codegen_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/codegen"
	"mbs/model/yaml"
)

func ExampleGenerate() {
	m, err := yaml.Load("../testdata/double-four-bar.yaml")
	if err != nil {
		log.Fatal(err)
	}
	system, err := mbs.Compile(m, mbs.Options{Step: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	files, err := codegen.Generate(system, codegen.Options{Language: codegen.C, Name: "fourbar", Main: &codegen.Main{Duration: 10}})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files { // or files.Write(directory)
		fmt.Println(file.Name)
	}
	// Output:
	// fourbar.h
	// fourbar.c
	// main.c
}
