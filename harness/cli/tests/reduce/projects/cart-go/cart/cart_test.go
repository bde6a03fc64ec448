package cart

import "testing"

func TestTotal(t *testing.T) {
	other := &Cart{}
	other.Add(9)
	t.Log("so far, so good")
	c := &Cart{}                    // stays
	c.Add(1)                        // stays
	c.Add(2)                        // stays
	if got := c.Total(); got != 3 { // stays
		t.Errorf("got %d, want 3", got) // stays
	}
	t.Error("a second failure")
}

func TestRunningTotal(t *testing.T) {
	c := &Cart{}
	for _, row := range []struct{ price, total int }{{1, 1}, {2, 3}, {4, 7}} {
		c.Add(row.price)
		if got := c.Total(); got != row.total {
			t.Fatalf("got %d, want %d", got, row.total)
		}
	}
}

func TestDollars(t *testing.T) { Currency = "USD" }

func TestCurrency(t *testing.T) {
	if Currency != "EUR" {
		t.Fatal(Currency)
	}
}

func TestEmpty(t *testing.T) {
	t.Run("with nothing", func(t *testing.T) {
		other := &Cart{}
		other.Add(9)
		c := &Cart{} // stays
		c.Total()    // stays
	})
}
