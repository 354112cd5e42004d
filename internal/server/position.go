package server

import (
	"encoding/binary"

	"github.com/autogate/autogate/history"
)

// position is how far a conversation has been read.
type position struct {
	marks marks
	// rewound means that the messages last read stop short of the person's latest.
	rewound bool
	// heard holds the person's messages in the order in which they were first read.
	heard []saying
}

// marks are digests of all the messages last read, of the last two, and of those up to the person's latest.
type marks struct{ all, lastTwo, said uint64 }

// saying is digests of a message of the person's and, unless 0, of the agent's step before it.
type saying struct{ words, after uint32 }

// wordsOf is the set of the words among sayings.
func wordsOf(heard []saying) map[uint32]bool {
	words := make(map[uint32]bool, len(heard))
	for _, said := range heard {
		words[said.words] = true
	}
	return words
}

const (
	positionHeader = 3*8 + 1
	sayingSize     = 8
)

func (p position) cursor() history.Cursor {
	order := binary.LittleEndian
	data, _ := binary.Append(nil, order, []uint64{p.marks.all, p.marks.lastTwo, p.marks.said})
	data, _ = binary.Append(data, order, p.rewound)
	for _, said := range p.heard {
		data = order.AppendUint32(order.AppendUint32(data, said.words), said.after)
	}
	return history.Cursor(data)
}

func positionOf(cursor history.Cursor) (p position) {
	if len(cursor) < positionHeader {
		return p
	}
	order, data := binary.LittleEndian, []byte(cursor)
	p.marks = marks{order.Uint64(data), order.Uint64(data[8:]), order.Uint64(data[16:])}
	p.rewound = data[positionHeader-1] != 0
	for data = data[positionHeader:]; len(data) >= sayingSize; data = data[sayingSize:] {
		p.heard = append(p.heard, saying{order.Uint32(data), order.Uint32(data[4:])})
	}
	return p
}
