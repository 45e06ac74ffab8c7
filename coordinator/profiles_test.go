package coordinator_test

import (
	"slices"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

func profileLike(base, name string) []contract.Profile {
	p, _ := contract.BuiltinProfile(base)
	p.Name = name
	return []contract.Profile{p}
}

func TestProfilesAreTheHosts(t *testing.T) {
	c := newCluster(t, time.Second)
	c.config.Profiles = profileLike("vulkan1.1", "served")
	volunteer := c.requireTokens()
	c.startWorker(workerOptions{})
	codes, hosts := []string{"a"}, profileLike("vulkan1.3-robust", "hosts")
	first, err := c.submitAs(c.Client, "g", codes, wire.Targets{Profiles: []string{"hosts", "served"}, Defined: hosts})
	must(t, err)
	c.await(first)

	for _, s := range []struct {
		what, game      string
		profiles, built []string
		defined         []contract.Profile
	}{
		{"redefines the game's", "g", []string{"hosts"}, nil, profileLike("vulkan1.3", "hosts")},
		{"redefines the coordinator's", "new", []string{"served"}, nil, profileLike("vulkan1.3", "served")},
		{"adds its own", "g", []string{"mine"}, nil, profileLike("vulkan1.3", "mine")},
		{"starts a game with its own", "new", []string{"mine"}, nil, profileLike("vulkan1.3", "mine")},
		{"adds a built-in one", "g", []string{"vulkan1.3"}, nil, nil},
		{"names none", "g", nil, []string{"hosts", "served"}, profileLike("vulkan1.3", "hosts")},
		{"has a copy of the host's", "g", []string{"hosts"}, []string{"hosts"}, hosts},
		{"starts a game with the host's", "new", []string{"hosts", "vulkan1.1"}, []string{"hosts", "vulkan1.1"}, nil},
	} {
		job, err := c.submitAs(volunteer, s.game, codes, wire.Targets{Profiles: s.profiles, Defined: s.defined})
		if s.built == nil {
			if codeOf(err) != wire.Forbidden {
				t.Errorf("a submitter that %s gets %v", s.what, err)
			}
			continue
		}
		must(t, err)
		job = c.await(job)
		var built []string
		for _, p := range job.Profiles {
			built = append(built, p.Profile)
		}
		// Anything translated would have had other options than the host's.
		if !slices.Equal(built, s.built) || job.Translated > 0 {
			t.Errorf("a submitter that %s builds %+v", s.what, job.Profiles)
		}
	}
}

func TestAGameWithManyProfilesCanBeRebuilt(t *testing.T) {
	c := newCluster(t, time.Second)
	for _, names := range [][]string{shaders("a", 32), {"b"}} {
		targets := wire.Targets{Profiles: names}
		for _, name := range names {
			targets.Defined = append(targets.Defined, profileLike("vulkan1.3", name)...)
		}
		_, err := c.submitAs(c.Client, "g", []string{"a"}, targets)
		must(t, err)
	}
	if jobs, err := c.Rebuild(t.Context(), wire.Rebuild{}); err != nil || len(jobs[0].Profiles) != 33 {
		t.Errorf("rebuild: %v, %v", jobs, err)
	}
}
