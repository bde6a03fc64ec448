package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;

@Priced
public class Cart {
    public final List<Integer> audit = new ArrayList<>();
    private int total;

    public String add(int count) {
        total += count * Prices.each();
        audit.add(count);
        return total + " " + ResourceBundle.getBundle("shop").getString("currency");
    }
}
