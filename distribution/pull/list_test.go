package pull

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"shadercache/distribution"
	"shadercache/distribution/publish"
	"shadercache/storage/blob"
)

// An overtakenStore lets another publisher do all its work just before a list is written.
type overtakenStore struct {
	blob.Store
	overtake func()
}

func (s *overtakenStore) Put(ctx context.Context, key string, data []byte) error {
	if overtake := s.overtake; overtake != nil && strings.HasPrefix(key, distribution.ListKey("")) {
		s.overtake = nil
		overtake()
	}
	return s.Store.Put(ctx, key, data)
}

func TestTheSlowerOfTwoPublishersListsBothGames(t *testing.T) {
	s := newSite(t, 3)
	s.publish()
	_, err := s.Renew(t.Context(), publish.ListOptions{})
	must(t, err)
	publishAs := func(p publish.Publisher, name string) {
		s.info.Game = name
		_, err := p.Publish(t.Context(), name, nil, s.open(s.export()))
		must(t, err)
		_, err = p.Renew(t.Context(), publish.ListOptions{})
		must(t, err)
	}
	publishAs(publish.Publisher{Store: s.Store, Key: newKey(2)}, "by another key")
	slower := publish.Publisher{Key: s.Key, Store: &overtakenStore{s.Store, func() { publishAs(s.Publisher, "quick") }}}
	publishAs(slower, "slow")

	catalog := s.source.Catalog(t.Context(), s.request.Trust)
	must(t, catalog.Err)
	var names []string
	for _, g := range catalog.List.Games {
		names = append(names, g.Game)
	}
	if got, want := fmt.Sprint(names), fmt.Sprint([]string{game, "quick", "slow"}); got != want {
		t.Errorf("the list has %s, want %s", got, want)
	}
	if page := string(readFile(t, s.root+"/index.html")); !strings.Contains(page, "quick") {
		t.Errorf("the page is\n%s", page)
	}
}
