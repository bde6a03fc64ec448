package shop

import "testing"

func TestAdd(t *testing.T) {
	s := Shop{}
	if s.Add(2); s.total != 2 {
		t.Fail()
	}
}

func TestUndo(t *testing.T) {
	s := Shop{}
	if s.Undo(); s.undone != 1 {
		t.Fail()
	}
}

func TestPanics(t *testing.T) { panic("this ends the process") }

func TestClear(t *testing.T) {
	t.Run("when full", func(t *testing.T) {
		s := Shop{total: 1}
		if s.Clear(); s.total != 0 {
			t.Fail()
		}
	})
}
