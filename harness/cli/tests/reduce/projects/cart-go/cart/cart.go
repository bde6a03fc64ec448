package cart

type Cart struct{ prices []int }

func (c *Cart) Add(price int) { c.prices = append(c.prices, price) }

// Total has a fault: it forgets all but the last price.
func (c *Cart) Total() int { return c.prices[len(c.prices)-1] }

var Currency = "EUR"
