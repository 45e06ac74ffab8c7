package cfg

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func graphOf(successors ...[]Node) *Graph {
	g := new(Graph)
	for _, list := range successors {
		g.Add(list...)
	}
	return g
}

func text(steps []Step) string {
	names := [...]string{If: "if", Else: "else", EndIf: "fi", Switch: "switch", Case: "case", EndSwitch: "end", Loop: "loop",
		EndLoop: "pool", Block: "{", EndBlock: "}", Break: "break", Continue: "continue", SetLabel: "label", Dispatch: "dispatch"}
	var words []string
	for _, step := range steps {
		if step.Kind == Code {
			words = append(words, string(rune('0'+step.Node)))
		} else if step.Kind != Skip {
			words = append(words, names[step.Kind])
		}
	}
	return strings.Join(words, " ")
}

func TestShapes(t *testing.T) {
	for want, g := range map[string]*Graph{
		"0 if 1 fi 2":                       graphOf([]Node{2, 1}, []Node{2}, nil),
		"0 if 1 else 2 fi 3":                graphOf([]Node{1, 2}, []Node{3}, []Node{3}, nil),
		"0 loop 1 if break fi pool 2":       graphOf([]Node{1}, []Node{1, 2}, nil),
		"0 if 1 fi 2 3":                     graphOf([]Node{1, 2}, nil, []Node{3}, nil),
		"0 loop 1 if break fi 2 pool 3":     graphOf([]Node{1}, []Node{3, 2}, []Node{1}, nil),
		"{ 0 if 1 if break fi fi 2 } 3":     graphOf([]Node{1, 2}, []Node{3, 2}, []Node{3}, nil),
		"0 switch case 1 case 2 case end 3": graphOf([]Node{1, 2, 3}, []Node{3}, []Node{3}, nil),
	} {
		steps, err := new(Structurizer).Run(g)
		if got := text(steps); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

// walk follows the steps, and checks each Code against where the graph says to go.
func walk(t *testing.T, g *Graph, steps []Step, rng *rand.Rand) {
	partner := make([]int, len(steps)) // an opener's or a divider's next marker; an EndLoop's Loop
	var open []int
	for i, step := range steps {
		switch step.Kind {
		case If, Switch, Dispatch, Loop, Block:
			open = append(open, i)
		case Else, Case:
			partner[open[len(open)-1]], open[len(open)-1] = i, i
		case EndIf, EndSwitch, EndLoop, EndBlock:
			partner[open[len(open)-1]], partner[i], open = i, open[len(open)-1], open[:len(open)-1]
		}
	}
	want, choice, label := Node(0), 0, -1
	for at, budget := 0, 2000; budget > 0; at, budget = at+1, budget-1 {
		if at == len(steps) {
			t.Fatalf("%v: ran off the end of %s", g, text(steps))
		}
		switch step := steps[at]; step.Kind {
		case Code:
			next := g.Successors(want)
			if step.Node != want {
				t.Fatalf("%v: reached %d for %d in %s", g, step.Node, want, text(steps))
			} else if len(next) == 0 {
				return
			}
			choice, label = rng.IntN(len(next)), -1
			want = next[choice]
		case If:
			if int(step.Arg) != choice {
				at = partner[at]
			}
		case Switch, Dispatch:
			if step.Kind == Dispatch {
				choice = label
			}
			for at = partner[at]; int(steps[at].Arg) != choice; {
				at = partner[at]
			}
		case Else, Case:
			for steps[at].Kind == step.Kind {
				at = partner[at]
			}
		case EndLoop:
			at = partner[at]
		case Break:
			at = partner[step.Arg]
		case Continue:
			at = int(step.Arg)
		case SetLabel:
			label = int(step.Arg)
		}
	}
}

func TestRandomGraphsKeepTheirPaths(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var s Structurizer
	dispatches := 0
	for range 5000 {
		g, n := new(Graph), 2+rng.IntN(24)
		for i := range n {
			next := make([]Node, []int{0, 1, 1, 2, 2, 2, 2, 2, 2, 4}[rng.IntN(10)])
			for j := range next {
				if next[j] = Node(min(n-1, i+1+rng.IntN(4))); rng.IntN(5) == 0 {
					next[j] = Node(rng.IntN(n))
				}
			}
			g.Add(next...)
		}
		steps, err := s.Run(g)
		if err != nil {
			t.Fatal(g, err)
		}
		seen := make([]bool, n)
		for _, step := range steps {
			if step.Kind == Code {
				if seen[step.Node] {
					t.Fatalf("%v: node %d was copied", g, step.Node)
				}
				seen[step.Node] = true
			}
		}
		if slices.ContainsFunc(steps, func(step Step) bool { return step.Kind == Dispatch }) {
			dispatches++
		}
		for range 8 {
			walk(t, g, steps, rng)
		}
	}
	if dispatches < 500 {
		t.Errorf("only %d graphs were irreducible", dispatches)
	}
}

func TestLongChainsStayShallow(t *testing.T) {
	const n = 50000
	exits, nest := new(Graph), new(Graph)
	for i := range Node(n) {
		exits.Add(n, i+1)
		if i < n/2 {
			nest.Add(i + 1)
		} else {
			nest.Add(n-1-i, i+1)
		}
	}
	exits.Add()
	nest.Add()
	var s Structurizer
	steps, err := s.Run(exits)
	if err != nil {
		t.Fatal(err)
	}
	walk(t, exits, steps, rand.New(rand.NewPCG(1, 2)))
	if _, err := s.Run(nest); !errors.Is(err, ErrTooComplex) {
		t.Errorf("25,000 nested loops: %v", err)
	}
}
