package sum

import "testing"

func TestSum(t *testing.T) {
	other := 1
	if other != 1 {
		t.Fatal("other")
	}
	sum := 1      // stays
	sum += 2      // stays
	if sum != 4 { // stays
		t.Errorf("got %d, want 4", sum) // stays
	}
	if other != 2 {
		t.Errorf("a second failure")
	}
}
