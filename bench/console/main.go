//go:build unix

// Command console compares the PS4 and PS5 front ends with the DXBC one by the time for
// each guest instruction, and shows how that time changes with a shader's size. With
// -driver it compares what a Vulkan driver makes of their modules with the guest's code, and with
// -guesses it checks the state that they guess.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"text/tabwriter"

	"shadercache/bench"
	"shadercache/translator"
	"shadercache/translator/contract"
)

func main() {
	rounds := flag.Int("rounds", 21, "times to translate each set")
	cpuProfile := flag.String("cpuprofile", "", "write a profile to this file")
	driver := flag.Bool("driver", false, "count the driver's instructions instead of timing")
	recompile := flag.Bool("recompile", false, "also take the DXBC set as the machine code that RADV makes of it")
	guesses := flag.Bool("guesses", false, "check the guessed state against the corpus's registers instead of timing")
	worst := flag.Int("worst", 5, "with -driver, how many single shaders to list")
	only := flag.String("only", "", "take only the shaders whose names match this expression")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || *rounds < 1 {
		log.Fatal("usage: console [-rounds N] [-cpuprofile FILE] [-recompile] [-guesses] [-driver [-worst N]] [-only REGEXP] TEST_DATA_DIR")
	}
	if *guesses {
		if err := printGuesses(flag.Arg(0)); err != nil {
			log.Fatal(err)
		}
		return
	}
	runtime.GOMAXPROCS(1)
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	sets, err := loadSets(flag.Arg(0), wanted, !*driver, *recompile)
	if err == nil && *driver {
		err = compareWithGuest(sets, *worst)
	} else if err == nil {
		err = compareTimes(sets, *rounds, *cpuProfile)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A set is shaders that are timed together, with a translator of their own.
type set struct {
	name         string
	shaders      []shader
	instructions int

	translator translator.Translator
	times      []float64 // by round, in nanoseconds for each instruction
	bytes      int
}

// leastInstructions makes a round long enough to time.
const leastInstructions = 50_000

func (s *set) round() error {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	passes, start := max(1, leastInstructions/s.instructions), bench.CPUTime()
	for range passes {
		s.bytes = 0
		for i := range s.shaders {
			result, err := s.translator.Translate(&s.shaders[i].Shader, &profile)
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			s.bytes += len(result.SPIRV)
		}
	}
	s.times = append(s.times, float64(bench.CPUTime()-start)/float64(passes*s.instructions))
	return nil
}

// rateAgainst compares round by round, since a shared machine's speed drifts.
func (s *set) rateAgainst(peer *set) float64 {
	rates := make([]float64, len(s.times))
	for i := range rates {
		rates[i] = peer.times[i] / s.times[i]
	}
	return bench.Median(rates)
}

func compareTimes(sets []*set, rounds int, cpuProfile string) error {
	if cpuProfile != "" {
		file, err := os.Create(cpuProfile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	// Taking turns lets a busy machine slow all of them alike.
	for range rounds {
		for _, s := range sets {
			if err := s.round(); err != nil {
				return err
			}
		}
	}
	fmt.Printf("median CPU time of %d rounds on one core\n", rounds)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "set\tshaders\tinstructions\tns each\trate against the first\tSPIR-V bytes each")
	for _, s := range sets {
		fmt.Fprintf(out, "%s\t%d\t%d\t%.0f\t%.2f×\t%d\n", s.name, len(s.shaders), s.instructions,
			bench.Median(s.times), s.rateAgainst(sets[0]), s.bytes/s.instructions)
	}
	return out.Flush()
}
