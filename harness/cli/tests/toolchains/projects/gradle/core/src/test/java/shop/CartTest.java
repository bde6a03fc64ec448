package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CartTest {
    @Test
    public void undoes() {
        Cart cart = new Cart();
        cart.undo(2);
        assertEquals(-2, cart.total());
    }
}
