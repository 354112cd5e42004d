package server

import "sync"

// pool shares a limited amount among tokens. None may hold more than it leaves
// free, so one alone gets half, and there is always room for one that holds little.
type pool struct {
	size int64

	lock  sync.Mutex
	taken int64
	held  map[string]int64
}

func newPool(size int64) *pool { return &pool{size: size, held: map[string]int64{}} }

// take reports whether a token got the amount, which it then gives back.
func (p *pool) take(token string, amount int64) bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.held[token]+amount > p.size-p.taken-amount {
		return false
	}
	p.held[token] += amount
	p.taken += amount
	return true
}

func (p *pool) giveBack(token string, amount int64) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.taken -= amount
	if p.held[token] -= amount; p.held[token] == 0 {
		delete(p.held, token)
	}
}

func (p *pool) inUse() int64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.taken
}
