package pull

import (
	"os"
	"path/filepath"

	"shadercache/distribution"
	"shadercache/internal/notebook"
	"shadercache/translator/contract"
)

// A Subscription is a pull that has worked, and can be repeated.
type Subscription struct {
	Location string `json:"location"`
	Game     string `json:"game,omitempty"` // none for all of the site's
	Out      string `json:"out"`
	Profile  string `json:"profile,omitempty"`
	Contract uint32 `json:"contract,omitempty"`
	// Publisher is the fingerprint of the key, for all of a site's games.
	Publisher string `json:"publisher,omitempty"`
	// TokenHash tells whether a token is the one that this site was given, so that no other site's reaches it.
	TokenHash contract.ID `json:"token_hash,omitzero"`
}

// Key lets a file have one subscription, and a folder one for each publisher. Thus a mirror takes the
// place of the site that it copies, and of no other.
func (s Subscription) Key() string { return s.String() }

// String names the path and, for a folder, whose games go there.
func (s Subscription) String() string {
	if s.Publisher == "" {
		return s.Out
	}
	return s.Out + " (key " + s.Publisher + ")"
}

// Subscriptions returns those of a data folder.
func Subscriptions(dataDir string) notebook.Book[Subscription] {
	return notebook.In[Subscription](dataDir, "pulled")
}

// Subscription returns what repeats a request from any working folder.
func (s *Source) Subscription(r *Request) Subscription {
	out, err := filepath.Abs(r.Out)
	if err != nil {
		out = r.Out
	}
	location := s.base.String()
	if s.base.Scheme == "file" {
		location = s.name
	}
	subscription := Subscription{Location: location, Game: r.Game, Out: out, Profile: r.Profile, Contract: r.Contract, TokenHash: s.tokenHash()}
	if r.Game == "" {
		subscription.Publisher = distribution.Fingerprint(r.Trust)
	}
	return subscription
}

func (s *Source) tokenHash() contract.ID {
	if s.Token == "" {
		return contract.ID{}
	}
	return contract.Sum([]byte(s.name + "\n" + s.Token))
}

// Resume drops the source's token, unless the subscription was made with it.
func (s *Source) Resume(subscription Subscription) {
	if s.tokenHash() != subscription.TokenHash {
		s.Token = ""
	}
}

// IsAbandoned reports whether the player has deleted what was pulled.
func (s Subscription) IsAbandoned() bool {
	_, err := os.Stat(s.Out)
	return os.IsNotExist(err)
}
