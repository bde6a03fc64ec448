package shop

type Shop struct{ total, undone int }

func (s *Shop) Add(price int) {
	s.total += price
}

func (s *Shop) Undo() {
	s.undone++
}

func (s *Shop) Clear() {
	s.total = 0
}
