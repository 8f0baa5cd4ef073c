package coords_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/coords"
	"mbs/model"
)

// A pinned rod needs the x and y of its free end, and one constraint to keep its
// length. Mixed coordinates add the joint's angle, and a constraint to define it.
func Example() {
	m := model.New("arm")
	m.Body("arm", model.Rod("1", model.Vec(0, 0), model.Vec(1, 0)))
	m.Joint("pivot", model.Pin(model.Ground, "arm", model.Vec(0, 0)))
	for _, choice := range []coords.Coordinates{coords.Natural{}, coords.Mixed{}} {
		system, err := mbs.Compile(m, mbs.Options{Coordinates: choice})
		if err != nil {
			log.Fatal(err)
		}
		size := system.Summary()
		fmt.Printf("%s: %d variables, %d constraints\n", choice.Name(), size.Variables, size.Constraints)
	}
	// Output:
	// natural: 2 variables, 1 constraints
	// mixed: 3 variables, 2 constraints
}
