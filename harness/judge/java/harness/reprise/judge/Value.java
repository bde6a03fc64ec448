package reprise.judge;

/** An object, the type under which it is known, and how a {@link Script} writes it. */
final class Value {
    final Object object;
    final Shape shape;
    final String code;

    Value(Object object, Shape shape, String code) {
        this.object = object;
        this.shape = shape;
        this.code = code;
    }

    static Object[] objects(java.util.List<Value> values) {
        Object[] objects = new Object[values.size()];
        for (int i = 0; i < objects.length; i++) {
            objects[i] = values.get(i).object;
        }
        return objects;
    }
}
