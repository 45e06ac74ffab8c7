package pull

import (
	"os"
	"path/filepath"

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
	// TokenHash tells whether a token is the one that this site was given, so that no other site's reaches it.
	TokenHash contract.ID `json:"token_hash,omitzero"`
}

// Key lets one path have one subscription.
func (s Subscription) Key() string { return s.Out }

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
	return Subscription{location, r.Game, out, r.Profile, r.Contract, s.tokenHash()}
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
