package shop;

/** A small program whose counts can be worked out by hand. */
final class Shop {
    private Shop() {}

    static int total(int... prices) {
        int result = 0;
        for (int price : prices) {
            if (price < 0) continue;
            result += price;
        }
        return result;
    }

    /** Its conditions assign, bind and are constant, which counters must not hide from javac. */
    static String label(Object thing) {
        String text;
        if (thing != null && (text = thing.toString()).isEmpty()) return text;
        if (thing instanceof Integer count && count > 9) return "" + count;
        while (true) {
            return thing == null ? "none" : "some";
        }
    }
}
