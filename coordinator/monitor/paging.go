package monitor

import (
	"maps"
	"net/url"
	"strconv"
)

// An address is the page's query, which holds all that a reader has chosen.
type address url.Values

func (a address) Get(key string) string { return url.Values(a).Get(key) }

// With returns a link to this address with pairs of keys and values changed. An empty value takes its key out.
func (a address) With(pairs ...string) string {
	changed := url.Values{}
	maps.Copy(changed, a)
	for i := 0; i < len(pairs); i += 2 {
		changed.Set(pairs[i], pairs[i+1])
		if pairs[i+1] == "" {
			changed.Del(pairs[i])
		}
	}
	return "?" + changed.Encode()
}

// An excerpt is one page of a list.
type excerpt[T any] struct {
	Shown              []T
	Name               string // of the list, and of its page's number in the address
	First, Last, Total int    // counted from 1
	Previous, Next     string // links, or empty at either end
}

// excerptOf takes the page that the address names, or the nearest that the list still has.
func excerptOf[T any](all []T, size int, a address, name string) excerpt[T] {
	asked, _ := strconv.Atoi(a.Get(name)) // the first, unless a number is given
	pages := (len(all) + size - 1) / size
	page := max(1, min(asked, pages))
	start, end := (page-1)*size, min(page*size, len(all))
	e := excerpt[T]{Shown: all[start:end], Name: name, First: start + 1, Last: end, Total: len(all)}
	if page > 1 {
		e.Previous = a.With(name, strconv.Itoa(page-1))
	}
	if page < pages {
		e.Next = a.With(name, strconv.Itoa(page+1))
	}
	return e
}
