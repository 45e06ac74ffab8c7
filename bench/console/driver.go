//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"text/tabwriter"

	"shadercache/internal/check"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// An overhead is one shader's instructions: the guest's, then the driver's for each way to translate.
type overhead struct {
	name  string
	guest float64
	host  [len(ways)]float64
}

var ways = [...]struct {
	name, profile                  string
	withConstants, withDescriptors bool
}{
	{"general", contract.DefaultProfile, false, false},
	{"specialised", contract.DefaultProfile, true, false},
	{"with descriptors known, and robust", "vulkan1.3-robust", true, true},
}

// specialised is the way in which the reference client draws.
const specialised = 1

// errLeftOut is for a shader that needs what the driver lacks.
var errLeftOut = errors.New("left out")

func measure(runner *check.Runner, s *shader) (overhead, error) {
	o := overhead{name: s.name, guest: float64(count(&s.Shader))}
	for i, way := range ways {
		source := s.Shader
		if way.withDescriptors && s.learned == nil {
			continue
		} else if way.withDescriptors {
			source.State = s.learned
		}
		profile, _ := contract.BuiltinProfile(way.profile)
		profile.Features = profile.Features.Without(contract.ShaderMaximalReconvergence) // which Debian 12's RADV lacks
		translated, err := new(translator.Translator).Translate(&source, &profile)
		if refusal, ok := errors.AsType[*contract.Refusal](err); ok && refusal.Kind == contract.Unsupported {
			return o, fmt.Errorf("%s is %w: %w", s.name, errLeftOut, err)
		} else if err != nil {
			return o, fmt.Errorf("%s: %w", s.name, err)
		}
		options := check.CompileOptions{Statistics: true, Robust: way.withConstants, Color: s.target}
		if way.withConstants {
			if options.Constants, err = s.constants(&translated.Reflection); err != nil {
				return o, fmt.Errorf("%s: %w", s.name, err)
			}
		}
		result := runner.Compile(s.name, check.Module{SPIRV: translated.SPIRV, Reflection: translated.Reflection}, options)
		if result.Verdict == check.Skip {
			return o, fmt.Errorf("%s is %w: %w", s.name, errLeftOut, result.Err)
		}
		if o.host[i] = result.Statistics["Instructions"]; o.host[i] == 0 {
			return o, fmt.Errorf("%s: no statistics: %+v", s.name, result)
		}
	}
	return o, nil
}

// compareWithGuest prints how many instructions the driver makes for each of the guest's.
func compareWithGuest(sets []*set, worst int) error {
	var runner check.Runner
	defer runner.Close()
	var all []overhead
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprint(out, "set\tshaders\tguest instructions")
	for _, way := range ways {
		fmt.Fprint(out, "\t", way.name)
	}
	for _, s := range sets {
		first := len(all)
		for i := range s.shaders {
			switch o, err := measure(&runner, &s.shaders[i]); {
			case errors.Is(err, errLeftOut):
				fmt.Fprintln(os.Stderr, err)
			case err != nil:
				return err
			default:
				all = append(all, o)
			}
		}
		printRatios(out, s.name, all[first:])
	}
	slices.SortStableFunc(all, func(a, b overhead) int { return cmp.Compare(b.host[specialised]/b.guest, a.host[specialised]/a.guest) })
	for i := range min(worst, len(all)) {
		printRatios(out, "  "+all[i].name, all[i:i+1])
	}
	device, err := runner.DeviceName()
	if err != nil {
		return err
	}
	fmt.Printf("instructions on %s for each of the guest's: geometric means, then the %d worst\n", device, min(worst, len(all)))
	fmt.Fprintln(out)
	return out.Flush()
}

func printRatios(out *tabwriter.Writer, name string, list []overhead) {
	var guest float64
	var logs [len(ways)]float64
	for _, o := range list {
		guest += o.guest
		for i, host := range o.host {
			logs[i] += math.Log(host / o.guest)
		}
	}
	fmt.Fprintf(out, "\n%s\t%d\t%.0f", name, len(list), guest)
	for _, sum := range logs {
		if math.IsInf(sum, -1) {
			fmt.Fprint(out, "\t-")
		} else {
			fmt.Fprintf(out, "\t%.2f×", math.Exp(sum/float64(len(list))))
		}
	}
}
