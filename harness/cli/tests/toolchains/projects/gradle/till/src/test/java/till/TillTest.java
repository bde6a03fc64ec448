package till;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import shop.Cart;

class TillTest {
    @BeforeAll
    static void needsAnOpenPackage() throws NoSuchFieldException {
        java.time.Year.class.getDeclaredField("year").setAccessible(true);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void adds(int price) {
        Cart cart = new Cart();
        cart.add(price);
        assertEquals(price, cart.total());
    }

    @Test
    @DisplayName("a total is right")
    void total() {
        Cart other = Mockito.mock(Cart.class);
        other.add(5);
        assertEquals(0, other.total());
        Cart cart = new Cart(); // stays
        cart.add(Integer.getInteger("till.opens")); // stays
        assertEquals(3, cart.total()); // stays
        cart.add(1);
    }
}
