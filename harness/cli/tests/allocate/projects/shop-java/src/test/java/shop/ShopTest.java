package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class ShopTest {
    @Test
    public void three() {
        assertEquals(4, Shop.total(1, -2, 3));
    }

    @Test
    public void labels() {
        assertEquals("10", Shop.label(10));
        assertEquals("none", Shop.label(null));
    }
}
