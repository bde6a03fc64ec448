package shop;

import junit.framework.TestCase;

public class OldTest extends TestCase {
    public void testLoop() {
        Cart cart = new Cart(); // stays
        int count = 1; // stays
        while (count < 9) { // stays
            cart.close();
            cart.add(1, count); // stays
            assertEquals(count * (count + 1) / 2, cart.total()); // stays
            count++; // stays
        }
    }
}
