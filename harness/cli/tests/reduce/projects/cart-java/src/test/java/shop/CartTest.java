package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assert.fail;

import org.junit.Test;

public class CartTest {
    @Test
    public void total() {
        Cart other = new Cart();
        other.add(1, 1);
        assertEquals(1, other.total());
        Cart cart = new Cart(); // stays
        cart.add(5, 1); // stays
        cart.notes.add("gift");
        try (Cart unused = new Cart()) {
            if (unused.total() == 0)
                cart.add(2, 4); // stays
        }
        assertEquals(13, cart.total()); // stays
        cart.add(1, 1);
    }

    @Test
    public void frame() {
        int[] price = {1}; // stays
        price[0] = -1; // stays
        Cart cart = new Cart(); // stays
        cart.close();
        cart.add(price[0], -1); // stays
    }

    @Test
    public void oneLine() {
        Cart cart = new Cart(); // stays
        cart.close(); // stays
        assertTrue(cart.notes.size() == 1); assertTrue(cart.notes.remove(0).isEmpty()); // second
    }

    @Test
    public void missingError() {
        new Cart().close();
        Cart cart = new Cart(); // stays
        cart.close(); // stays
        try { // stays
            cart.add(1, 1); // stays
            fail("the cart is closed"); // stays
        } catch (IllegalStateException expected) {
            assertEquals("closed", expected.getMessage());
        }
    }

    @Test(expected = IllegalStateException.class)
    public void annotated() {
        new Cart().close();
        Cart cart = new Cart(); // stays
        cart.close(); // stays
        cart.add(1, 1); // stays
    }

    @Test
    public void reflection() throws Exception {
        Object plugin = Class.forName("shop.Plugin").getConstructor().newInstance(); // stays
        new Cart().close();
        assertEquals("other", plugin.toString()); // stays
    }

    @Test
    public void hangs() throws InterruptedException {
        Thread.sleep(600_000);
    }
}
